"""What `import` learns from an untidy mailbox, and how it catches up."""

import json
import os
import pty
import shutil
import subprocess
import time
from datetime import datetime, timedelta, timezone

import pytest

from support import SAMPLE
from support.mail import message
from support.owner import about, examples, fill, labels, trained

NOW = datetime.now(timezone.utc)


def imported(mailbox):
    return {row["folder"]: row for row in mailbox.records("import", mailbox.maildir)}


def delivered(status, folder, mail):
    headers = f"X-Whyfolder-Status: {status}; mailbox=bo@example.org; confidence=0.97\n"
    if folder:
        headers += f"X-Whyfolder-Folder: {folder}\n"
    return headers.encode() + mail


def tree(path):
    return {file: (file.stat().st_mtime_ns, file.is_file() and file.read_bytes())
            for file in path.rglob("*")}


def test_new_mail_goes_where_mail_like_it_lies(mailbox):
    trained(mailbox)
    for topic in ("Apollo", "Garden", "Bills"):
        assert mailbox.classify(about(topic))["folder"] == topic
    verdict = mailbox.classify(about("INBOX"))
    assert (verdict["folder"], verdict["guess"]) == (None, "INBOX")


def test_the_mailbox_is_left_untouched(mailbox):
    fill(mailbox)
    before = tree(mailbox.maildir)
    mailbox.run("import", mailbox.maildir)
    assert tree(mailbox.maildir) == before


def test_a_second_import_reads_and_changes_nothing(mailbox):
    trained(mailbox)
    before = (mailbox.store / mailbox.user / "data.mdb").read_bytes()
    assert [row["read"] for row in imported(mailbox).values()] == [0] * 4
    assert (mailbox.store / mailbox.user / "data.mdb").read_bytes() == before


def test_importing_in_steps_gives_the_model_of_importing_at_once(mailbox):
    for _ in range(4):
        trained(mailbox, 4)
    probe = about("Garden", sender="new@example.com")
    in_steps = mailbox.classify(probe)
    mailbox.run("rebuild")
    assert mailbox.classify(probe) == in_steps


def test_a_directory_of_mbox_files_is_learned(mailbox):
    rows = {row["folder"]: row for row in mailbox.records("import", SAMPLE / "mail")}
    assert rows["Projects/Apollo"]["learned"] == rows["Projects/Apollo"]["messages"] > 0
    assert rows["Trash"]["skipped"]


def test_importing_one_source_leaves_another_alone(mailbox):
    mailbox.run("import", SAMPLE / "mail/Travel")
    mailbox.run("import", SAMPLE / "mail/Family")
    (status,) = mailbox.records("status")
    assert {f["name"] for f in status["folders"] if f["target"]} == {"Travel", "Family"}


@pytest.mark.parametrize("name", ["Trash", "Junk", "Sent", "Drafts", "Archive/Bills", "Papierkorb"])
def test_special_folders_are_not_learned(mailbox, name):
    mailbox.deliver(name, message())
    assert imported(mailbox)[name]["skipped"]
    assert labels(mailbox) == {}


@pytest.mark.parametrize("name, word", [("2019", "year"), ("To do", "step")])
def test_dated_and_workflow_folders_wait_for_the_users_word(mailbox, name, word):
    fill(mailbox, topics=["Garden", "Bills"])
    for _ in range(12):
        mailbox.deliver(name, about("Apollo"))
    assert word in imported(mailbox)[name]["held"]
    probe = about("Apollo")
    verdict = mailbox.classify(probe)
    assert (verdict["folder"], verdict["guess"]) == (None, name)
    mailbox.run("filing", "on", name)
    mailbox.run("import", mailbox.maildir)
    assert mailbox.classify(probe)["folder"] == name


def test_unsubscribed_shared_and_idle_folders_are_not_targets(mailbox):
    fill(mailbox)
    mailbox.deliver("Old", message(date=NOW - timedelta(days=500)))
    (mailbox.maildir / "subscriptions").write_text("Apollo\nGarden\nOld\n")
    (mailbox.folder("Garden") / "dovecot-acl").write_text("user=carol lr\n")
    mailbox.run("import", mailbox.maildir)
    (status,) = mailbox.records("status")
    assert {f["name"]: f["hold"] for f in status["folders"]} == {
        "INBOX": "none", "Apollo": "none", "Bills": "unsubscribed", "Garden": "shared",
        "Old": "idle"}


def test_a_date_in_the_future_makes_no_folder_idle(mailbox):
    fill(mailbox)
    mailbox.deliver("INBOX", message(date=NOW + timedelta(days=5000)))
    assert imported(mailbox)["Apollo"]["target"]


