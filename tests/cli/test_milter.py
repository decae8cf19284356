"""The milter, spoken to directly over its socket."""

import json
import os
import re
import resource
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from milter_client import BODY_CHUNK, commands
from support import is_sanitized
from support.account import Account
from support.lists import FORGED, about, lessons
from support.mail import message
from support.milter import start
from support.processes import open_files, wait_for

BO = "bo@example.org"
FOLDER, REASON, STATUS = (f"X-Whyfolder-{name}" for name in ("Folder", "Reason", "Status"))


def teach(account, topic, folder):
    account.run("learn", folder, *map(account.save, lessons(topic)))


@pytest.fixture
def bo(mailbox):
    teach(mailbox, "rockets", "Projects/Apollo")
    teach(mailbox, "sketches", "Entwürfe")
    mailbox.run("filing", "on")
    return mailbox


@pytest.fixture
def milter(bo):
    with start(bo) as running:
        yield running


def test_headers_give_the_verdict_of_the_command_line(bo, milter):
    for mail in (about("rockets"), about("sketches"), message("Lunch?", "Noon suits me.")):
        verdict = bo.classify(mail)
        answer = milter.send(mail, BO)
        assert answer.header(FOLDER) == verdict["folder"]
        assert answer.header(REASON) == verdict["reason"]
        status = "file" if verdict["folder"] else "inbox"
        assert answer.header(STATUS).startswith(f"{status}; mailbox={BO}; confidence=")
        for name, value in answer.added:
            assert all(len(line) <= 78 for line in f"{name}: {value}".split("\n\t"))
    assert verdict["folder"] is None and milter.send(about("sketches"), BO).header(FOLDER)


@pytest.mark.parametrize("method", ["bayes", "ripper"])
def test_a_running_milter_follows_a_change_of_method(bo, milter, method):
    for _ in range(2):
        teach(bo, "rockets", "Projects/Apollo")
        teach(bo, "sketches", "Entwürfe")
    mail = message("Launch", "The telemetry is in.", sender="new@example.com")
    before = milter.send(mail, BO).header(STATUS)
    bo.run("method", method)
    bo.run("keyword", "add", "Stars", "telescope")
    assert milter.send(mail, BO).header(STATUS) != before
    for probe in (mail, message("Tonight", "Bring the telescope.", sender="sky@stars.example")):
        assert milter.send(probe, BO).header(REASON) == bo.classify(probe)["reason"]
    assert "your keyword" in milter.send(probe, BO).header(REASON)


def test_settings_shape_the_headers(bo):
    bo.config.write_text("separator = .\nreason_header = no\n"
                         f"[addresses]\nlind@example.com = {BO}\n")
    with start(bo) as milter:
        answer = milter.send(about("rockets"), "Lind+x@example.com", BO)
    assert [name for name, _ in answer.added] == [FOLDER, STATUS]
    assert answer.header(FOLDER) == "Projects.Apollo"


@pytest.mark.parametrize("recipients, decided", [
    (["BO+lists@Example.ORG", BO], True),
    ([BO, "ana@example.org", BO], False),
    (["", BO], False),
    (["ana@example.org"], False),
    (["../store/" + BO], False),
])
def test_it_decides_for_one_mailbox_but_cleans_all_mail(milter, recipients, decided):
    answer = milter.send(FORGED % BO.encode() + about("rockets"), *recipients)
    assert answer.header(FOLDER) == ("Projects/Apollo" if decided else None)
    assert bool(answer.added) == decided
    assert answer.removed == [(f"x-whyfolder-{name}", index) for name, index in [
        ("folder", 4), ("folder", 3), ("folder", 2), ("folder", 1), ("novel", 1), ("reason", 1),
        ("status", 1)]]


def test_nothing_carries_over_to_the_next_message_of_a_connection(milter):
    with milter.connect() as connection:
        unfinished = commands(FORGED % b"" + about("sketches"), ["ana@example.org"])
        connection.say(unfinished)
        connection.abort()
        first = connection.send(about("rockets"), [BO])
        connection.send(FORGED % b"" + about("rockets"), ["ana@example.org"])
        last = connection.send(about("sketches"), [BO])
    assert (first.header(FOLDER), first.removed) == ("Projects/Apollo", [])
    assert (last.header(FOLDER), last.removed) == ("Entwürfe", [])


