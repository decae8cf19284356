"""whyfolder users, compact, and the bound on a store."""

import fcntl
import json
import os
import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

from support import WHYFOLDER
from support.account import Account
from support.mail import message
from support.topics import about, fill, imported

ANA, BO, CY = (f"{name}@example.org" for name in ("ana", "bo", "cy"))
OLD = datetime.now(timezone.utc) - timedelta(days=40)


class Site:
    def __init__(self, home):
        self.home = home
        self.store = home / "store"
        self.config = home / "whyfolder.conf"
        self.config.write_text(f"store = store\nmail_path = {home}/%d/%n/Maildir\n")
        self.users = {}
        for name in (ANA, BO, CY):
            self.users[name] = Account(home / "example.org" / name.split("@")[0], name)
            self.users[name].store = self.store
            fill(self.users[name], 2)

    def run(self, *args, status=0):
        done = subprocess.run([WHYFOLDER, "--config", self.config, "users", *args], text=True,
                              capture_output=True)
        assert done.returncode == status, done.stderr
        return done

    def records(self, *args, status=0):
        lines = self.run(*args, "--json", status=status).stdout.splitlines()
        return {record["mailbox"]: record for record in map(json.loads, lines)}


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.run("add", ANA, "Bo+x@Example.org")
    return site


def test_adding_enrols_with_filing_off_and_importing_enrols_nobody(site):
    site.users[BO].deliver("Music", message())
    assert {name: row["read"] for name, row in site.records("import").items()} == {ANA: 0, BO: 1}
    assert "not enrolled" in site.run("import", CY, status=67).stderr
    assert [(name, row["filing"], row["messages"]) for name, row in site.records("list").items()] \
        == [(ANA, False, 6), (BO, False, 7)]


def test_a_user_without_mail_is_named_and_not_enrolled_but_the_next_is(site):
    done = site.run("add", "dee@example.org", CY, status=66)
    assert "dee@example.org: cannot read" in done.stderr
    assert "%n of mail_path" in site.run("add", "../ana@example.org", status=78).stderr
    assert sorted(os.listdir(site.store)) == [ANA, BO, CY]


@pytest.mark.parametrize("args", [["add"], ["remove"], ["remove", "--all", BO]])
def test_all_must_be_said_and_said_alone(site, args):
    assert "--all" in site.run(*args, status=64).stderr
    assert len(site.records("list")) == 2


def test_a_damaged_store_stops_nobody_else_and_can_be_replaced_from_a_backup(site):
    site.run("backup", site.home / "backup")
    saved = site.users[ANA].run("dump").stdout
    os.truncate(site.store / ANA / "data.mdb", 9000)
    for args in (["import"], ["list"], ["compact"], ["backup", site.home / "backup"]):
        done = site.run(*args, status=65)
        assert f"{ANA}: the store" in done.stderr and done.stdout.startswith(f"{BO}: ")
    site.run("remove", ANA)
    site.run("restore", site.home / "backup", ANA)
    assert site.users[ANA].run("dump").stdout == saved


