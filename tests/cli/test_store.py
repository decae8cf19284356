"""The store's files: who may read them, where they go, and what happens when they are wrong."""

import os
import stat
import struct
import subprocess

import pytest

from support.faults import data_file
from support.mail import message
from support.owner import about, examples, trained


@pytest.mark.parametrize("command", ["classify", "inspect", "filter", "status", "history", "set"])
def test_reading_creates_nothing(mailbox, command):
    mailbox.run(command, stdin=message())
    assert not mailbox.store.exists()


@pytest.mark.parametrize("command", [["undo"], ["rebuild"], ["forget"], ["filing", "on"]])
def test_only_teaching_enrols(mailbox, command):
    assert "not enrolled" in mailbox.run(*command, stdin=message(), status=67).stderr
    assert not mailbox.store.exists()


def test_only_its_owner_can_read_a_store(mailbox):
    subprocess.run(mailbox.command("learn", "Bills"), input=message(), umask=0, check=True,
                   stdout=subprocess.DEVNULL)
    paths = [mailbox.store, *mailbox.store.rglob("*")]
    assert data_file(mailbox) in paths
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@pytest.mark.parametrize("user", ["../../out", "a/b@example.org", "..", "/tmp/x@example.org"])
def test_no_user_name_leads_out_of_the_store(mailbox, user):
    mailbox.user = user
    before = set(mailbox.home.parent.iterdir()), set(mailbox.home.iterdir()) | {mailbox.store}
    result = mailbox.run("learn", "Bills", stdin=message(), status=None)
    made = list(mailbox.store.glob("*/data.mdb"))
    assert (result.returncode, len(made)) in ((0, 1), (64, 0))
    assert before == (set(mailbox.home.parent.iterdir()),
                      set(mailbox.home.iterdir()) | {mailbox.store})


def test_case_and_tag_name_the_same_mailbox(mailbox):
    mailbox.run("learn", "Bills", stdin=message())
    mailbox.user = "BO+shop@Example.ORG"
    assert examples(mailbox)["Bills"] == 1


def newer(data):
    return data.replace(b"0format" + struct.pack("=I", 2), b"0format" + struct.pack("=I", 3))


@pytest.mark.parametrize("spoil, cause", [
    (lambda data: b"", "empty"),
    (lambda data: data[:len(data) // 2], "truncated"),
    (lambda data: data[:len(data) - 1], "truncated"),
    (lambda data: b"junk" * (len(data) // 4), "damaged"),
    (newer, "newer"),
])
def test_a_bad_store_is_named_and_left_as_it_is(mailbox, spoil, cause):
    trained(mailbox, 3)
    spoilt = spoil(data_file(mailbox).read_bytes())
    data_file(mailbox).write_bytes(spoilt)
    for command in (["classify"], ["learn", "Bills"], ["import", mailbox.maildir], ["status"]):
        assert cause in mailbox.run(*command, stdin=message(), status=65).stderr
    assert data_file(mailbox).read_bytes() == spoilt


def test_writers_take_turns_even_at_a_new_store(mailbox):
    writers = [subprocess.Popen(mailbox.command("learn", f"F{n}", mailbox.save(about("Bills"))),
                                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
               for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert examples(mailbox) == {"INBOX": 0} | {f"F{n}": 1 for n in range(8)}


def test_with_no_options_the_store_is_under_xdg_data_home(mailbox):
    command = [mailbox.command()[0], "learn", "Bills"]
    subprocess.run(command, input=message(), check=True, stdout=subprocess.DEVNULL,
                   env=os.environ | {"XDG_DATA_HOME": str(mailbox.home / "data")})
    assert len(list(mailbox.home.glob("data/whyfolder/*/data.mdb"))) == 1
