"""`dump` and `restore`."""

import pytest

from support.account import Account
from support.mail import message
from support.owner import about, examples, labels, probes, trained


@pytest.fixture
def dump(mailbox):
    paths = trained(mailbox)
    mailbox.run("learn", "Entwürfe/R&D", paths["Apollo"][0])
    mailbox.run("learn", "INBOX", paths["Bills"][0])
    mailbox.run("forget", paths["Garden"][0])
    mailbox.run("filing", "on")
    mailbox.run("filing", "off", "Garden")
    return mailbox.run("dump").stdout


def test_a_restored_store_equals_a_rebuilt_one(mailbox, dump, tmp_path):
    other = Account(tmp_path / "other")
    other.run("restore", stdin=dump)
    assert other.run("dump").stdout == dump
    mailbox.run("rebuild")
    files = probes(mailbox)
    assert other.records("classify", *files) == mailbox.records("classify", *files)


def test_an_import_after_a_restore_elsewhere_sees_only_real_moves(mailbox, dump, tmp_path):
    other = Account(tmp_path / "other")
    other.run("restore", stdin=dump)
    mailbox.move(next((mailbox.folder("Garden") / "cur").iterdir()), "Trash")
    other.run("import", mailbox.maildir)
    assert other.records("status")[0]["by_hand"] == 2
    assert examples(other)["Garden"] == 11


def test_a_dump_is_read_however_it_was_saved(mailbox, dump):
    mailbox.run("restore", stdin="\ufeff" + dump.replace("\n", "\r\n\r\n"))
    assert mailbox.run("dump").stdout == dump


def test_restore_replaces_all_but_what_was_forgotten(mailbox):
    private = message("private")
    mailbox.run("learn", "Bills", stdin=private)
    earlier = mailbox.run("dump").stdout
    mailbox.run("forget", stdin=private)
    mailbox.run("learn", "Garden", stdin=about("Garden"))
    mailbox.run("restore", stdin=earlier)
    assert labels(mailbox) == {}
    assert mailbox.records("history") == []


@pytest.mark.parametrize("spoil, cause", [
    (lambda dump: "", "empty"),
    (lambda dump: dump[:dump.rindex("{")], "cut short"),
    (lambda dump: dump[:len(dump) // 2], "line "),
    (lambda dump: dump + dump, "after the dump's end"),
    (lambda dump: dump.replace('"format":2', '"format":99'), "newer"),
    (lambda dump: dump.replace('"name":"Bills"', '"name":"Other"'), "folder Bills"),
    (lambda dump: dump.replace('"name":"Bills"', '"name":"../x"'), "line "),
    (lambda dump: "From: ana@example.net\n", "line 1"),
])
def test_a_bad_dump_is_refused_whole(mailbox, dump, spoil, cause):
    assert cause in mailbox.run("restore", stdin=spoil(dump), status=65).stderr
    assert mailbox.run("dump").stdout == dump


def test_there_is_no_dump_of_a_user_who_is_not_enrolled(mailbox):
    assert mailbox.run("dump", status=67).stdout == ""
