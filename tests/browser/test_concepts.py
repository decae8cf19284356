"""Teaching pictures in a real browser, and what then becomes of mail."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from selenium.webdriver import ActionChains, Keys

from servers import Machine, Milter, Postfix, Web
from support.pictures import carrying, chart, disc, landscape, mosaic, receipt, save

ANA, BO = "ana@example.org", "bo@example.org"
OTHERS = [mosaic, mosaic, receipt, landscape, disc]
ROUNDS_MAX = 8

# The names of a panel's pictures that the user has not marked yet.
UNMARKED = """
return [...document.querySelectorAll(".panel")[arguments[0]].querySelectorAll(".picture")]
    .filter((picture) => !picture.querySelector(".tag")).map((one) => one.querySelector("img").alt);
"""


@pytest.fixture(scope="module")
def site():
    with Machine() as machine, pytest.MonkeyPatch.context() as patch:
        web = Web(machine, [ANA, BO])
        patch.setenv("WHYFOLDER_HELPERS", str(Path(web.store.program).parent))
        postfix = Postfix(machine, {ANA: web.dovecot}, split=False,
                          main="smtpd_milters = unix:whyfolder/milter.sock\n")
        Milter(machine, web.store)
        yield SimpleNamespace(web=web, store=web.store, dovecot=web.dovecot, postfix=postfix)


@pytest.fixture
def screen():
    return {"width": 360, "height": 740}


def tap(browser, selector):
    """Scrolls as a person would, so that the buttons at the foot of the screen hide nothing."""
    element = browser.find(selector)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()


def mark(browser, side, names):
    for name in names:
        tap(browser, f"img[alt='{name}']")
    browser.leave(lambda: tap(browser, f"[value=mark-{side}]"))
    browser.leave(lambda: tap(browser, "#confirm"))


def mark_misplaced(browser):
    """Marks a few of the pictures that are on the wrong side. False if none are."""
    matching, others = (browser.execute_script(UNMARKED, panel) for panel in (0, 1))
    strays = [name for name in matching if not name.startswith("chart")]
    missed = [name for name in others if name.startswith("chart")]
    if strays or missed:
        mark(browser, "no" if strays else "yes", (strays or missed)[:4])
    return bool(strays or missed)


def test_marking_only_misplaced_pictures_gets_unseen_ones_filed(site, phone):
    site.dovecot.create(ANA, "Charts")
    for number in range(150):
        draw = chart if number % 6 == 0 else OTHERS[number % 5]
        site.dovecot.lmtp(ANA, carrying(draw(number), name=f"{draw.__name__}-{number}.png"))
    site.store.users("add", ANA)
    site.store.run(ANA, "filing", "on")

    # This site's mail is read through doveadm.
    phone.sign_in(site.web, ANA)
    phone.get(site.web.url + "concepts")
    phone.leave(lambda: tap(phone, "[value=collect]"))
    phone.shows("from 150 messages")
    phone.leave(lambda: phone.find("#name").send_keys("chart\n"))
    assert phone.find(".picture img").size["width"] >= 96
    assert phone.execute_script("return document.documentElement.scrollWidth") <= 360

    shown = phone.execute_script(UNMARKED, 1)
    mark(phone, "yes", [name for name in shown if name.startswith("chart")][:3])
    phone.shows("It matches no mail until it has a “no” example")
    shown = phone.execute_script(UNMARKED, 1)
    mark(phone, "no", [name for name in shown if not name.startswith("chart")][:3])
    assert not all(mark_misplaced(phone) for _ in range(ROUNDS_MAX))
    phone.shows("Of 10 new pictures of this kind, expect about")
    phone.leave(lambda: phone.find("#concept-folder").send_keys("Charts\n"))
    phone.leave(lambda: tap(phone, "#confirm"))

    def filed(draws):
        letters = [carrying(draw(1000 + number)) for number, draw in enumerate(draws)]
        for letter in letters:
            site.postfix.send(letter, [ANA])
        return [site.dovecot.copies(ANA, letter)[0].folder for letter in letters].count("Charts")

    assert filed([chart] * 12) >= 9
    assert filed(OTHERS * 4) <= 1


def test_pictures_are_chosen_and_enlarged_by_keys_and_cancel_keeps_them(site, browser):
    for draw in (receipt, landscape, disc):
        save(site.store.home / "pictures", draw, range(4))
    site.web.concept(BO, "pool", "add", site.store.home / "pictures")
    browser.sign_in(site.web, BO)
    browser.get(site.web.url + "concept?name=receipt")
    browser.shows("Keys: the arrows move")
    assert len(browser.find_elements("css selector", ".sheet [tabindex='0']")) == 1
    assert not browser.find_elements("css selector", ".sheet :is(a, input):not([tabindex])")

    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()

    browser.execute_script("arguments[0].previousElementSibling.focus()",
                           browser.find("img[alt='receipt-0.png']"))
    press(Keys.ENTER)
    enlarged = browser.find("#enlarged[open] img")
    assert enlarged.size["width"] > 400
    browser.until(lambda: enlarged.get_property("naturalWidth") == 256)
    browser.press("#enlarged a")
    assert [name[:7] for name in browser.execute_script(UNMARKED, 0)[:4]] == ["receipt"] * 4

    browser.execute_script("arguments[0].focus()", browser.find("[name=picture]"))
    press(Keys.SPACE, Keys.RIGHT, Keys.SPACE)
    browser.leave(lambda: press("y"))
    assert len(browser.find_elements("css selector", "#selection img")) == 2
    browser.leave(lambda: press(Keys.ESCAPE))
    browser.shows("2 selected")
    browser.press("[value=mark-yes]")
    browser.press("#confirm")
    browser.shows("0 selected")
    assert site.store.records(BO, "concept", "list")[0]["yes"] == 2
