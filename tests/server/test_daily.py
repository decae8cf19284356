"""The timer's summary and its filing of read mail, through a real Dovecot."""

import email
import email.policy
from datetime import datetime, timedelta, timezone

import pytest

from servers import Dovecot, Machine, Store
from support import SOURCE
from support.mail import message

PAGE = "https://mail.example.org/whyfolder/"

# What the unit's ProtectSystem=full and NoNewPrivileges=yes do.
SANDBOX = """
for directory in /usr /etc; do
    mount --rbind $directory $directory && mount -o remount,bind,ro $directory || exit
done
exec setpriv --no-new-privs "$@"
"""


@pytest.fixture(scope="module")
def dovecot():
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf", web_url=PAGE)
        yield Dovecot(machine, store, ["ana", "bo"])


def enrol(dovecot, user):
    dovecot.create(user, "Music")
    dovecot.store.users("add", user)
    dovecot.store.run(user, "rule", "add", "Music", "gig")
    dovecot.store.run(user, "filing", "on")


def run_timer(dovecot, user):
    store = dovecot.store
    dovecot.machine.run("unshare", "-m", "sh", "-c", SANDBOX, "sh", store.program, "--config",
                        store.config, "users", "import", user)


def places(dovecot, user):
    return sorted((copy.folder, copy.headers("Subject")[0]) for copy in dovecot.copies(user))


def test_the_unit_closes_no_more_of_the_file_system_than_these_tests_do():
    lines = (SOURCE / "contrib/systemd/whyfolder-import.service").read_text().splitlines()
    closing = ("ProtectSystem", "ProtectHome", "ReadOnly", "Inaccessible", "User", "DynamicUser")
    assert [line for line in lines if line.startswith(closing)] == ["ProtectSystem=full"]


def test_one_summary_is_appended_and_is_not_learned_even_when_moved(dovecot):
    enrol(dovecot, "ana")
    dovecot.lmtp("ana", message("A gig in Köln"))
    run_timer(dovecot, "ana")
    run_timer(dovecot, "ana")
    assert places(dovecot, "ana") == [("INBOX", "1 unread message was filed"),
                                      ("Music", "A gig in Köln")]
    assert not any(b"\\Seen" in copy.flags for copy in dovecot.copies("ana"))
    (raw,) = [copy.raw for copy in dovecot.copies("ana") if copy.folder == "INBOX"]
    summary = email.message_from_bytes(raw, policy=email.policy.default)
    for form in "plain", "html":
        text = summary.get_body(form).get_content()
        assert "A gig in Köln" in text and "Your rule 1" in text and f"{PAGE}message?id=" in text

    with dovecot.imap("ana") as session:
        session.select("INBOX")
        assert session.uid("MOVE", "1:*", "Music")[0] == "OK"
    run_timer(dovecot, "ana")
    assert dovecot.store.records("ana", "status")[0]["messages"] == 1


def test_mail_is_filed_once_read_and_undo_brings_it_back_for_good(dovecot):
    enrol(dovecot, "bo")
    dovecot.store.run("bo", "set", "when", "read")
    dovecot.lmtp("bo", message("New gig"))
    earlier = datetime.now(timezone.utc) - timedelta(days=2)
    with dovecot.imap("bo") as session:
        session.append("INBOX", r"(\Seen)", earlier, message("Read gig", date=earlier))
        session.append("INBOX", r"(\Seen \Flagged)", earlier, message("Next gig", date=earlier))
    before = places(dovecot, "bo")
    assert {folder for folder, _ in before} == {"INBOX"}
    run_timer(dovecot, "bo")
    assert places(dovecot, "bo") == [("INBOX", "New gig"), ("INBOX", "Next gig"),
                                     ("Music", "Read gig")]
    dovecot.store.run("bo", "undo", "--filing")
    run_timer(dovecot, "bo")
    assert places(dovecot, "bo") == before
    assert dovecot.store.records("bo", "status")[0]["by_hand"] == 0
