"""A message on which a parser crashes costs that message, and no other."""

import os
import subprocess

import pytest

from support import SOURCE
from support.lists import FORGED, about, lessons
from support.milter import start

FATAL = b"From: eve@example.net\nSubject: Hello\nDate: fatal\n\nHello\n"


@pytest.fixture(scope="module", autouse=True)
def fatal_parser(tmp_path_factory):
    library = tmp_path_factory.mktemp("parser") / "fatal-parser.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library,
                    SOURCE / "tests/support/fatal-parser.c"], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LD_PRELOAD", str(library))
        patch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0")
        yield


@pytest.fixture
def bo(mailbox):
    for mail in (FATAL, *lessons("rockets"), FATAL + b"again\n"):
        mailbox.deliver("Space", mail)
    for mail in lessons("sketches"):
        mailbox.deliver("Art", mail)
    return mailbox


def test_an_import_names_the_message_and_learns_the_others(bo):
    for _ in range(2):
        result = bo.run("import", bo.maildir)
        assert result.stderr.count("the message cannot be parsed: the worker process died") == 2
        assert result.stderr.count(".Space/") == 2
    assert bo.classify(about("rockets"))["folder"] == "Space"


def test_learn_names_the_message(bo):
    files = [bo.save(mail) for mail in (FATAL, *lessons("enzymes"))]
    result = bo.run("learn", "Lab", *files, status=65)
    assert f"{files[0]}: the message cannot be parsed" in result.stderr


def test_it_is_delivered_without_a_verdict_or_forged_headers(bo):
    bo.run("import", bo.maildir)
    assert bo.run("filter", stdin=FORGED % b"" + FATAL, text=False).stdout == FATAL
    with start(bo) as milter, milter.connect() as connection:
        for _ in range(3):
            answer = connection.send(FORGED % b"" + FATAL, [bo.user])
            assert (answer.added, len(answer.removed)) == ([], 7)
            assert connection.send(about("rockets"), [bo.user]).added
    assert milter.log.read_text().count("(the worker process died") == 3
