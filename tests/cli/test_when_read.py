"""whyfolder set when read."""

from datetime import datetime, timedelta, timezone

import pytest

from support.clock import MONDAY, arrive, run_timer, show_to_timer
from support.mail import message
from support.processes import wait_for
from support.topics import imported
from support.watcher import Watcher


@pytest.fixture
def reader(mailbox):
    show_to_timer(mailbox)
    imported(mailbox, 3)
    mailbox.run("rule", "add", "Music", "gig", "--", "-is:urgent")
    mailbox.run("filing", "on")
    mailbox.run("set", "when", "read")
    return mailbox


def receive(mailbox, subject, flags, date=MONDAY, **fields):
    mail = message(subject, date=date, **fields)
    arrive(mailbox, mail, flags, date)
    return mail


def mark(mailbox, mail, flags):
    path = mailbox.find(mail, "INBOX")
    path.rename(path.with_name(path.name.partition(":")[0] + ":2," + flags))


def test_delivery_only_suggests_and_the_options_are_dumped(reader):
    assert "X-Whyfolder-Status: suggest" in reader.run("filter", stdin=message("A gig")).stdout
    reader.run("set", "summary", "weekly")
    dump = reader.run("dump").stdout
    reader.run("set", "when", "arrival")
    assert "X-Whyfolder-Status: file" in reader.run("filter", stdin=message("A gig")).stdout
    assert "neither arrival nor read" in reader.run("set", "when", "later", status=64).stderr
    reader.store = reader.home / "another"
    reader.run("restore", stdin=dump)
    options = reader.records("status")[0]["options"]
    assert (options["when"], options["summary"]) == ("read", "weekly")


def test_the_day_counts_from_reading_and_a_flag_holds_a_message(reader):
    late, flagged, unread = (receive(reader, f"Gig {number}", "") for number in range(3))
    run_timer(reader, 1)
    mark(reader, late, "S")
    mark(reader, flagged, "FS")
    # By then an import takes read mail in the inbox to belong there.
    run_timer(reader, 240)
    run_timer(reader, 263)
    assert reader.find(late, "INBOX")
    assert "filed 1 message that had been read" in run_timer(reader, 265)
    assert reader.find(late, "Music")
    assert reader.find(flagged, "INBOX") and reader.find(unread, "INBOX")
    mark(reader, flagged, "S")
    run_timer(reader, 266)
    assert reader.find(flagged, "Music")


def test_urgent_mail_goes_too_but_teaches_nothing_and_undo_lasts(reader):
    code = receive(reader, "Your verification code", "S", body="For the gig, enter 482913.")
    assert reader.classify(code)["folder"] is None
    run_timer(reader, 23)
    assert reader.find(code, "INBOX")
    before = reader.records("status")[0]["examples"]
    run_timer(reader, 25)
    assert reader.find(code, "Music")
    run_timer(reader, 26)
    (status,) = reader.records("status")
    assert (status["examples"], status["filed"], status["accepted"]) == (before, 1, 0)

    assert "filed once read" in reader.run("undo", "--filing").stdout
    run_timer(reader, 100)
    assert reader.find(code, "INBOX")


def test_nothing_moves_with_filing_off_nor_mail_that_was_left_long_ago(reader):
    old = receive(reader, "Old gig", "S", MONDAY - timedelta(days=60))
    new = receive(reader, "New gig", "S")
    reader.run("filing", "off")
    run_timer(reader, 25)
    assert reader.find(new, "INBOX")
    reader.run("filing", "on")
    run_timer(reader, 26)
    assert reader.find(new, "Music") and reader.find(old, "INBOX")


def test_sort_moves_only_what_was_read_a_day_ago(reader):
    now = datetime.now(timezone.utc)
    due = receive(reader, "Due gig", "S", now - timedelta(hours=25))
    waiting = [receive(reader, "Fresh gig", "S", now - timedelta(hours=23)),
               receive(reader, "Unread gig", "", now - timedelta(days=3))]
    assert "2 more must wait" in reader.run("sort", "--move").stdout
    assert reader.find(due, "Music") and all(reader.find(mail, "INBOX") for mail in waiting)


def test_watch_moves_nothing_on_arrival(reader):
    with Watcher(reader, hours=25):
        unread, read = receive(reader, "Unread gig", None), receive(reader, "Read gig", "S")
        wait_for(lambda: reader.find(read, "Music"), "the message that was read")
    assert reader.find(unread, "INBOX")


def test_in_mbox_files_it_says_so_and_the_timer_does_not_fail(mailbox):
    top = mailbox.home / "mail" / mailbox.user
    top.mkdir(parents=True)
    (top / "Inbox").write_bytes(b"From a Mon Jan  1 00:00:00 2024\n" + message())
    mailbox.config.write_text(f"mail_path = {top.parent}/%u\n")
    mailbox.run("import", top)
    mailbox.run("filing", "on")
    assert "Nothing will be filed" in mailbox.run("set", "when", "read").stdout
    assert "mbox files are only read" in run_timer(mailbox, 1)


def test_it_is_bolder(mailbox):
    imported(mailbox, 10)
    unsure = message("tomato flight")
    confidence = mailbox.classify(unsure)["confidence"]
    mailbox.run("set", "boldness", f"{(1 + confidence) / 2:.4f}")
    assert mailbox.classify(unsure)["folder"] is None
    mailbox.run("set", "when", "read")
    assert mailbox.classify(unsure)["folder"] is not None