def test_a_server_that_wants_every_answer_gets_them(milter):
    with milter.connect(version=2, steps=0x7F) as connection:
        assert connection.send(about("rockets"), [BO]).header(FOLDER) == "Projects/Apollo"


def test_changes_to_a_store_count_from_the_next_message(bo, milter):
    def folder(user):
        return milter.send(about("rockets"), user).header(FOLDER)

    ana = Account(bo.home, "ana@example.org")
    assert folder(ana.user) is None
    teach(ana, "rockets", "Space")
    assert (folder(ana.user), folder(BO)) == ("Space", "Projects/Apollo")

    bo.run("filing", "off")
    assert milter.send(about("rockets"), BO).header(STATUS).startswith("suggest;")
    shutil.rmtree(bo.store / BO)
    assert folder(BO) is None
    teach(bo, "rockets", "Moon")
    assert folder(BO) == "Moon"


def test_a_keyword_and_a_rule_show_in_the_next_header(bo, milter):
    mail = message("Zeppelins", "They moor at noon.", "stranger@example.com")
    assert "keyword" not in milter.send(mail, BO).header(REASON)
    bo.run("keyword", "add", "Entwürfe", "zeppelin")
    reason = milter.send(mail, BO).header(REASON)
    assert 'Entwürfe, because it mentions "Zeppelins" (your keyword)' in reason

    bo.run("rule", "add", "Airships", "subject:zeppelin", "moor")
    answer = milter.send(mail, BO)
    assert answer.header(FOLDER) == "Airships" and answer.header(STATUS).startswith("file;")
    assert answer.header(REASON) == ('Your rule 1 sends it to Airships: it mentions "Zeppelins" '
                                     'and "moor".')
    bo.run("undo")
    assert milter.send(mail, BO).header(REASON) == reason


def test_a_damaged_store_costs_only_its_own_verdicts(bo, milter):
    ana = Account(bo.home, "ana@example.org")
    teach(ana, "rockets", "Space")
    assert milter.send(about("rockets"), BO).added
    os.truncate(max((bo.store / BO).iterdir(), key=lambda path: path.stat().st_size), 8192)

    answer = milter.send(FORGED % b"" + about("rockets"), BO, queue_id="B0")
    assert (answer.added, len(answer.removed)) == ([], 7)
    assert re.search(r"B0: outcome=error.*\(.*store", milter.log.read_text())
    assert milter.send(about("rockets"), ana.user).header(FOLDER) == "Space"


def test_many_mailboxes_share_few_descriptors(bo):
    users = [f"user{number}@example.org" for number in range(60)]
    for user in users:
        shutil.copytree(bo.store / BO, bo.store / user)
    mail = about("rockets")

    def send_to_all(stride):
        with milter.connect() as connection:
            for number in range(120):
                user = users[number * stride % len(users)]
                assert connection.send(mail, [user]).header(STATUS).startswith(
                    f"file; mailbox={user};")

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (90, 90))

    with start(bo, preexec_fn=limit) as milter, ThreadPoolExecutor(6) as threads:
        list(threads.map(send_to_all, [0, 1, 1, 7, 7, 11]))
        stores = [{os.path.dirname(name) for name in open_files(worker) if "@" in name}
                  for worker in milter.workers()]
        assert not any("@" in name for name in milter.open_files())
    assert max(map(len, stores)) == 10


def test_many_rules_cost_no_more_when_users_alternate(bo):
    rules = "".join(json.dumps({"type": "rule", "folder": "Entwürfe", "terms": [f"word{number}"]})
                    + "\n" for number in range(2000))
    bo.run("restore", stdin=bo.run("dump").stdout.replace('{"type":"message"',
                                                          rules + '{"type":"message"', 1))
    users = [f"user{number}@example.org" for number in range(4)]
    for user in users:
        shutil.copytree(bo.store / BO, bo.store / user)

    def nanoseconds_for(recipients):
        def used():
            return sum(int(Path(f"/proc/{worker}/schedstat").read_text().split()[0])
                       for worker in milter.workers())

        before = used()
        for user in recipients:
            assert milter.send(message("Hi", "word1999"), user).header(FOLDER) == "Entwürfe"
        return used() - before

    with start(bo) as milter:
        compiling = nanoseconds_for(users)
        assert nanoseconds_for(users * 5) / 5 < compiling / 2


