"""Teaching in a real browser. Each result is checked on the command line."""

import pytest
from selenium.webdriver import ActionChains, Keys

from servers.dovecot import imap_name, password_of
from servers.smtp import with_crlf
from support.mail import message
from support.topics import TOPICS, about

ANA, BO = "ana@example.org", "bo@example.org"
LETTER = message("Zucchini <b>glut</b>", "Zucchini all over the greenhouse. Bring compost.",
                 "gil@example.net")


@pytest.fixture(scope="module")
def taught(web):
    for topic in TOPICS:
        web.store.teach(BO, topic, [about(topic, seed) for seed in range(20)])
    web.store.teach(BO, "Garden", [LETTER])
    return lambda *args, **options: web.store.records(BO, *args, **options)


@pytest.fixture
def letter(web, taught, browser):
    """The browser, signed in and at the message."""
    browser.sign_in(web, BO)
    browser.get(web.url + "recent")
    browser.leave(lambda: browser.find("[name=q]").send_keys("zucchini\n"))
    browser.until(lambda: not browser.find_elements("css selector", ".working"))
    browser.press(".mails a")
    assert browser.find("h1").text == "Zucchini <b>glut</b>"
    return browser


def test_a_new_user_is_guided_and_their_mail_is_learned(web, browser):
    web.dovecot.create(ANA, "Garden")
    with web.dovecot.imap(ANA) as session:
        session.append(imap_name("Garden"), None, None, with_crlf(message("First shoots")))
    browser.sign_in(web, ANA)
    browser.shows("It has not learned anything yet")
    browser.find("[value=enrol]").click()
    browser.shows("Nothing is waiting")
    assert web.store.records(ANA, "status")[0]["examples"] == 1


def test_a_correction_is_made_and_undone(letter, taught):
    letter.press("#learn [value=Travel]")
    assert "Learned for Travel" in letter.find(".notice").text
    assert "was not moved: it was not found" in letter.find(".notice").text
    assert taught("classify", stdin=LETTER)[0]["folder"] == "Travel"
    letter.press(".notice [value=undo]")
    assert taught("classify", stdin=LETTER)[0]["folder"] == "Garden"


def test_a_clicked_word_becomes_a_keyword(letter, taught):
    letter.drag("Bring", 0.5, 0.5)
    letter.press("#picker [value=keyword-add]")
    (trial,) = taught("keyword", "add", "Garden", "Bring", "--dry-run")
    assert letter.find("#filed").text == str(trial["after"]["filed"])
    letter.press("#confirm")
    assert ("Garden", "bring", "normal") in [
        (found["folder"], found["term"].lower(), found["emphasis"])
        for found in taught("keyword", "list")]


def test_a_selected_phrase_can_be_ignored(letter, taught):
    letter.drag("all over", 0.02, 1)
    letter.press("#picker [value=keyword-ignore]")
    letter.press("#confirm")
    assert [found["term"].strip('"') for found in taught("keyword", "list")
            if found["emphasis"] == "ignored"] == ["all over"]


def test_the_keyboard_reaches_a_word_and_can_cancel(letter, taught):
    before = taught("history")
    letter.find(".text mark").send_keys(Keys.ENTER)
    letter.leave(lambda: letter.switch_to.active_element.send_keys(Keys.TAB, Keys.ENTER))
    letter.shows("counts against Garden")
    letter.leave(ActionChains(letter).send_keys(Keys.ESCAPE).perform)
    letter.shows("Always file mail like this")
    assert taught("history") == before


def test_a_preview_is_still_there_after_signing_in_again(letter, taught):
    letter.drag("Bring", 0.5, 0.5)
    letter.press("#picker [value=keyword-against]")
    letter.delete_cookie("whyfolder")
    letter.press("#confirm")
    letter.find("#user").send_keys(BO)
    letter.leave(lambda: letter.find("#password").send_keys(password_of(BO) + "\n"))
    text = letter.find("main").text
    assert "counts against Garden" in text and "has not been made yet" in text


def test_a_rule_is_drafted_from_the_message(letter, taught):
    letter.find("#rule summary").click()
    letter.press("#add-rule")
    letter.press("#confirm")
    assert ("Garden", ["from:gil@example.net + not:is:urgent"]) in [
        (rule["folder"], rule["terms"]) for rule in taught("rule", "list")]


def test_a_suggested_rule_is_adopted_and_a_telling_word_weakened(web, browser, taught):
    browser.sign_in(web, BO)
    browser.get(web.url + "folder?name=Music")
    suggested = taught("rule", "suggest", "Music")[0]
    browser.press("#suggested [value=rule-add]")
    browser.press("#confirm")
    assert taught("rule", "list")[-1]["terms"] == suggested["terms"]
    word = taught("keyword", "suggest", "Music")[0]["term"]
    browser.press("#telling [value=keyword-weaker]")
    browser.press("#confirm")
    assert [(found["term"], found["emphasis"]) for found in taught("keyword", "list", "Music")
            if found["folder"]] == [(word, "weaker")]


def test_no_page_is_wider_than_a_phone(web, letter):
    pages = [letter.current_url] + [web.url + link for link in (
        "", "recent", "folders?whole=1", "folder?name=Garden&whole=1", "trend", "history")]
    letter.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                           {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False})
    try:
        for page in pages:
            letter.get(page)
            assert letter.execute_script("return document.documentElement.scrollWidth") <= 360, page
    finally:
        letter.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
