"""The pictures of the mail in a mailbox: they count as at delivery, and the pool follows them."""

import fcntl
import subprocess

import pytest

from support import BUILD
from support.account import Account
from support.mail import message
from support.pictures import carrying, disc, examples, landscape, receipt, save


@pytest.fixture
def taught(mailbox):
    mailbox.run("concept", "teach", "receipt", *examples(
        *(save(mailbox.home / "in", draw, range(3)) for draw in (receipt, landscape))))
    return mailbox


def pool_after_import(mailbox):
    mailbox.run("import", mailbox.maildir)
    pool = mailbox.records("concept", "pool", "list")
    return {found["name"] for found in pool if found["message"]}


def test_lists_explanations_and_dry_runs_count_pictures_as_delivery_does(taught):
    taught.deliver("Receipts", carrying(receipt(8)))
    taught.deliver("Photos", carrying(landscape(10)))
    taught.deliver("INBOX", carrying(receipt(9), name="new.png"), flags=None)
    taught.run("import", taught.maildir)
    trial = taught.records("rule", "add", "Receipts", "image:receipt", "--dry-run")[-1]
    assert (trial["fixed"], trial["broken"]) == (1, 0)
    assert "matches 1 sorted message, in Receipts" in taught.run(
        "rule", "add", "Receipts", "image:receipt").stdout
    recent = taught.records("recent", "--all")
    explained = [taught.run("explain", row["id"]).stdout for row in recent]
    assert sum("looks like a receipt" in text for text in explained) == 2
    assert [row["folder"] for row in recent].count("Receipts") == 2

    trial = taught.records("concept", "strictness", "receipt", "99", "--dry-run")[-1]
    assert (trial["fixed"], trial["broken"]) == (0, 1)


@pytest.mark.parametrize("way", ["learn", "sort", "move"])
def test_mail_that_is_stored_between_imports_counts_at_once_and_is_collected_later(taught, way):
    taught.deliver("Receipts", message("First"))
    taught.run("import", taught.maildir)
    taught.run("rule", "add", "Receipts", "image:receipt")
    mail = carrying(receipt(8), name="new.png")
    path = taught.deliver("INBOX", mail, flags=None)
    if way == "learn":
        taught.run("learn", "Receipts", path)
    elif way == "sort":
        taught.run("sort", "--move", taught.maildir)
    else:
        taught.config.write_text(f"store = {taught.store}\n")
        with open(taught.store / taught.user / "moves.watch", "w") as watch:
            fcntl.flock(watch, fcntl.LOCK_EX)  # Otherwise a watcher would start, and race us.
            subprocess.run([BUILD / "tools/whyfolder-spool", "--config", taught.config, taught.user,
                            "COPY", "INBOX", "Receipts"], input=mail, check=True)
            taught.run("moves")
    (row,) = [row for row in taught.records("recent", "--all") if row["subject"] == "Here"]
    said = taught.run("explain", row["id"]).stdout
    assert "looks like a receipt" in said and "not been examined" not in said
    assert pool_after_import(taught) == {"new.png"}


def test_a_change_is_tried_on_the_pictures_of_a_file(taught):
    said = taught.run("rule", "add", "Receipts", "image:receipt", "--dry-run",
                      "--about", taught.save(carrying(receipt(8)))).stdout
    assert "Receipts" in said.partition("After:")[2].splitlines()[0]


def test_pictures_join_the_pool_once_there_is_a_concept_or_a_request(mailbox):
    mailbox.deliver("INBOX", carrying(disc(1), name="old.png"))
    assert pool_after_import(mailbox) == set()
    mailbox.run("concept", "collect")
    assert pool_after_import(mailbox) == {"old.png"}
    mailbox.deliver("INBOX", carrying(disc(2), name="new.png"))
    assert pool_after_import(mailbox) == {"old.png"}
    mailbox.run("concept", "teach", "disc", "--yes", *save(mailbox.home / "in", disc, [3]))
    assert pool_after_import(mailbox) == {"old.png", "new.png"}
    assert len(mailbox.records("history")) == 1


def test_trash_and_junk_give_no_pictures(taught):
    for number, folder in enumerate(["INBOX", "Archive", "Trash", "Junk"]):
        taught.deliver(folder, carrying(disc(number), name=folder))
    assert pool_after_import(taught) == {"INBOX", "Archive"}
    taught.run("concept", "pool", "add", taught.maildir)
    assert pool_after_import(taught) == {"INBOX", "Archive"}


def test_a_picture_leaves_with_its_last_message_unless_it_is_an_example(taught):
    once, marked, *twice = (taught.deliver("INBOX", carrying(disc(number), name=name))
                            for number, name in [(1, "once"), (2, "marked"), *[(3, "twice")] * 2])
    assert pool_after_import(taught) == {"once", "marked", "twice"}
    taught.run("concept", "teach", "receipt", "--no", marked)
    trashed = taught.move(once, "Trash")
    marked.unlink()
    twice[0].unlink()
    assert pool_after_import(taught) == {"marked", "twice"}
    twice[1].unlink()
    taught.move(trashed, "INBOX")
    assert pool_after_import(taught) == {"marked", "once"}


def test_a_picture_that_was_removed_stays_out_and_still_counts(taught):
    taught.deliver("Receipts", carrying(receipt(8)))
    taught.run("import", taught.maildir)
    taught.run("concept", "pool", "remove", taught.maildir)
    assert pool_after_import(taught) == set()
    assert "matches 1 sorted" in taught.run("rule", "add", "Receipts", "image:receipt").stdout


def test_a_removed_picture_stays_out_in_new_mail_and_after_a_restore(taught, tmp_path):
    first = taught.deliver("INBOX", carrying(disc(1), name="first"))
    assert "Added 1 picture to the pool" in taught.run("import", taught.maildir).stdout
    taught.run("concept", "pool", "remove", taught.maildir)
    taught.deliver("INBOX", carrying(disc(1), name="again"))
    assert pool_after_import(taught) == set()

    other = Account(tmp_path / "other")
    other.run("restore", stdin=taught.run("dump").stdout)
    assert "picture" not in other.run("import", taught.maildir).stdout
    assert len(other.records("concept", "pool", "list")) == 6

    taught.run("concept", "pool", "add", first)
    assert pool_after_import(taught) == {"first"}
    assert "removed_picture" not in {line["type"] for line in taught.records("dump")}


def test_a_restored_mailbox_says_that_it_has_not_examined_them_until_an_import(taught, tmp_path):
    taught.deliver("Receipts", carrying(receipt(8)))
    taught.run("import", taught.maildir)
    other = Account(tmp_path / "other")
    other.run("restore", stdin=taught.run("dump").stdout)
    (row,) = other.records("recent", "--all")
    assert "not been examined yet" in other.run("explain", row["id"]).stdout
    other.run("import", taught.maildir)
    assert "looks like a receipt" in other.run("explain", row["id"]).stdout


def test_no_folder_is_proposed_for_mail_that_a_picture_rule_takes(taught):
    for number in (8, 9, 10):
        taught.deliver("INBOX", b"Auto-Submitted: auto-generated\n" + carrying(receipt(number)))
    taught.run("import", taught.maildir)
    assert taught.records("folders", "suggest")
    taught.run("rule", "add", "Receipts", "image:receipt")
    assert taught.records("folders", "suggest") == []
