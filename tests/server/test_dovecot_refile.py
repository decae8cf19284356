"""Moving mail, creating folders and appending through a real Dovecot."""

import pytest

from servers import Dovecot, Machine, Store
from servers.dovecot import by_version, message_id
from support import BUILD
from support.mail import message

FORMATS = ["maildir", "mdbox", "mbox"]

# The trash has a name that only the server can tell from an ordinary one.
SETTINGS = """
namespace inbox {
  inbox = yes
  separator = .
  mailbox "Old Stuff" {
    special_use = \\Trash
  }
}
""" + by_version("mail_location = %n:~/mail", "mail_driver = %{user}\nmail_path = ~/mail")


@pytest.fixture(scope="module")
def dovecot():
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        dovecot = Dovecot(machine, store, [*FORMATS, "sdbox"], settings=SETTINGS, setup=None)
        yield dovecot


def fill(dovecot, user, mails):
    dovecot.create(user, "Music", "Old Stuff")
    with dovecot.imap(user) as session:
        for mail in mails:
            assert session.append("INBOX", r"(\Flagged Blue)", None, mail)[0] == "OK"
        assert session.append('"Old Stuff"', None, None, message("Rubbish"))[0] == "OK"
    dovecot.store.users("add", user)


def places(dovecot, user):
    return {copy.headers("Subject")[0]: copy.folder for copy in dovecot.copies(user)}


def by_hand(dovecot, user):
    dovecot.store.users("import", user)
    return dovecot.store.records(user, "status")[0]["by_hand"]


def call(dovecot, user, *args, stdin=b""):
    """As the web page does it: as the service account, with no help from root."""
    store = dovecot.store
    dovecot.machine.run(BUILD / "tests/drivers/refile", store.config, store.path, user, *args,
                        stdin=stdin)


@pytest.mark.parametrize("user", FORMATS)
def test_sort_and_learn_move_mail_and_undo_moves_it_back(dovecot, user):
    store = dovecot.store
    other = message("Other")
    fill(dovecot, user, [message("First gig"), message("Second gig"), other])
    before = places(dovecot, user)
    store.run(user, "rule", "add", "Music", "gig")
    assert b"It would move 2 of the 3" in store.run(user, "sort")
    assert places(dovecot, user) == before

    store.run(user, "sort", "--move")
    assert by_hand(dovecot, user) == 0
    store.run(user, "learn", "--move", "--create", "Büro", message_id(other))
    dovecot.folders[user].add("Büro")
    assert places(dovecot, user) == before | {"First gig": "Music", "Second gig": "Music",
                                              "Other": "Büro"}
    assert {b"\\Flagged", b"Blue"} == set(dovecot.copies(user, other)[0].flags) - {b"\\Recent"}

    store.run(user, "undo")
    store.run(user, "undo")
    dovecot.folders[user].remove("Büro")
    assert places(dovecot, user) == before
    assert by_hand(dovecot, user) == 0


def test_the_service_account_acts_too_and_the_servers_trash_is_known(dovecot):
    user = "sdbox"
    mail = message("Minutes")
    fill(dovecot, user, [mail])
    assert dovecot.store.run(user, "folders").split() == [b"INBOX", b"Music"]
    dovecot.store.run(user, "rule", "add", "Old Stuff", "word", status=64)
    dovecot.store.run(user, "rule", "add", "--create", "v1.0", "word", status=64)

    call(dovecot, user, "organise", "Club/Board", "minutes", message_id(mail))
    call(dovecot, user, "append", stdin=message("Notice"))
    dovecot.folders[user].add("Club/Board")
    assert places(dovecot, user) == {"Minutes": "Club/Board", "Notice": "INBOX",
                                     "Rubbish": "Old Stuff"}
    dovecot.store.run(user, "undo")
    assert places(dovecot, user)["Notice"] == "Old Stuff"
