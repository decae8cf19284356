"""A postmaster is asked where a message went, a second after Postfix and Dovecot delivered it."""

from types import SimpleNamespace

import pytest

from servers import Dovecot, Machine, Milter, Postfix, Store, about
from servers.dovecot import message_id
from servers.whyfolder import POSTFIX_SOCKET
from support.mail import message

ANA = "ana@example.org"


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        dovecot = Dovecot(machine, store, [ANA])
        dovecot.create(ANA, "Space", "Art", "Junk", "Trash", "Sent")
        store.enrol(ANA, {"rockets": "Space", "sketches": "Art"}, filing="on")
        store.users("import", ANA)
        postfix = Postfix(machine, {ANA: dovecot}, split=False,
                          main="smtpd_milters = unix:whyfolder/milter.sock\n")
        Milter(machine, store, POSTFIX_SOCKET)
        yield SimpleNamespace(store=store, dovecot=dovecot, postfix=postfix)


def move(site, mail, source, target):
    with site.dovecot.imap(ANA) as session:
        session.select(source)
        (number,) = session.search(None, "HEADER", "Message-ID", message_id(mail))[1][0].split()
        assert session.xatom("MOVE", number.decode(), target)[0] == "OK"


def explain(site, mail):
    return site.store.run(ANA, "explain", message_id(mail)).decode()


def test_explain_follows_a_message_from_its_delivery_to_the_trash(site):
    mail = about("rockets")
    site.postfix.send(mail, [ANA])
    assert "was filed in Space. Now it lies in Space." in explain(site, mail)
    move(site, mail, "Space", "Art")
    assert "was filed in Space. Now it lies in Art." in explain(site, mail)
    move(site, mail, "Art", "Trash")
    said = explain(site, mail)
    assert "Now it lies in Trash." in said and "no longer" not in said
    (explained,) = site.store.records(ANA, "explain", message_id(mail))
    assert [explained["whereabouts"][key] for key in ("lies_in", "presence")] == ["Trash", "trash"]


def test_search_gives_the_place_and_the_reason_that_delivery_gave(site):
    mail = message("Lunch at the zeppelin?", "Noon suits me.", sender="eve@example.com")
    site.postfix.send(mail, [ANA])
    (copy,) = site.dovecot.copies(ANA, mail)
    (found,) = site.store.records(ANA, "recent", "--search", "zeppelin")
    assert (found["act"], found["lies_in"]) == ("left", "INBOX")
    assert [found["reason"]] == copy.headers("X-Whyfolder-Reason")


def test_mail_that_went_straight_to_junk_is_found_there(site):
    mail = message("Your harpsichord is ready", sender="shop@example.com")
    with site.dovecot.imap(ANA) as session:
        assert session.append("Junk", None, None, mail)[0] == "OK"
    (found,) = site.store.records(ANA, "recent", "--search", "harpsichord")
    assert (found["lies_in"], found["presence"]) == ("Junk", "junk")
    assert "It lies in Junk" in explain(site, mail)
    site.store.run(ANA, "explain", "<never@sent.example>", status=66)


def places(site, word):
    return [(found["lies_in"], found["presence"])
            for found in site.store.records(ANA, "recent", "--search", word)]


def test_known_mail_that_went_to_junk_is_listed_once(site):
    mail = message("Your theremin is ready", sender="shop@example.com")
    site.postfix.send(mail, [ANA])
    assert places(site, "theremin") == [("INBOX", "folder")]
    move(site, mail, "INBOX", "Junk")
    assert places(site, "theremin") == [("Junk", "junk")]


def test_mail_that_was_dragged_into_sent_is_found_but_no_reply_is(site):
    mail = message("The ocarina", sender="eve@example.com")
    site.postfix.send(mail, [ANA])
    move(site, mail, "INBOX", "Sent")
    with site.dovecot.imap(ANA) as session:
        assert session.append("Sent", None, None, message("Re: The ocarina", sender=ANA))[0] == "OK"
    assert places(site, "ocarina") == [("Sent", "folder")]


def test_mail_that_is_marked_as_deleted_is_found(site):
    mail = message("The sousaphone", sender="eve@example.com")
    site.postfix.send(mail, [ANA])
    with site.dovecot.imap(ANA) as session:
        session.select("INBOX")
        assert session.store("*", "+FLAGS", r"\Deleted")[0] == "OK"
    assert "It lies in the inbox, marked as deleted" in explain(site, mail)


def test_a_restored_store_answers_without_an_import(site):
    old, new = about("sketches"), about("sketches", subject="Glockenspiel")
    site.postfix.send(old, [ANA])
    site.store.users("import")
    site.store.users("backup", site.store.home / "backup")
    site.store.users("restore", site.store.home / "backup")
    site.postfix.send(new, [ANA])
    assert places(site, "glockenspiel") == [("Art", "folder")]
    for mail in (old, new):
        said = " ".join(explain(site, mail).split())
        assert "Now it lies in Art." in said and "no such folder" not in said