def test_inbox_mail_counts_once_it_is_read_and_a_week_old(mailbox):
    mailbox.deliver("INBOX", message("settled"))
    mailbox.deliver("INBOX", message("unread"), flags=None)
    mailbox.deliver("INBOX", message("fresh", date=NOW - timedelta(days=1)))
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox) == {"settled": ("INBOX", "lying"), "unread": (None, "unsorted"),
                               "fresh": (None, "unsorted")}


def test_mail_archived_from_the_inbox_is_an_inbox_example(mailbox):
    path = mailbox.deliver("INBOX", message("done with"), flags="")
    mailbox.run("import", mailbox.maildir)
    mailbox.move(path, "Archive")
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox) == {"done with": ("INBOX", "lying")}


def test_neglected_mail_does_not_stop_filing(mailbox):
    trained(mailbox)
    for _ in range(10):
        mailbox.deliver("INBOX", about("Bills"))
        mailbox.deliver("Bills", about("Bills"))
    assert imported(mailbox)["INBOX"]["neglected"] == 10
    assert mailbox.classify(about("Bills"))["folder"] == "Bills"


def test_deleting_a_message_does_not_unlearn_it(mailbox):
    for path in trained(mailbox)["Bills"]:
        path.unlink()
    mailbox.run("import", mailbox.maildir)
    assert examples(mailbox)["Bills"] == 12


def test_words_expire_thirty_days_after_a_message_left(mailbox):
    gone = message("secret plans", "quetzal", list_id="<plans.example.org>")
    paths = [mailbox.deliver("Plans", mail) for mail in (gone, message("kept"))]
    mailbox.run("import", mailbox.maildir)
    for path in paths:
        path.unlink()
    mailbox.run("import", mailbox.maildir)
    lines = mailbox.records("dump")
    for line in lines:
        if line["type"] == "message":
            days = 31 if line["digest"]["subject"] == "secret plans" else 29
            line["left"] = int(time.time()) - days * 86400
    mailbox.run("restore", stdin="\n".join(map(json.dumps, lines)))

    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox) == {"": ("Plans", "lying"), "kept": ("Plans", "lying")}
    dump = mailbox.run("dump").stdout
    assert "quetzal" not in dump and "plans.example.org" in dump

    mailbox.deliver("Plans", gone)
    mailbox.run("import", mailbox.maildir)
    assert "secret plans" in labels(mailbox)


def test_a_move_relabels_and_a_correction_beats_it(mailbox):
    mail = message("wanderer")
    path = mailbox.deliver("Garden", mail)
    trained(mailbox)
    path = mailbox.move(path, "Bills")
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["wanderer"] == ("Bills", "moved")
    mailbox.run("learn", "Apollo", stdin=mail)
    mailbox.move(path, "Garden")
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["wanderer"] == ("Apollo", "corrected")


def test_a_backup_that_was_once_imported_hides_no_move(mailbox):
    path = mailbox.deliver("Garden", message("wanderer"))
    fill(mailbox, 2)
    mailbox.run("import", shutil.copytree(mailbox.maildir, mailbox.home / "backup"))
    mailbox.run("import", mailbox.maildir)
    for folder in ("Bills", "INBOX", "Garden"):
        path = mailbox.move(path, folder)
        for _ in range(2):
            mailbox.run("import", mailbox.maildir)
            assert labels(mailbox)["wanderer"] == (folder, "moved")


def test_a_move_by_way_of_the_trash_counts(mailbox):
    path = mailbox.deliver("INBOX", message("wanderer"))
    trained(mailbox, 2)
    for folder in ("Garden", "Trash", "Bills"):
        path = mailbox.move(path, folder)
        mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["wanderer"] == ("Bills", "moved")


@pytest.mark.parametrize("named, to", [
    ("Garden", "INBOX"), ("Garden", "Bills"), ("INBOX", "Bills")])
