"""`doctor` for a single user, and its checks of stores. tests/server has the rest."""

import fcntl
import json
import os
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

from support.account import TIMEOUT, Account
from support.mail import message


@pytest.fixture
def ana(mailbox):
    """The store of a second user, who is checked first."""
    for user in (mailbox, Account(mailbox.home, "ana@example.org")):
        user.run("learn", "Bills", stdin=message())
    return mailbox.store / "ana@example.org"


def only_problem(findings):
    (problem,) = [finding for finding in findings if finding["state"] == "problem"]
    assert any(finding["finding"].startswith("bo@example.org: 1 example") for finding in findings)
    return problem


def test_a_new_user_is_told_how_to_start_and_nothing_is_made(mailbox):
    output = mailbox.run("doctor").stdout
    assert "whyfolder import" in output and "no mail server is checked" in output
    assert not mailbox.store.exists()


def test_sound_stores_are_left_as_they_are(mailbox, ana):
    before = (ana / "data.mdb").read_bytes(), sorted(mailbox.store.rglob("*"))
    assert mailbox.run("doctor").stdout.endswith("Found no problem.\n")
    assert ((ana / "data.mdb").read_bytes(), sorted(mailbox.store.rglob("*"))) == before


def test_a_wrong_setting_is_a_finding(mailbox):
    mailbox.config.write_text("seperator = .\n")
    (problem,) = mailbox.records("doctor", status=78)
    assert problem["check"] == "settings" and "seperator" in problem["finding"]


@pytest.mark.parametrize("name, mode", [(".", 0o755), ("..", 0o777), ("lock.mdb", 0o400)])
def test_wrong_permissions_are_mended_by_the_fix(mailbox, ana, name, mode):
    (ana / name).chmod(mode)
    subprocess.run(only_problem(mailbox.records("doctor", status=78))["fix"], shell=True,
                   check=True)
    mailbox.run("doctor")


def test_a_damaged_store_is_named(mailbox, ana):
    os.truncate(ana / "data.mdb", 9000)
    problem = only_problem(mailbox.records("doctor", status=78))
    assert problem["finding"].startswith("ana@example.org") and "restore" in problem["fix"]


def test_moves_that_have_waited_long_are_found(mailbox, ana):
    spool = ana / "moves"
    for seconds, status in ((5, 0), (3600, 78)):
        since = int(time.time() - seconds) * 1000000
        # This is the Head of learner/store/spool.c.
        spool.write_bytes(struct.pack("QQqq", 0, 1, since, since))
        findings = mailbox.records("doctor", status=status)
    assert "--user 'ana@example.org' moves" in only_problem(findings)["fix"]


def test_a_store_that_ends_its_reader_stops_no_other_check(mailbox, ana):
    with open(ana / "data.mdb") as data:
        fcntl.flock(data, fcntl.LOCK_EX)  # keeps its reader waiting
        doctor = subprocess.Popen(mailbox.command("doctor", "--json"), stdout=subprocess.PIPE)
        deadline = time.monotonic() + TIMEOUT
        children = Path(f"/proc/{doctor.pid}/task/{doctor.pid}/children")
        while not (child := children.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        os.kill(int(child), signal.SIGKILL)
        output = doctor.communicate(timeout=TIMEOUT)[0]
    assert doctor.returncode == 78
    assert "crashes" in only_problem(list(map(json.loads, output.splitlines())))["finding"]
