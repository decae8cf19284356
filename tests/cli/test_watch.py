"""whyfolder watch, on a Maildir."""

import signal
from datetime import datetime, timedelta

import pytest

from support.clock import arrive
from support.mail import message
from support.processes import wait_for
from support.topics import about, imported
from support.watcher import Watcher


def gig(subject="A gig", **fields):
    return message(subject, sender="band@example.net", **fields)


@pytest.fixture
def filing(mailbox):
    imported(mailbox, 3)
    mailbox.run("rule", "add", "Music", "gig")
    mailbox.run("filing", "on")
    return mailbox


def file_another(mailbox, subject):
    """Once this message has been filed, the watcher has dealt with all that came before it."""
    mail = gig(subject)
    mailbox.deliver("INBOX", mail, None)
    wait_for(lambda: mailbox.find(mail, "Music"), f"{subject} to be filed")
    return mail


def test_new_mail_is_filed_and_the_reason_is_kept_as_it_was(filing):
    with Watcher(filing) as watcher:
        other = message("Lunch")
        filing.deliver("INBOX", other, None)
        mail = file_another(filing, "Secret gig")
        watcher.expect("Filed a message in Music.")
    assert "Secret" not in watcher.output()
    assert filing.find(mail, "Music").parent.name == "new"
    assert filing.find(other, "INBOX")

    reason = filing.classify(mail)["reason"]
    filing.run("rule", "add", "Music", "secret")
    filing.run("rule", "remove", "1")
    assert filing.classify(mail)["reason"] != reason
    rows = {row["subject"]: row for row in filing.records("recent", "--all")}
    assert (rows["Secret gig"]["act_text"], rows["Secret gig"]["reason"]) == (
        "Filed in Music", reason)
    assert rows["Lunch"]["act"] == "left"
    assert reason in filing.run("explain", rows["Secret gig"]["id"]).stdout


def test_only_mail_that_is_new_and_unread_is_filed(mailbox):
    old, early, read, fetched = gig("Old gig"), gig("Early gig"), gig("Read gig"), gig("Past gig")
    mailbox.deliver("INBOX", old, None)
    imported(mailbox, 3)
    mailbox.run("rule", "add", "Music", "gig")
    with Watcher(mailbox) as watcher:
        assert "Filing is off" in watcher.output()
        mailbox.deliver("INBOX", early, None)
        wait_for(lambda: mailbox.records("recent")[0]["act"] == "suggested", "a suggestion")
        mailbox.run("filing", "on")
        mailbox.deliver("INBOX", read, "S")
        elsewhere = mailbox.deliver("Posteingang", gig("Kept gig"), None)
        arrive(mailbox, fetched, "", datetime.now() - timedelta(days=30))
        file_another(mailbox, "New gig")
    assert all(mailbox.find(mail, "INBOX") for mail in (old, early, read, fetched))
    assert elsewhere.exists()


def test_a_message_that_comes_back_stays_also_after_a_restart(filing):
    with Watcher(filing) as watcher:
        moved = file_another(filing, "First gig")
        # A sync program moves a message by storing it anew.
        filing.find(moved, "Music").unlink()
        filing.deliver("INBOX", moved, None)
        watcher.expect("Learned from 1 move of yours.")
        undone = file_another(filing, "Second gig")
        assert "filed on arrival" in filing.run("undo", "--filing").stdout
        file_another(filing, "Third gig")
    meanwhile = gig("Fourth gig")
    filing.deliver("INBOX", meanwhile, None)
    filing.run("import", filing.maildir)
    with Watcher(filing):
        wait_for(lambda: filing.find(meanwhile, "Music"), "the mail that came meanwhile")
    assert filing.find(moved, "INBOX") and filing.find(undone, "INBOX")
    assert filing.records("status")[0]["by_hand"] == 1


def test_filings_stay_out_of_the_history_and_are_undone_apart(filing):
    with Watcher(filing):
        first = file_another(filing, "First gig")
        filing.run("keyword", "add", "Music", "encore")
        history = filing.records("history")
        second = file_another(filing, "Second gig")
    assert filing.records("history") == history
    assert "undo --change" in filing.run("history").stdout
    undone, following = filing.run("undo", "--change").stdout.splitlines()[:2]
    assert "encore" in undone and "Second gig" in following
    assert filing.find(first, "Music") and filing.find(second, "Music")
    assert "Second gig" in filing.run("undo", "--filing").stdout
    assert filing.find(first, "Music") and filing.find(second, "INBOX")
    assert "First gig" in filing.run("undo", "--filing").stdout
    assert "no filing to undo" in filing.run("undo", "--filing", status=64).stderr
    assert filing.records("history") == history[1:]
    filing.run("import", filing.maildir)
    (status,) = filing.records("status")
    assert (status["filed"], status["by_hand"]) == (0, 0)