def test_a_move_out_of_the_folder_that_was_named_corrects_even_a_correction(mailbox, named, to):
    path = mailbox.deliver(named, message("wanderer"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("learn", named, path)
    mailbox.move(path, to)
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["wanderer"] == (to, "moved")


def test_a_message_in_two_folders_keeps_one_label(mailbox):
    mail = message("twice")
    for folder in ("INBOX", "Garden", "Bills"):
        mailbox.deliver(folder, mail)
    for _ in range(3):
        mailbox.run("import", mailbox.maildir)
        assert labels(mailbox) == {"twice": ("Bills", "lying")}
    mailbox.deliver("Apollo", mail)
    assert imported(mailbox)["Apollo"]["elsewhere"] == 1
    assert examples(mailbox) == {"INBOX": 0, "Apollo": 0, "Bills": 1, "Garden": 0}


def test_a_renamed_folder_keeps_what_was_learned(mailbox):
    trained(mailbox)
    probe = about("Garden")
    before = mailbox.classify(probe)
    mailbox.folder("Garden").rename(mailbox.maildir / ".Home.Allotment")
    row = imported(mailbox)["Home/Allotment"]
    assert (row["renamed_from"], row["read"]) == ("Garden", 0)
    after = mailbox.classify(probe)
    assert (after["folder"], after["confidence"]) == ("Home/Allotment", before["confidence"])
    assert "Garden" not in examples(mailbox)


def test_a_rename_is_seen_even_if_the_new_name_was_taught_first(mailbox):
    trained(mailbox)
    mailbox.run("filing", "off", "Garden")
    mailbox.folder("Garden").rename(mailbox.maildir / ".Allotment")
    mailbox.run("learn", "Allotment", stdin=about("Garden"))
    assert "switched it off" in imported(mailbox)["Allotment"]["held"]
    assert examples(mailbox) == {"INBOX": 12, "Apollo": 12, "Bills": 12, "Allotment": 13}


def test_a_deleted_folder_stops_being_a_target(mailbox):
    trained(mailbox)
    shutil.rmtree(mailbox.folder("Garden"))
    assert "Garden is gone" in mailbox.run("import", mailbox.maildir).stdout
    assert mailbox.classify(about("Garden"))["folder"] is None


def test_mail_that_we_filed_confirms_nothing_while_it_is_unread(mailbox):
    trained(mailbox)
    probe = about("Bills", sender="new@example.com")
    before = mailbox.classify(probe)
    for _ in range(10):
        mailbox.deliver("Bills", delivered("file", "Bills", about("Bills")), flags=None)
    assert imported(mailbox)["Bills"]["filed"] == 10
    assert mailbox.classify(probe) == before
    (status,) = mailbox.records("status")
    assert (status["filed"], status["examples"]) == (10, 48)


def test_our_headers_show_moves_that_no_import_saw(mailbox):
    trained(mailbox)
    mailbox.deliver("Bills", delivered("file", "Bills", message("left")))
    mailbox.deliver("Garden", delivered("file", "Bills", message("refiled")))
    mailbox.deliver("Garden", delivered("inbox", None, message("sorted")))
    mailbox.deliver("INBOX", delivered("file", "Bills", message("taken back")))
    mailbox.run("import", mailbox.maildir)
    found = labels(mailbox)
    assert [found[subject] for subject in ("left", "refiled", "sorted", "taken back")] == [
        ("Bills", "filed"), ("Garden", "moved"), ("Garden", "moved"), ("INBOX", "moved")]


def test_without_a_filing_script_nothing_counts_as_taken_back(mailbox):
    trained(mailbox)
    mailbox.deliver("INBOX", delivered("file", "Bills", about("Bills")))
    mailbox.run("import", mailbox.maildir)
    assert mailbox.classify(about("Bills"))["folder"] == "Bills"


@pytest.mark.parametrize("folder", ["Garden", "Planned"])
def test_mail_for_a_folder_that_is_not_there_was_not_taken_back(mailbox, folder):
    trained(mailbox)
    mailbox.run("rule", "add", "Planned", "quetzal")
    shutil.rmtree(mailbox.folder("Garden"))
    mailbox.deliver("Bills", delivered("file", "Bills", message("left")))
    mailbox.deliver("INBOX", delivered("file", folder, message("stranded")))
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["stranded"] == ("INBOX", "lying")


def test_an_unreadable_message_is_named_and_the_rest_learned(mailbox):
    fill(mailbox, 2)
    bad = mailbox.deliver("Bills", b"\x1f\x8b\x08\x00" + bytes(200))
    result = mailbox.run("import", mailbox.maildir)
    assert bad.name in result.stderr and "1 unreadable" in result.stdout
    assert examples(mailbox)["Bills"] == 2


def test_what_is_no_mailbox_is_named_and_nothing_is_created(mailbox):
    fill(mailbox, 1)
    (mailbox.home / "papers").mkdir()
    assert "papers" in mailbox.run("import", mailbox.maildir, "papers", status=65).stderr
    assert "missing" in mailbox.run("import", "missing", status=66).stderr
    assert not mailbox.store.exists()


def test_progress_shows_on_a_terminal_only(mailbox):
    fill(mailbox, 2)
    screen, terminal = pty.openpty()
    subprocess.run(mailbox.command("import", mailbox.maildir), stdout=subprocess.DEVNULL,
                   stderr=terminal, check=True)
    assert b"Reading: 8 of 8" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    fill(mailbox, 2)
    assert mailbox.run("import", mailbox.maildir).stderr == ""
