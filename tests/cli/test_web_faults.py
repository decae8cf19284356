"""whyfolder web while its store or its workers come to harm."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from urllib.parse import urlencode

import pytest

from support.faults import data_file, make_lmdb_crash
from support.processes import children, open_files, status
from support.topics import imported
from support.web import serving


@pytest.fixture
def web(mailbox):
    imported(mailbox, 3)
    with serving(mailbox.command("web")) as client:
        yield client


def workers(web):
    (spawner,) = [pid for pid in children(web.pid) if status(pid, "Name") == "whyfolder-web"]
    return children(spawner)


def test_a_crash_inside_lmdb_costs_one_page_and_no_session(mailbox, web):
    sound = data_file(mailbox).read_bytes()
    make_lmdb_crash(mailbox)
    assert "is damaged" in web.get("folders", status=500).text
    data_file(mailbox).write_bytes(sound)
    assert "Garden" in web.get("folders").text
    assert not any(name.endswith(".mdb") for name in open_files(web.pid))


def test_other_pages_are_served_while_a_worker_hangs(web):
    (worker,) = workers(web)
    os.kill(worker, signal.SIGSTOP)
    with ThreadPoolExecutor(2) as threads:
        pages = [threads.submit(web.request, "GET", "folders") for _ in range(2)]
        assert next(as_completed(pages)).result().status == 200
        os.kill(worker, signal.SIGKILL)
    assert sorted(page.result().status for page in pages) == [200, 500]


def test_a_form_that_is_sent_many_times_at_once_counts_once(mailbox, web):
    for word in ("one", "two", "three"):
        mailbox.run("rule", "add", "Garden", word)
    preview = web.post("folder?name=Garden", do="rule-remove", number="1")
    with ThreadPoolExecutor(4) as threads:
        for _ in range(4):
            threads.submit(web.request, "POST", "folder?name=Garden", urlencode(preview.hidden()))
    assert len(mailbox.records("rule", "list")) == 2
