"""The pool of pictures."""

import os
import pty
import subprocess
from pathlib import Path

from support.pictures import TRACKING_PIXEL, carrying, disc, examples, landscape, receipt, save


def pool(mailbox):
    return mailbox.records("concept", "pool", "list")


def files(mailbox):
    return [Path(picture["file"]) for picture in pool(mailbox)]


def test_files_and_directories_are_added_by_absolute_path_and_copies_once(mailbox):
    first, second = save(mailbox.home / "a/deep", receipt, [1, 2])
    (third,) = save(mailbox.home / "b", disc, [1])
    (mailbox.home / "b/same.png").write_bytes(first.read_bytes())
    (mailbox.home / "a/loop").symlink_to(mailbox.home)
    (report,) = mailbox.records("concept", "pool", "add", "a", "./b/")
    assert (report["added"], report["copies"]) == (3, 1)
    assert files(mailbox) == [first, second, third]
    assert mailbox.records("concept", "pool", "add", "a")[0]["added"] == 0


def test_bad_files_are_named_and_the_rest_go_on(mailbox):
    (good,) = save(mailbox.home / "in", landscape, [1])
    bad = {"cut.png": landscape(2)[:900], "empty.jpg": b"", "notes\x1b.txt": b"some words"}
    for name, content in bad.items():
        (good.parent / name).write_bytes(content)
    os.mkfifo(good.parent / "pipe.png")
    complaints = mailbox.run("concept", "pool", "add", "in").stderr
    assert "cut.png: the picture is damaged" in complaints
    assert "empty.jpg: not a JPEG" in complaints and "notes?.txt: not a JPEG" in complaints
    assert "pipe.png is neither" in complaints
    assert files(mailbox) == [good]


def test_a_picture_that_starts_like_a_header_is_not_taken_for_mail(mailbox):
    wide = mailbox.home / "wide.gif"
    wide.write_bytes(b"GIF89a:\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;")
    mailbox.run("concept", "pool", "add", wide)
    assert files(mailbox) == [wide]


def test_nothing_readable_is_an_error_and_enrols_nobody(mailbox):
    (mailbox.home / "x.png").write_text("no picture")
    assert "x.png" in mailbox.run("concept", "pool", "add", "x.png", status=65).stderr
    assert "nowhere" in mailbox.run("concept", "pool", "add", "nowhere", status=66).stderr
    assert pool(mailbox) == [] and not mailbox.store.exists()


def test_mail_gives_its_attached_and_inline_pictures_but_no_tracking_pixels(mailbox):
    filed = mailbox.deliver("Bills", carrying(receipt(1), TRACKING_PIXEL, name="bill.png"))
    mailbox.deliver("INBOX", carrying(landscape(1), name="view.png", disposition="inline"))
    (mailbox.home / "old").write_bytes(b"From ana Sat Jan  3 01:05:34 1996\n" + carrying(disc(1)))
    single = mailbox.save(carrying(receipt(2), name="single.png"))
    (report,) = mailbox.records("concept", "pool", "add", mailbox.maildir, "old", single)
    assert (report["added"], report["tracking_pixels"]) == (4, 1)
    origins = {picture["name"]: picture for picture in pool(mailbox)}
    assert set(origins) == {"bill.png", "view.png", "scan.png", "single.png"}
    assert origins["bill.png"]["file"] == str(filed)
    assert origins["bill.png"]["message"] == mailbox.records("inspect", filed)[0]["id"]


def test_progress_shows_on_a_terminal(mailbox):
    save(mailbox.home / "in", disc, [1, 2])
    ours, theirs = pty.openpty()
    subprocess.run(mailbox.command("concept", "pool", "add", mailbox.home / "in"), stderr=theirs,
                   check=True)
    assert b"2 of 2" in os.read(ours, 4096)


def test_removing_takes_a_directory_or_an_id_and_can_be_undone(mailbox):
    receipts = save(mailbox.home / "r", receipt, [1, 2])
    others = save(mailbox.home / "rest", disc, [1, 2])
    mailbox.run("concept", "teach", "receipt", *examples(receipts, others))
    mailbox.run("concept", "pool", "remove", "r", receipts[0], pool(mailbox)[-1]["id"])
    assert files(mailbox) == others[:1]
    assert mailbox.classify(carrying(receipt(1)))["concepts"] == []
    mailbox.run("concept", "pool", "remove", "r", status=66)
    mailbox.run("undo")
    assert files(mailbox) == receipts + others
    assert mailbox.classify(carrying(receipt(1)))["concepts"] == ["receipt"]


def test_a_dry_run_of_removing_warns_that_examples_would_be_lost(mailbox):
    mailbox.run("concept", "teach", "receipt", *examples(save(mailbox.home / "r", receipt, [1])))
    said = mailbox.run("concept", "pool", "remove", "r", "--dry-run").stdout
    assert said.startswith("If you go ahead:") and "Concepts lose the examples" in said


def test_forgetting_a_message_removes_its_pictures_for_good(mailbox):
    private = mailbox.deliver("INBOX", carrying(receipt(1), name="private.png"))
    receipts = save(mailbox.home / "r", receipt, [2, 3])
    others = save(mailbox.home / "d", disc, [1])
    mailbox.run("concept", "teach", "receipt", *examples([private, *receipts], others))
    backup = mailbox.run("dump").stdout
    mailbox.run("forget", private)
    assert "private.png" not in mailbox.run("dump").stdout
    assert mailbox.records("concept", "list")[0]["yes"] == 2
    assert mailbox.classify(carrying(receipt(9)))["concepts"] == ["receipt"]
    mailbox.run("concept", "pool", "add", mailbox.maildir)
    mailbox.run("restore", stdin=backup)
    assert files(mailbox) == others + receipts


def test_undo_does_not_bring_back_a_forgotten_picture(mailbox):
    private = mailbox.save(carrying(receipt(1)))
    mailbox.run("concept", "pool", "add", private)
    mailbox.run("concept", "pool", "remove", private)
    mailbox.run("forget", private)
    mailbox.run("undo", status=64)
    assert pool(mailbox) == []