def test_floods_of_headers_and_recipients_hide_no_forgery(milter):
    flood = b"".join(b"X-Whyfolder-%d: x\n" % number + b"X-Other: y\n" * 9
                     for number in range(10_000))
    huge = b"X-Huge: " + b"x" * 10_000_000 + b"\n"
    answer = milter.send(huge + flood + FORGED % b"" + about("rockets"),
                         *(f"bo+{number}@example.org" for number in range(100_000)))
    assert len(answer.removed) == 10_007
    assert answer.header(STATUS)


def test_huge_messages_share_bounded_memory_while_other_mail_flows(milter):
    megabytes = [(b"B", b"word " * (BODY_CHUNK // 5))] * 16
    with ExitStack() as stack:
        connections = [stack.enter_context(milter.connect()) for _ in range(12)]
        for connection in connections:
            connection.say(commands(FORGED % b"" + about("rockets"), [BO]) + megabytes * 30)
        assert milter.send(about("sketches"), BO).header(FOLDER) == "Entwürfe"
        answers = [connection.finish() for connection in connections]

    assert all(len(answer.removed) == 7 for answer in answers)
    assert sum(bool(answer.added) for answer in answers) == 3  # of 30 MB each, in 96
    assert milter.log.read_text().count("outcome=busy") == 9
    if not is_sanitized():  # AddressSanitizer holds on to freed memory
        assert int(milter.status("VmHWM").split()[0]) < 160_000
    assert milter.send(about("rockets") + b"word " * 10_000_000, BO).header(FOLDER)


def test_broken_connections_leave_nothing_open(milter):
    milter.send(about("rockets"), BO)
    before = len(milter.open_files())
    for number in range(50):
        with socket.socket(socket.AF_UNIX) as bare:
            bare.connect(str(milter.socket))
        with milter.connect() as connection:
            connection.say(commands(about("rockets"), [BO])[:number % 14])
    wait_for(lambda: len(milter.open_files()) <= before, "the connections to be closed")
    assert milter.send(about("rockets"), BO).header(FOLDER)


def test_the_log_has_a_line_a_message_and_none_of_its_words(milter):
    milter.send(FORGED % b"" + about("rockets"), BO, queue_id="4F2A1")
    milter.send(about("rockets"), BO, "ana@example.org", queue_id="4F\n2A2")
    lines = re.sub(r"\d+\.\d+", "N", milter.log.read_text()).splitlines()
    assert lines[1:] == [
        f"whyfolder-milter: 4F2A1: outcome=file, mailbox=<{BO}>, confidence=N, forged=7, ms=N",
        r"whyfolder-milter: 4F\x0a2A2: outcome=several-mailboxes, ms=N"]


def test_metrics_count_messages_and_their_latency(bo):
    bo.config.write_text("metrics_file = whyfolder.prom\n")
    with start(bo) as milter:
        milter.send(FORGED % b"" + about("rockets"), BO)
        milter.send(about("rockets"), "ana@example.org")
    lines = (bo.home / "whyfolder.prom").read_text().splitlines()
    values = {name: float(value) for name, value in
              (line.split(" ") for line in lines if not line.startswith("#"))}
    assert values['whyfolder_messages_total{outcome="file"}'] == 1
    assert values['whyfolder_messages_total{outcome="not-enrolled"}'] == 1
    assert values["whyfolder_forged_headers_total"] == 7
    buckets = [value for name, value in values.items() if "_bucket" in name]
    assert buckets == sorted(buckets)
    assert buckets[-1] == values["whyfolder_latency_seconds_count"] == 2
    assert values["whyfolder_latency_seconds_sum"] > 0
