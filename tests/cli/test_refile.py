"""Changing the mail itself: learn --move, creating folders, and rules for the archive."""

import email
import subprocess
from datetime import datetime, timezone

import pytest

from support import BUILD
from support.mail import message
from support.topics import about, imported


@pytest.fixture
def taught(mailbox):
    imported(mailbox, 10)
    return mailbox


def tree(top):
    return {str(path.relative_to(top)) for path in top.rglob("*")}


def id_of(mail):
    return email.message_from_bytes(mail)["Message-ID"]


def catch_up(mailbox):
    """Imports, and returns what the user is taken to have done."""
    mailbox.run("import", mailbox.maildir)
    (status,) = mailbox.records("status")
    return {key: status[key] for key in ("by_hand", "filed")}


def call(mailbox, *args, stdin=b""):
    subprocess.run([BUILD / "tests/drivers/refile", mailbox.config, mailbox.store, mailbox.user,
                    *args], input=stdin, check=True)


@pytest.mark.parametrize("was_in", ["INBOX", "Garden", "Archive"])
def test_learn_moves_a_message_and_undo_takes_both_back(taught, was_in):
    mail = message(date=datetime.now(timezone.utc))
    path = taught.deliver(was_in, mail, flags="FS")
    start = catch_up(taught)
    before, verdict = tree(taught.maildir), taught.classify(mail)

    assert "It would move 1 message" in taught.run(
        "learn", "--move", "--dry-run", "Music", stdin=mail).stdout
    assert tree(taught.maildir) == before
    assert "Moved 1 message" in taught.run("learn", "--move", "Music", stdin=mail).stdout
    assert (taught.folder("Music") / "cur" / path.name).exists() and not path.exists()
    assert catch_up(taught)["by_hand"] == start["by_hand"] + 1
    assert taught.classify(mail)["folder"] == "Music"

    taught.run("undo")
    assert tree(taught.maildir) == before
    assert taught.records("history") == []
    assert catch_up(taught) == start
    assert taught.classify(mail)["folder"] == verdict["folder"]


def test_a_message_is_found_by_its_id_after_the_user_has_moved_it(taught):
    mail = about("Music")
    path = taught.deliver("INBOX", mail)
    catch_up(taught)
    taught.move(path, "Travel")
    (row,) = taught.records("learn", "--move", "Music", id_of(mail))
    (moved,) = row["mail"]["messages"]
    assert (moved["was_in"], moved["moved"]) == ("Travel", True)
    assert "lies there already" in taught.run("learn", "--move", "Music", id_of(mail)).stdout


def test_a_message_that_is_not_in_the_mail_is_still_learned(taught):
    mail = message()
    assert "not found" in taught.run("learn", "--move", "Music", stdin=mail).stdout
    assert taught.classify(mail)["folder"] == "Music"
    assert [entry["action"] for entry in taught.records("history")] == ["learn Music"]


def test_an_export_among_the_mail_hides_no_folder(mailbox):
    top = mailbox.home / "Mail"
    for folder in "INBOX", "Music":
        (top / folder / "cur").mkdir(parents=True)
    (top / "All.mbox").write_bytes(b"From 1@xxx\nX-Gmail-Labels: Inbox,Music\n" + message())
    (top / "INBOX/cur/1:2,").write_bytes(mail := message())
    mailbox.run("import", top)
    mailbox.run("learn", "--move", "Music", stdin=mail)
    mailbox.run("rule", "add", "--create", "Bills", "invoice")
    assert {"Music/cur/1:2,", "Bills/new"} <= tree(top)


def test_a_missing_folder_is_offered_and_then_created(taught):
    mail = message()
    path = taught.deliver("INBOX", mail)
    before = tree(taught.maildir)
    output = taught.run("learn", "--move", "Büro/Post", path).stdout
    assert "--create" in output and "no such folder" in output
    output = taught.run("learn", "--move", "--create", "--dry-run", "Büro/Post", path).stdout
    assert "would create the folder Büro/Post" in output and "would move 1" in output
    assert tree(taught.maildir) == before

    taught.run("learn", "--move", "--create", "Büro/Post", path)
    assert f".B&APw-ro.Post/cur/{path.name}" in tree(taught.maildir)
    taught.run("undo")
    assert tree(taught.maildir) == before


def test_undo_leaves_a_created_folder_that_has_got_mail(taught):
    assert "--create" in taught.run("rule", "add", "Bills", "invoice").stdout
    assert "Created the folder" in taught.run("rule", "add", "--create", "Bills", "invoice").stdout
    assert (taught.maildir / ".Bills/new").is_dir()
    path = taught.deliver("Bills", message())
    taught.run("undo")
    assert path.exists()


