"""The entry for shell users, through real sudo; and upkeep beside a running milter."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from servers import BareMilter, Machine, Store, about, lessons
from support import SOURCE, WHYFOLDER
from support.mail import message

LOGINS = {"ana": 62001, "bo": 62002, "Bo": 62003, "bo+x": 62004, "cy": 62005, "dee": 62006}


@pytest.fixture(scope="module")
def store():
    with Machine() as machine:
        store = Store(machine)
        for name, line in (("passwd", "{0}:x:{1}:100::/:/bin/sh\n"), ("shadow", "{0}:*:::::::\n")):
            with (machine.root / "etc" / name).open("a") as file:
                file.writelines(line.format(*login) for login in LOGINS.items())
        with (machine.root / "etc/group").open("a") as file:
            file.write("users:x:100:\n")
        for name in ("whyfolder", "whyfolder-self"):
            shutil.copy(WHYFOLDER.with_name(name), machine.root / "usr/bin")
            (machine.root / "usr/bin" / name).chmod(0o755)
        machine.write("etc/sudoers.d/whyfolder", (SOURCE / "contrib/sudo/whyfolder").read_text(),
                      0o440)
        site_file = re.search(rb"/([\w/]*etc/whyfolder/whyfolder\.conf)", WHYFOLDER.read_bytes())[1]
        machine.write(site_file.decode(),
                      store.config.read_text() + "[addresses]\ndee = d.lind@example.org\n")
        for user in ("ana", "bo", "d.lind@example.org"):
            store.enrol(user, {"rockets": "Space"})
        yield store


def run_as(store, login, *command, **options):
    return store.machine.run("setpriv", "--reuid", LOGINS[login], "--regid", 100, "--clear-groups",
                             *command, **options)


def sudo(store, login, *args, before=(), **options):
    return run_as(store, login, *before, "sudo", "-n", "-u", "vmail", "whyfolder-self", *args,
                  **options)


def test_a_shell_user_corrects_their_own_model_and_nobody_elses(store):
    others = store.run("ana", "dump")
    sudo(store, "bo", "learn", "Mine", stdin=message())
    sudo(store, "bo", "rule", "add", "Mine", "--", "subject:oboe")
    sudo(store, "bo", "keyword", "add", "--dry-run", "Mine", "reed")
    sudo(store, "bo", "recent", "--count", "3", "--search=--user=ana")
    assert json.loads(sudo(store, "bo", "classify", "--json", stdin=message("Oboe")))["folder"] \
        == "Mine"
    assert store.run("ana", "dump") == others


def test_the_commands_that_are_offered_can_be_pasted(store):
    mail = message("Bassoon", "A double reed.")
    sudo(store, "dee", "learn", "Wind", stdin=mail)
    explain = sudo(store, "dee", "recent", "--all").decode().splitlines()[-1].strip()
    assert explain.startswith("sudo -u vmail whyfolder-self explain ")
    assert b"whyfolder-self learn " in run_as(store, "dee", "sh", "-c", explain)
    fixes = json.loads(sudo(store, "dee", "explain", "--json", "--instead", "Space",
                            stdin=mail))["fixes"]
    run_as(store, "dee", "sh", "-c", fixes[0]["command"])
    assert json.loads(sudo(store, "dee", "classify", "--json", stdin=mail))["folder"] == "Space"


@pytest.mark.parametrize("login, mailbox", [("bo", "bo"), ("dee", "d.lind@example.org")])
def test_the_mailbox_is_the_callers_whatever_their_environment_says(store, login, mailbox):
    status = sudo(store, login, "status", "--json", before=["env", "SUDO_UID=62001", "USER=ana"])
    assert json.loads(status)["mailbox"] == mailbox


@pytest.mark.parametrize("args, status", [
    (["--user", "ana", "status"], 64), (["status", "--user", "ana"], 77),
    (["status", "--store=/tmp"], 77), (["status", "--config", "/dev/null"], 77),
    (["status", "--", "--user=ana"], 77), (["recent", "--count"], 64), (["status", "--"], 0),
    (["status", "-"], 77), (["status", "--="], 77), (["status", "--json help"], 77),
    (["learn", "Mine", "/etc/hosts"], 77), (["inspect", "/etc/hosts"], 77),
    (["import", "/var/mail"], 64), (["users", "list"], 64), (["restore"], 64), (["rule"], 64),
    (["explain", "etc/hosts"], 77), (["explain", ""], 77), (["explain", "face"], 66),
    (["concept", "pool", "add", "/etc"], 64), ([], 64)], ids=str)
def test_files_other_users_and_other_commands_are_refused(store, args, status):
    assert bool(sudo(store, "bo", *args, status=status)) == (status == 0)


@pytest.mark.parametrize("login, status", [("Bo", 77), ("bo+x", 77), ("cy", 67)])
def test_a_login_that_is_no_enrolled_mailbox_gets_nothing(store, login, status):
    sudo(store, login, "learn", "Mine", stdin=message(), status=status)
    assert len(list(store.path.iterdir())) == 3


def test_the_milter_judges_on_through_compaction_and_sees_what_follows(mailbox):
    mailbox.run("learn", "Space", *map(mailbox.save, lessons("rockets")))

    def upkeep():
        for number in range(10):
            mailbox.run("compact")
            mailbox.run("learn", "Notes", stdin=message(f"Note {number}"))
        mailbox.run("rule", "add", "Art", "charcoal")

    with BareMilter(mailbox.home, "--config", mailbox.config, "--store", mailbox.store) as milter:
        def folder_for(topic):
            return milter.send(about(topic), mailbox.user).header("X-Whyfolder-Folder")

        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(upkeep)
            while not done.done():
                assert folder_for("rockets") == "Space"
            done.result()
        assert folder_for("sketches") == "Art"
        assert not [name for name in milter.open_files() if "(deleted)" in name and ".mdb" in name]
