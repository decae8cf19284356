"""Signing in to whyfolder web against a real Dovecot, and keeping its users apart."""

from urllib.parse import urlencode

import pytest

from servers import Machine, Web
from servers.dovecot import password_of
from support import WITH_CONCEPTS
from support.mail import message
from support.pictures import receipt, save
from support.web import Client

ANA, BO, CY, DEE = USERS = [f"{name}@example.org" for name in "ana bo cy dee".split()]


@pytest.fixture(scope="module")
def web():
    with Machine() as machine:
        web = Web(machine, USERS)
        web.store.teach(ANA, "Secrets", [message("For Ana alone", "Quince.")])
        web.store.teach(BO, "Boats", [message("Sails", "Rope.")])
        yield web


def client_at(web, address):
    client = Client(web.url)
    client.headers["X-Real-IP"] = address
    return client


def signed_in(web, user):
    client = Client(web.url)
    client.sign_in(user, password_of(user))
    return client


def test_only_the_right_password_signs_in(web):
    client = Client(web.url)
    assert client.get("history", 403).all("input", type="password")
    page = client.sign_in(BO, password_of(ANA), 403)
    assert "password is wrong" in page.text and page.all("input", name="user", value=BO)
    assert password_of(ANA).encode() not in page.body
    client.sign_in(BO, "", 422)
    client.get("history", 403)
    client.sign_in(" Bo@Example.org ", password_of(BO))
    assert "Sails" in client.get("recent").text


def test_the_password_must_be_that_of_the_mailbox_that_is_opened(web):
    """This Dovecot would let ana+x in by that password."""
    Client(web.url).sign_in("ana+x@example.org", password_of("ana+x@example.org"), 403)


def test_the_sign_in_form_cannot_be_posted_from_elsewhere(web):
    client = Client(web.url)
    client.post("sign-in", 403, token="0" * 32, user=BO, password=password_of(BO))
    assert "whyfolder" not in client.cookies


def test_guessing_at_one_mailbox_is_slowed_from_any_address(web):
    for number in range(12):
        client = client_at(web, f"192.0.2.{number}")
        client.get("sign-in")
        page = client.request("POST", "sign-in", urlencode(
            {"token": client.token, "user": DEE, "password": "guess"}))
        if page.status != 403:
            break
    assert number >= 3 and page.status == 429 and "Too many tries" in page.text
    signed_in(web, BO)


def test_one_user_cannot_reach_anothers_mail_or_history(web):
    ana, bo = signed_in(web, ANA), signed_in(web, BO)
    link = ana.find("Quince")
    assert "For Ana alone" in ana.get("history").text
    bo.get(link, 404)
    bo.get(f"{link}&user={ANA}&mailbox={ANA}", 404)
    bo.post(link, 404, do="learn", folder="Boats")
    bo.get("folder", 404, name="Secrets")
    for page in ("", "recent", "history", "folders", "trend"):
        text = bo.get(page, user=ANA).text
        assert "For Ana alone" not in text and "Secrets" not in text
    bo.post("history", 403, token=ana.token, do="undo", number=1)
    assert len(web.store.records(ANA, "history")) == 1


def test_a_place_once_imported_is_not_read_again_since_it_may_have_changed_hands(web):
    place = web.store.home / "handed-on"
    place.write_bytes(b"From x\n" + message("While it was Cy's"))
    web.store.machine.run(*web.command, "--user", CY, "import", place)
    place.write_bytes(b"From x\n" + message("For the next owner"))
    cy = signed_in(web, CY)
    cy.settle()
    assert "For the next owner" not in cy.get("recent").text


if WITH_CONCEPTS:
    def test_one_user_cannot_reach_anothers_thumbnails(web):
        web.concept(CY, "pool", "add", *save(web.store.home / "pictures", receipt, [1]))
        cy, bo = signed_in(web, CY), signed_in(web, BO)
        link = cy.get("concept", name="receipt").all("img", alt="receipt-1.png")[0]["src"]
        cy.get(link)
        bo.get(link, 404)
        Client(web.url).get(link, 403)
        bo.post("concept?name=receipt", 422, do="mark-yes", picture=link.split("=")[1])


def test_a_mail_server_that_is_down_lets_nobody_in():
    with Machine() as machine:
        web = Web(machine, [BO])
        web.dovecot.daemon.stop()
        assert "cannot check your password" in Client(web.url).sign_in(
            BO, password_of(BO), 503).text