def test_a_folder_that_cannot_be_created_leaves_no_rule(taught):
    before = tree(taught.maildir)
    assert "a dot" in taught.run("rule", "add", "--create", "a.org", "word", status=64).stderr
    taught.run("rule", "add", "--create", "work/Trash", "word", status=64)
    assert taught.records("rule", "list") == [] and tree(taught.maildir) == before


def test_without_an_import_it_says_that_it_does_not_know_the_mail(mailbox):
    result = mailbox.run("learn", "--move", "Music", stdin=message(), status=66)
    assert "where your mail lies" in result.stderr


def test_in_an_mbox_it_says_that_it_cannot_act(mailbox):
    mail = about("Music")
    top = mailbox.home / "mail"
    top.mkdir()
    for name, text in ("Inbox", mail), ("Music", about("Music", 1)):
        (top / name).write_bytes(b"From ana@example.net Thu Jan  1 00:00:00 2026\n" + text)
    mailbox.run("import", top)
    for args in ["learn", "--move", "Music", id_of(mail)], ["sort"]:
        assert "mbox files are only read" in mailbox.run(*args).stdout
    for args in (["sort", "--move"], ["rule", "add", "--create", "Bills", "invoice"],
                 ["rule", "add", "--create", "--dry-run", "Bills", "invoice"]):
        assert "mbox files are only read" in mailbox.run(*args, status=65).stderr


def test_only_a_rule_sends_mail_to_the_archive(taught):
    taught.deliver("Archive", message())
    catch_up(taught)
    taught.run("learn", "Archive", stdin=message(), status=64)
    assert "new folder" not in taught.run("rule", "add", "Archive", "from:news@example.net").stdout
    paths = [taught.deliver("INBOX", about("Music", seed, sender="news@example.net"))
             for seed in range(20, 32)]
    taught.run("sort", "--move")
    assert all((taught.folder("Archive") / "cur" / path.name).exists() for path in paths)
    for _ in range(2):
        assert catch_up(taught)["by_hand"] == 0
    assert taught.classify(message(sender="news@example.net"))["folder"] == "Archive"
    assert taught.classify(about("Music", 20))["folder"] != "Archive"
    dump = taught.run("dump").stdout
    taught.store = taught.home / "restored"
    taught.run("restore", stdin=dump)
    assert taught.classify(message(sender="news@example.net"))["folder"] == "Archive"


def test_the_store_keeps_why_sort_moved_a_message(taught):
    taught.run("rule", "add", "Music", "subject:gig")
    taught.deliver("INBOX", message("A gig"))
    (moved,) = taught.records("sort", "--move")
    taught.run("rule", "remove", "1")
    (row,) = taught.records("recent", "--search", "gig")
    assert (row["folder"], row["reason"]) == ("Music", moved["reason"])


def test_mail_never_moves_to_another_account(mailbox):
    top = mailbox.home / "Mail"
    for folder in "home/INBOX", "home/Music", "work/INBOX":
        (top / folder / "cur").mkdir(parents=True)
    for account in "home", "work":
        (top / account / "INBOX/cur/1:2,").write_bytes(message("A gig"))
    mailbox.run("import", top)
    mailbox.run("rule", "add", "home/Music", "gig")
    assert "another account" in mailbox.run("sort", "--move").stdout
    assert {name for name in tree(top) if "1:" in name} == {"home/Music/cur/1:2,",
                                                            "work/INBOX/cur/1:2,"}


def test_folders_rules_and_moves_make_one_action(taught):
    mails = [message(sender="club@example.net") for _ in range(12)]
    for mail in mails:
        taught.deliver("INBOX", mail, flags="")
    start = catch_up(taught)
    before = tree(taught.maildir)
    call(taught, "organise", "Club", "from:club@example.net", *map(id_of, mails))
    assert len(list((taught.maildir / ".Club/cur").iterdir())) == 12
    assert len(taught.records("rule", "list")) == len(taught.records("history")) == 1
    catch_up(taught)
    taught.run("undo")
    assert tree(taught.maildir) == before and taught.records("rule", "list") == []
    assert catch_up(taught) == start


def test_an_appended_message_is_new_mail_and_undo_puts_it_in_the_trash(taught):
    mail = message()
    trash = taught.folder("Trash")
    call(taught, "append", stdin=mail)
    assert [path.read_bytes() for path in (taught.maildir / "new").iterdir()] == [mail]
    taught.run("undo")
    assert not list((taught.maildir / "new").iterdir())
    assert [path.read_bytes() for path in (trash / "new").iterdir()] == [mail]