def test_a_user_whose_process_dies_stops_nobody_else(site):
    with open(site.store / ANA / "places.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        command = [WHYFOLDER, "--config", site.config, "users", "import"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True) as run:
            while subprocess.run(["pgrep", "-P", str(run.pid)], capture_output=True).returncode:
                assert run.poll() is None
            os.kill(int(subprocess.check_output(["pgrep", "-P", str(run.pid)])), 9)
            output, complaints = run.communicate()
    assert f"{ANA}: its process died" in complaints and output.startswith(f"{BO}: ")
    assert run.returncode == 65


def test_a_backup_is_private_and_restores_everyone(site):
    site.users[BO].run("rule", "add", "Music", "oboe")
    saved = {name: site.users[name].run("dump").stdout for name in (ANA, BO)}
    backup = site.home / "backup"
    site.run("backup", backup)
    assert [path.stat().st_mode & 0o077 for path in (backup, *backup.iterdir())] == [0, 0, 0]
    site.run("remove", "--all")
    assert os.listdir(site.store) == []
    site.run("restore", backup)
    assert {name: site.users[name].run("dump").stdout for name in (ANA, BO)} == saved


def test_a_backup_brings_back_neither_a_removed_user_nor_an_old_name(site):
    backup = site.home / "backup"
    site.run("backup", backup)
    site.run("remove", ANA)
    site.run("rename", BO, CY)
    assert f"{ANA} was removed" in site.run("restore", backup).stdout
    assert list(site.records("list")) == [CY]

    site.run("backup", backup)
    site.run("remove", "--all")  # as if the disk were lost
    site.run("restore", backup)
    assert list(site.records("list")) == [CY]
    site.run("restore", backup, ANA)
    assert site.records("list")[ANA]["messages"] == 6


def test_filing_is_switched_for_those_who_are_named_or_for_all(site):
    def filing():
        return [row["filing"] for row in site.records("list").values()]

    site.run("filing", "on", status=64)
    site.run("filing", "on", CY, BO, status=67)
    assert filing() == [False, True]
    site.run("filing", "on", "--all")
    assert filing() == [True, True]
    assert site.records("filing", "off", ANA) == {ANA: {"mailbox": ANA, "filing": False}}
    assert filing() == [False, True]


def test_a_list_whose_reader_has_gone_ends_quietly(site):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([WHYFOLDER, "--config", site.config, "users", "list"], stdout=writer,
                          stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_mistyped_user_is_not_enrolled(site):
    def teach(user):
        return subprocess.run([WHYFOLDER, "--config", site.config, "--user", user, "learn", "X"],
                              input=message(), capture_output=True).returncode

    assert (teach("cz@example.org"), teach(CY)) == (67, 0)
    assert list(site.records("list")) == [ANA, BO, CY]


def test_renaming_keeps_all_and_replaces_nobody(site):
    saved = site.users[BO].run("dump").stdout
    assert "enrolled already" in site.run("rename", BO, ANA, status=64).stderr
    site.run("rename", "dee", "ed", status=67)
    site.run("rename", BO, CY)
    assert list(site.records("list")) == [ANA, CY]
    assert site.users[CY].run("dump").stdout == saved


def test_mail_that_lies_in_a_new_place_is_still_followed(site):
    bo = site.users[BO]
    assert "check the name" in site.run("rename", BO, "dee@example.org").stderr
    home = bo.home.rename(bo.home.with_name("dee"))
    path = next((home / "Maildir/.Music/cur").iterdir())
    path.rename(home / "Maildir/.Garden/cur" / path.name)
    assert site.records("import")["dee@example.org"]["moved"] == 1


def test_a_command_under_way_does_not_bring_a_removed_user_back(site):
    bo = site.users[BO]
    fifo = bo.home / "fifo"
    os.mkfifo(fifo)
    with subprocess.Popen(bo.command("learn", "Music", fifo), stderr=subprocess.PIPE) as learn:
        with fifo.open("wb") as pipe:
            site.run("remove", BO)
            pipe.write(message())
        assert b"has been removed" in learn.communicate()[1]
    assert sorted(os.listdir(site.store)) == [".removed", ANA]


def stored_bytes(mailbox):
    return b"".join(path.read_bytes() for path in mailbox.store.rglob("*") if path.is_file())


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
@pytest.mark.parametrize("length", [1, 1500])
def test_after_forget_and_compact_no_byte_of_the_message_is_left(mailbox, method, length):
    secret = message("Zymurgy quokka", "xylograph " * length, sender="wombat@secret.example.net",
                     message_id="<numbat@example.net>")
    words = [b"ymurg", b"quokka", b"xylograph", b"wombat", b"secret.example", b"numbat"]
    mailbox.deliver("Music", secret)
    imported(mailbox, 10)
    mailbox.run("method", method)
    for folder in ("Garden", "Travel"):
        mailbox.run("learn", folder, stdin=secret)
    mailbox.run("forget", stdin=secret)
    assert b"xylograph" in stored_bytes(mailbox)
    probe = about("Music")
    before = mailbox.run("dump").stdout, mailbox.classify(probe), mailbox.records("history")
    (sizes,) = mailbox.records("compact")
    assert [word for word in words if word in stored_bytes(mailbox)] == []
    assert sizes["bytes"] < sizes["bytes_before"]
    after = mailbox.run("dump").stdout, mailbox.classify(probe), mailbox.records("history")
    assert after == before


def test_compaction_and_backup_beside_writers_and_readers_lose_nothing(site):
    bo = site.users[BO]
    mails = [message(f"Note {number}") for number in range(24)]
    jobs = [lambda mail=mail: bo.run("learn", "Notes", stdin=mail) for mail in mails]
    jobs += [lambda: bo.run("compact"), lambda: bo.run("status")] * 12
    jobs += [lambda n=n: site.run("backup", site.home / f"backup{n}", BO) for n in range(3)]
    random.Random(1).shuffle(jobs)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda job: job(), jobs))
    assert site.records("list")[BO]["messages"] == 6 + len(mails)
    for number in range(3):
        site.run("restore", site.home / f"backup{number}")


def subjects(mailbox):
    lines = map(json.loads, mailbox.run("dump").stdout.splitlines())
    return {line["digest"]["subject"] for line in lines if line["type"] == "message"}


def test_past_the_bound_the_least_valuable_go_and_are_not_read_again(mailbox):
    mailbox.config.write_text("max_messages = 20\n")
    mailbox.run("learn", "Music", stdin=message("said"))
    moved = mailbox.deliver("INBOX", message("moved"))
    for number in range(15):
        mailbox.deliver("Garden", message(f"lying {number}"))
    gone = mailbox.deliver("Garden", message("gone"))
    mailbox.deliver("INBOX", message("unread", date=OLD), flags="")
    mailbox.run("import", mailbox.maildir)
    mailbox.move(moved, "Music")
    gone.unlink()
    for number in range(15, 20):
        mailbox.deliver("Garden", message(f"lying {number}"))
    for read in (5, 0):
        report = mailbox.records("import", mailbox.maildir)
        assert sum(row["read"] for row in report) == read
        assert sum(row["dropped"] for row in report) == 4
        assert subjects(mailbox) == {"said", "moved", *(f"lying {n}" for n in range(3, 20))}
    assert mailbox.records("status")[0]["examples"] == 19


def test_the_bound_holds_for_lessons_too(mailbox):
    mailbox.config.write_text("max_messages = 10\n")
    mailbox.run("learn", "Music", *(mailbox.save(message(f"{n}")) for n in range(12)))
    assert subjects(mailbox) == {f"{n}" for n in range(2, 12)}


def test_doveadms_error_is_shown_and_not_its_backtrace(site):
    site.config.write_text("store = store\n")
    doveadm = site.home / "doveadm"
    doveadm.write_text("#!/bin/sh\ncat >&2 <<E\ndoveadm(bo): Warning: the disk is slow\n"
                       "doveadm(bo): Panic: the index is broken\n"
                       "doveadm(bo): Error: Raw backtrace: libdovecot.so.0 -> main\nE\nexit 75\n")
    doveadm.chmod(0o755)
    done = subprocess.run([WHYFOLDER, "--config", site.config, "users", "import", BO], text=True,
                          capture_output=True, env={**os.environ, "PATH": f"{site.home}:/bin"})
    assert done.stderr.endswith("doveadm(bo): Panic: the index is broken\n")
