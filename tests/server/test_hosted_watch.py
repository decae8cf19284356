"""whyfolder watch on someone else's IMAP server."""

import os

import pytest

from support.imap_relay import CUT_AFTER, CUT_BEFORE
from support.mail import message
from support.processes import wait_for
from support.watcher import Watcher
from test_hosted import cyrus, dovecot, hosted, on_both, provider  # noqa: F401 (fixtures)


@pytest.fixture
def filing(hosted):  # noqa: F811
    hosted.with_bills()
    hosted.run("filing", "on")
    return hosted


def file_bill(account, subject):
    """Once this bill has been filed, the watcher has dealt with all that came before it."""
    account.phone.add("INBOX", message(subject, sender="bank@example.com"), now=True)
    wait_for(lambda: account.places(subject) == (0, 1), f"{subject} to be filed")


@on_both
def test_it_files_learns_a_move_back_and_lets_undo_stand(filing):
    with Watcher(filing.mailbox) as watcher:
        file_bill(filing, "Gas")
        filing.phone.move("Bills", "Gas", "INBOX")
        watcher.expect("Learned from 1 move of yours.")
        file_bill(filing, "Water")
        assert "Your rule 1" in filing.records("recent")[0]["reason"]
        filing.run("undo", "--filing")
        file_bill(filing, "Rent")
    assert filing.places("Gas") == filing.places("Water") == (1, 0)
    assert filing.phone.mail("Bills")[-1] == ("Rent", set())


def test_mail_follows_a_folder_that_is_renamed(filing):
    phone = filing.phone

    def rename_and_get_bill(old, new, subject):
        with phone.session() as session:
            assert session.rename(old, new)[0] == "OK"
        phone.add("INBOX", message(subject, sender="bank@example.com"), now=True)

    with Watcher(filing.mailbox) as watcher:
        file_bill(filing, "Gas")
        watcher.expect("Filed a message in Bills.")
        rename_and_get_bill("Bills", "Paid", "Water")
        watcher.expect("Filed a message in Paid.")
        assert "Bills is now called Paid." in watcher.output()
        phone.create("2026")
        rename_and_get_bill("Paid", "Trash/Paid", "Rent")
        watcher.expect("Paid is gone")
    assert "Nothing is filed into 2026" in watcher.output()
    assert "no such folder" not in watcher.output() and phone.count("INBOX", "Rent") == 1


def test_it_goes_on_after_an_outage(filing):
    with Watcher(filing.mailbox) as watcher:
        file_bill(filing, "Gas")
        filing.relay.meddle = lambda command: CUT_BEFORE
        filing.phone.add("INBOX", message("Water", sender="bank@example.com"), now=True)
        watcher.expect("it will keep trying")
        filing.relay.meddle = lambda command: None
        watcher.expect("is being watched again")
    assert filing.places("Water") == (0, 1)


def test_it_ends_when_the_password_is_refused(filing):
    with Watcher(filing.mailbox) as watcher:
        file_bill(filing, "Gas")
        filing.relay.commands.clear()
        filing.relay.meddle = lambda command: (
            b"NO [AUTHENTICATIONFAILED] No" if command.startswith(b"AUTHENTICATE") else
            None if command.startswith(b"CAPABILITY") else CUT_BEFORE)
        filing.phone.add("INBOX", message(), now=True)
        assert watcher.process.wait(60) == os.EX_NOPERM
    assert len(filing.relay.sent(b"AUTHENTICATE")) == 1


@pytest.mark.parametrize("provider, cut", [("dovecot", CUT_BEFORE), ("cyrus", CUT_AFTER)],
                         indirect=["provider"])
def test_a_cut_connection_neither_loses_nor_doubles_the_summary(filing, cut):
    filing.phone.add("INBOX", message("Gas", sender="bank@example.com"))
    filing.run("sort", "--move")
    met = filing.relay.once(b"APPEND", lambda: cut)
    with Watcher(filing.mailbox):
        wait_for(lambda: met, "the first attempt")
    with Watcher(filing.mailbox) as watcher:
        file_bill(filing, "Water")
        file_bill(filing, "Rent")
    assert len(filing.phone.mail("INBOX")) == 1, watcher.output()
    assert filing.imported()["INBOX"]["summaries"] == 1
