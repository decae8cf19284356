"""A new user on a phone, through a real Dovecot: proposed folders, habits, and signing in again."""

from collections import Counter

import pytest

from servers import Machine, Web
from servers.dovecot import password_of
from support.mail import message
from support.newcomer import SHOP, fill_inbox, receipt

ANA, BO = "ana@example.org", "bo@example.org"


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        yield Web(machine, [ANA, BO])


def fits(browser):
    return browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")


def places(site):
    return Counter(copy.folder for copy in site.dovecot.copies(ANA))


def test_a_newcomer_renames_a_group_drops_a_sender_accepts_and_undoes(site, phone):
    with site.dovecot.imap(ANA) as session:
        fill_inbox(lambda mail: session.append("INBOX", None, None, mail))
    phone.sign_in(site, ANA)
    phone.press("[value=enrol]")
    phone.shows("Folders for your inbox")
    assert fits(phone)

    card = ".proposal[aria-label=Receipts] "
    phone.find(card + "summary").click()
    phone.find(card + "[name='take:no-reply@strom.example']").click()
    assert phone.find(card + "[data-count]").text == "6"
    phone.find(card + "[name=folder]").clear()
    phone.find(card + "[name=folder]").send_keys("Trash")
    phone.press(card + ".primary")
    phone.shows("never sorted into Trash")
    phone.find(card + "[name=folder]").clear()
    phone.find(card + "[name=folder]").send_keys("Einkäufe")
    phone.press(card + ".primary")
    phone.shows("Moved 6 messages")
    site.dovecot.folders[ANA].add("Einkäufe")
    assert places(site) == {"INBOX": 49, "Einkäufe": 6}
    assert [rule["terms"][0] for rule in site.store.records(ANA, "rule", "list")] == [
        f"from:{SHOP}"]

    site.dovecot.lmtp(ANA, receipt())
    assert places(site)["Einkäufe"] == 7
    phone.get(site.url + "history")
    phone.shows("Undoing this moves 6 messages back")
    assert phone.find(".history p").size["width"] > 150
    phone.press("[value=undo]")
    assert site.store.records(ANA, "rule", "list") == []
    assert places(site) == {"INBOX": 55, "Einkäufe": 1}

    phone.get(site.url + "start")
    phone.press(".proposal[aria-label=Lists] [value=group-decline]")
    phone.shows("The mail from the list choir stays in the inbox.")
    assert "aria-label=\"Lists\"" not in phone.page_source


def test_a_habit_is_lifted_even_if_the_session_has_ended_in_between(site, phone):
    for _ in range(3):
        site.store.teach(BO, "Bees", [message(list_id="<bees.example.org>")])
    phone.sign_in(site, BO)
    phone.get(site.url + "folders")
    phone.press("a[href=habits]")
    phone.shows("Mail from the list bees.example.org goes to Bees")
    assert fits(phone)

    phone.delete_cookie("whyfolder")
    phone.press("#habits button")
    phone.shows("your change was not made")
    phone.find("#user").send_keys(BO)
    phone.leave(lambda: phone.find("#password").send_keys(password_of(BO) + "\n"))
    phone.shows("Your last change was not made")
    phone.press("#habits button")
    phone.shows("is now judged by what it says")
    assert site.store.records(BO, "habit", "list") == []
