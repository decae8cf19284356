"""Naming a kept message by its Message-ID or by our own id."""

import json
import os

import pytest

from support.mail import message

NAME = "a/b+c@mail.example.net"


@pytest.fixture
def kept(mailbox):
    """The full id of one imported message."""
    path = mailbox.deliver("Work", message("Budget", message_id=f"<{NAME}>"))
    mailbox.deliver("Home", message("Dinner"))
    mailbox.run("import", mailbox.maildir)
    return mailbox.records("inspect", path)[0]["id"]


def assert_unknown(mailbox, name):
    result = mailbox.run("learn", "Home", name, status=os.EX_NOINPUT)
    assert f"{name}: no such file, and no message with that id or Message-ID" in result.stderr


@pytest.mark.parametrize("name", [NAME, f"<{NAME}>", f" <{NAME}> ", f"Message-Id: <{NAME}>"])
def test_a_message_id_is_found_however_it_is_pasted(mailbox, kept, name):
    assert mailbox.records("learn", "Home", name)[0]["moved"] == 1
    assert mailbox.records("recent", "--search", "budget")[0]["belongs"] == "Home"


@pytest.mark.parametrize("digits", [6, 7, 8, 31, 32])
def test_the_start_of_our_own_id_is_enough(mailbox, kept, digits):
    assert mailbox.records("learn", "Home", kept[:digits].upper())[0]["moved"] == 1


def test_an_unknown_name_changes_nothing(mailbox, kept):
    before = mailbox.run("dump").stdout
    wrong_digit = kept[:8] + ("0" if kept[8] != "0" else "1")
    for name in ("nobody@example.net", kept[:3], wrong_digit, kept + "0", "x" * 300, "<>"):
        assert_unknown(mailbox, name)
    assert mailbox.run("dump").stdout == before


def test_a_file_comes_before_an_id(mailbox, kept):
    (mailbox.home / kept).write_bytes(message("Another"))
    assert mailbox.records("learn", "Home", kept)[0]["learned"] == 1


def test_a_sender_cannot_take_over_one_of_our_ids(mailbox, kept):
    mailbox.deliver("Home", message("Impostor", message_id=f"<{kept[:8]}>"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("forget", kept[:8])
    assert {row["subject"] for row in mailbox.records("recent", "--all")} == {"Dinner", "Impostor"}


def test_a_shared_message_id_lists_the_choices(mailbox, kept):
    mailbox.deliver("Work", message("Forecast", message_id=f"<{NAME}>"))
    mailbox.run("import", mailbox.maildir)
    result = mailbox.run("forget", NAME, status=os.EX_USAGE)
    assert f'{kept[:8]} ("Budget" from ana@example.net)' in result.stderr
    assert '"Forecast"' in result.stderr

    mailbox.run("forget", kept[:8])
    assert mailbox.records("learn", "Home", NAME)[0]["moved"] == 1


def test_a_forgotten_message_has_no_name(mailbox, kept):
    assert mailbox.records("forget", NAME)[0]["forgotten"] == 1
    assert_unknown(mailbox, NAME)
    assert_unknown(mailbox, kept)


def test_the_message_id_expires_with_the_text(mailbox, kept):
    next(mailbox.folder("Work").glob("cur/*")).unlink()
    mailbox.run("import", mailbox.maildir)
    records = [json.loads(line) for line in mailbox.run("dump").stdout.splitlines()]
    (gone,) = [record for record in records if record.get("left")]
    gone["left"] -= 40 * 24 * 60 * 60
    mailbox.run("restore", stdin="".join(json.dumps(record) + "\n" for record in records))
    assert "Budget" in mailbox.run("dump").stdout

    mailbox.run("import", mailbox.maildir)
    assert_unknown(mailbox, NAME)
    assert "only its sender and list" in mailbox.run("explain", kept).stdout


def test_undo_takes_the_name_away_with_the_message(mailbox, kept):
    mailbox.run("learn", "Work", stdin=message("First", message_id="<new@example.net>"))
    mailbox.run("undo")
    mailbox.run("learn", "Work", stdin=message("Second", message_id="<new@example.net>"))
    assert mailbox.records("learn", "Home", "new@example.net")[0]["moved"] == 1


def test_restore_brings_its_own_names(mailbox, kept):
    dump = mailbox.run("dump").stdout
    mailbox.run("learn", "Work", stdin=message("Later", message_id=f"<{NAME}>"))
    mailbox.run("restore", stdin=dump)
    assert mailbox.records("learn", "Home", NAME)[0]["moved"] == 1


def test_looking_creates_no_store(mailbox):
    assert_unknown(mailbox, NAME)
    assert not mailbox.store.exists()


def test_a_message_that_came_after_the_last_import_is_found(mailbox):
    mailbox.deliver("Music", message("Violin"))
    mailbox.run("import", mailbox.maildir)
    mailbox.deliver("INBOX", message("Cello", message_id="<late@example.net>"), flags=None)
    assert "it lies in the inbox" in mailbox.run("explain", "<late@example.net>").stdout
    mailbox.deliver("Music", message("Viola"))
    (found,) = mailbox.records("recent", "--search", "viola")
    assert found["lies_in"] == "Music"


def test_a_mailbox_that_cannot_be_read_again_leaves_what_is_known(mailbox):
    mailbox.deliver("Music", message("Violin"))
    mailbox.run("import", mailbox.maildir)
    mailbox.maildir.rename(mailbox.home / "unplugged")
    result = mailbox.run("recent", "--search", "violin")
    assert "Subject: Violin" in result.stdout and "as of the last import" in result.stderr