def test_a_plain_undo_takes_filings_and_changes_in_the_order_in_which_they_came(filing):
    with Watcher(filing):
        first = file_another(filing, "First gig")
        filing.run("keyword", "add", "Music", "encore")
        second, third = file_another(filing, "Second gig"), file_another(filing, "Third gig")
    filing.move(filing.find(third, "Music"), "Garden")
    assert "Nothing was moved back" in filing.run("undo").stdout
    undone, moved, following = filing.run("undo").stdout.splitlines()
    assert "Second gig" in undone and moved == "1 message was moved back." and "encore" in following
    assert filing.find(first, "Music") and filing.find(second, "INBOX")
    assert "encore" in filing.records("undo")[0]["action"]
    (last,) = filing.records("undo")
    assert (last["subject"], last["moved_back"]) == ("First gig", 1) and filing.find(first, "INBOX")
    assert filing.records("status")[0]["filing"]
    filing.run("undo")
    assert not filing.records("status")[0]["filing"]


def test_mail_that_was_moved_before_the_first_watch_stays_once_undo_brings_it_back(filing):
    mail = gig("Early gig")
    filing.run("learn", "--move", "Music", filing.deliver("INBOX", mail, None))
    with Watcher(filing):
        filing.run("undo")
        file_another(filing, "Later gig")
    assert filing.find(mail, "INBOX")


def test_undo_finds_filed_mail_in_a_folder_that_has_been_renamed(filing):
    with Watcher(filing) as watcher:
        mail = file_another(filing, "A gig")
        watcher.expect("Filed a message in Music.")
        filing.folder("Music").rename(filing.maildir / ".Gigs")
        watcher.expect("Music is now called Gigs.")
    assert "1 message was moved back." in filing.run("undo").stdout
    assert filing.find(mail, "INBOX")


def test_a_verdict_in_a_header_counts_only_where_delivery_files_mail(filing):
    def stamped(subject):
        return filing.run("filter", stdin=gig(subject), text=False).stdout

    forged, rescued = stamped("Forged gig"), stamped("Rescued gig")
    with Watcher(filing):
        filing.deliver("INBOX", forged, None)
        wait_for(lambda: filing.find(forged, "Music"), "the forged message to be filed")
        filing.deliver("Music", stamped("Delivered gig"), None)
        filing.run("import", filing.maildir)
        filing.deliver("INBOX", rescued, None)
        file_another(filing, "Last gig")
    assert filing.find(rescued, "INBOX")


def test_it_starts_with_no_store_and_learns_a_move_to_a_new_folder(mailbox):
    path = mailbox.deliver("INBOX", about("Garden"))
    with Watcher(mailbox, mailbox.maildir) as watcher:
        mailbox.move(path, "Garden")
        watcher.expect("Learned from 1 move of yours.")
    assert mailbox.classify(mailbox.folder("Garden").joinpath("cur", path.name).read_bytes())[
        "folder"] == "Garden"


def test_it_outlasts_a_mailbox_that_is_away_and_a_store_that_is_replaced(filing):
    with Watcher(filing) as watcher:
        away = filing.maildir.rename(filing.home / "away")
        watcher.expect("it will keep trying")
        filing.run("compact")
        away.rename(filing.maildir)
        file_another(filing, "A gig")
    assert filing.records("status")[0]["filed"] == 1


def test_a_second_watcher_is_refused_but_a_killed_one_leaves_no_lock(filing):
    with Watcher(filing) as watcher:
        assert "already running" in filing.run("watch", status=75).stderr
        assert watcher.stop(signal.SIGKILL) == -signal.SIGKILL
    with Watcher(filing) as watcher:
        assert watcher.stop(signal.SIGINT) == 0


def test_a_mailbox_that_cannot_be_changed_is_refused(mailbox):
    (mailbox.home / "mail").mkdir()
    (mailbox.home / "mail/Inbox").write_bytes(b"From a Mon Jan  1 00:00:00 2024\n" + message())
    assert "mbox files are only read" in mailbox.run("watch", "mail", status=65).stderr
    assert not mailbox.store.exists()
