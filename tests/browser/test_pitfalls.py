"""What people really do in a browser: double clicks, Back, a second tab, a sloppy selection."""

import re
import time

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from support.account import Account
from support.mail import message
from support.topics import about, fill
from support.web import serving

# A browser rounds the time of a touch up to the moment at which its page began to load. Touches
# that are dated this far ahead keep their distance, however long a page takes.
AHEAD_SECONDS = 600

POST = message("Forms", "The tomato seedling report and my W-2 are in the greenhouse, as promised."
               "\nThe P/L, my 401(k) and C++ cost $1,250.00 (or so), buy/sell.",
               "gil@example.net", list_id="<plots.example.net>")

# The words that a line breaks within, unless the page is wider than the screen.
BROKEN_WORDS = r"""
const broken = [], range = new Range();
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode())
    for (const word of walker.currentNode.data.matchAll(/\p{L}+/gu)) {
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1)
            broken.push(word[0]);
    }
return document.documentElement.scrollWidth > innerWidth ? "too wide" : broken"""


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    account = Account(tmp_path_factory.mktemp("pitfalls"))
    fill(account)
    account.deliver("Music", about("Garden", 98, subject="Astray"))
    for seed in range(3):
        account.deliver("Music", about("Garden", 98, subject=f"Likewise {seed}"))
    account.deliver("INBOX", POST, flags=None)
    account.folder("A folder with a rather long name")
    account.run("import", account.maildir)
    with serving(account.command("web")) as client:
        account.client = client
        yield account


@pytest.fixture
def visit(account, phone):
    """Opens a page. All that the test changes is undone afterwards."""
    def get(link):
        phone.get(account.client.url + link)
        phone.until(lambda: not phone.texts(".working, .pending"))
        return phone

    phone.get(account.client.url + account.client.entrance)
    yield get
    for _ in account.records("history"):
        account.run("undo")


@pytest.fixture
def post(account, visit):
    return visit(account.client.find("promised"))


def terms(account):
    return [rule["terms"][0] for rule in account.records("rule", "list")]


def top_of(browser, selector):
    return browser.execute_script("return arguments[0].getBoundingClientRect().top",
                                  browser.find(selector))


def picked(browser):
    return browser.find("#picker:popover-open [name=words]").get_property("value")


def test_a_misfiled_row_opens_to_the_verdict_that_it_shows(visit):
    browser = visit("recent?show=misfiled")
    listed = browser.texts(".mails li")[-1]
    assert "Astray" in listed and "Astray" in visit("recent?q=astray").texts(".mails li")[0]
    assert browser.texts(".mails li") == [listed]
    browser.press(".mails a")
    percent = re.search(r"\d+% sure", listed)[0]
    assert browser.find(".verdict").text == f"Would have gone to Garden ({percent})."
    assert browser.find(".reason").text in listed
    assert "more for Garden than for Music" in browser.find(".why").text


def test_a_form_that_is_sent_twice_makes_one_change_and_back_is_harmless(account, visit):
    for term in ("tomato", "mulch"):
        account.run("rule", "add", "Garden", term)
    browser = visit("folders")
    browser.leave(lambda: browser.tap("[value=rule-remove]"))
    # The browser drops the answer to the first half of a double click.
    browser.execute_async_script("""const form = document.querySelector("#confirm").form;
        fetch(location.href, {method: "POST", body: new URLSearchParams(new FormData(form))})
            .then(arguments[0])""")
    browser.press("#confirm")
    browser.shows("Done. No rule sends mail to Garden")
    for _ in range(2):
        browser.back()
        browser.shows("Filing is off")
    assert terms(account) == ["mulch"]


def test_a_double_tap_does_not_sort_the_next_row_too(account, visit):
    path = account.deliver("INBOX", about("Garden", 97, subject="Twice"), flags=None)
    account.run("import", account.maildir)
    browser = visit("")
    ActionChains(browser, duration=0).double_click(browser.find("#waiting .best button")).perform()
    browser.shows("Moved to Garden")
    assert browser.texts("#waiting strong") == ["Forms"] and not path.exists()
    assert len(account.records("history")) == 1


def test_a_double_tap_undoes_one_change_and_a_later_tap_the_next(account, visit):
    for term in ("tomato", "mulch", "trellis"):
        account.run("rule", "add", "Garden", term)
    browser = visit("history")
    start = time.time() + AHEAD_SECONDS
    browser.leave(lambda: browser.touch(".history [value=undo]", start))
    browser.execute_script("addEventListener('submit', () => (window.sent = true))")
    browser.touch(".history [value=undo]", start + 0.2, wait=True)
    assert not browser.execute_script("return window.sent") and len(terms(account)) == 2
    browser.leave(lambda: browser.touch(".history [value=undo]", start + 0.5))
    assert terms(account) == ["tomato"]


def test_a_page_left_open_does_not_act_on_another_change_or_rule(account, visit):
    account.run("rule", "add", "Garden", "tomato")
    for page, button in (("history", "[value=undo]"), ("folders", "#confirm")):
        browser = visit(page)
        if page == "folders":
            browser.leave(lambda: browser.tap("[value=rule-remove]"))
        account.run("undo")
        account.run("rule", "add", "Garden", page)
        browser.press(button)
        assert browser.find(".notice.bad").text and terms(account) == [page]


def test_a_typed_folder_is_found_or_else_created_only_on_purpose(account, visit):
    browser = visit("")
    browser.find("#waiting [data-key=o]").click()
    field = browser.find("#other input[name=folder]")
    field.send_keys("Gardn\n")
    assert browser.texts("#other button") == ["Create folder"] and not account.records("history")
    field.send_keys(Keys.BACKSPACE * 5, "the  inbox\n")
    browser.shows("Left in the inbox")
    assert not [path for path in account.maildir.glob(".*") if "inbox" in path.name.lower()]


def test_the_first_visit_does_not_say_that_nothing_was_learned(mailbox, browser):
    fill(mailbox, 1)
    mailbox.run("import", mailbox.maildir)
    with serving(mailbox.command("web")) as client:
        browser.get(client.url + client.entrance)
        browser.get(client.url + "recent")
        browser.shows("learned from 3 messages")
        fill(mailbox, 1)
        mailbox.run("import", mailbox.maildir)
        browser.until(lambda: browser.execute_script(
            "dispatchEvent(new Event('visibilitychange'))") or len(browser.texts(".mails li")) == 6)
        assert "learned from 6 messages" in browser.find("main").text
        browser.get("about:blank")


def test_show_more_and_a_switch_keep_the_place(visit):
    for page, control, done in (("recent", "#more", lambda: len(browser.texts(".mails li")) == 80),
                                ("folders", "[aria-label='File into Travel']",
                                 lambda: browser.texts(".notice"))):
        browser = visit(page)
        browser.execute_script("arguments[0].scrollIntoView({block: 'center'})",
                               browser.find(control))
        place = browser.execute_script("return scrollY")
        browser.find(control).click()
        browser.until(done)
        browser.until(lambda: browser.execute_script("return scrollY") == place > 0)


def test_cancel_keeps_what_was_typed_and_undo_outlasts_a_tab(post):
    post.tap("#rule summary")
    Select(post.find("#rule-folder")).select_by_value("Travel")
    post.find("#rule-terms").send_keys("\nreport")
    post.leave(lambda: post.tap("#add-rule"))
    post.press("#cancel")
    assert post.find("#rule-terms").get_property("value").endswith("\nreport")
    post.leave(lambda: post.tap("#add-rule"))
    post.press("#confirm")
    post.leave(lambda: post.tap(".tabs a:nth-child(2)"))
    assert post.find(".notice [value=undo]").is_displayed()


def test_back_from_a_preview_keeps_what_was_typed(post):
    post.tap("#rule summary")
    Select(post.find("#rule-folder")).select_by_value("Travel")
    post.find("#rule-terms").send_keys("\nreport")
    post.leave(lambda: post.tap("#add-rule"))
    post.back()
    post.until(lambda: "typed=" in post.current_url and post.find("#rule-terms").is_displayed())
    assert post.find("#rule-terms").get_property("value").endswith("\nreport")


def test_a_notice_outlasts_another_tabs_page_but_not_being_closed(post):
    post.drag("tomato", 0.5, 0.5)
    post.press("#picker [value=keyword-ignore]")
    post.press("#confirm")
    # To the server, this is a page that another tab loads.
    post.execute_async_script("fetch('history').then(() => arguments[0]())")
    post.leave(lambda: post.tap(".tabs a:nth-child(2)"))
    assert post.texts(".notice [value=undo]")
    post.find(".dismiss").click()
    post.leave(lambda: post.tap(".tabs a:nth-child(1)"))
    assert not post.texts(".notice")


def test_a_switch_stays_in_place_below_the_rules(account, visit):
    for term in ("tomato", "mulch", "trellis"):
        account.run("rule", "add", "Garden", term)
    browser = visit("folders")
    switch = "[aria-label='File into Garden']"
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", browser.find(switch))
    top = top_of(browser, f"tr:has({switch})")
    browser.press(switch)
    assert top_of(browser, f"tr:has({switch})") == pytest.approx(top, abs=2)
    browser.until(lambda: not browser.texts(".pending"))
    assert top_of(browser, f"tr:has({switch})") == pytest.approx(top, abs=2)


@pytest.mark.parametrize("page, rows", [("recent", ".mails a"), ("?all=1", "#waiting .what")])
def test_to_the_list_leads_back_to_the_row_after_show_more(mailbox, phone, page, rows):
    for number in range(45):
        mailbox.deliver("INBOX", message(f"Letter {number}", sender=f"pal{number}@example.net"))
    mailbox.run("import", mailbox.maildir)
    with serving(mailbox.command("web")) as client:
        phone.get(client.url + client.entrance)
        phone.get(client.url + page)
        phone.until(lambda: not phone.texts(".working"))
        phone.tap("#more")
        phone.until(lambda: len(phone.texts(rows)) == 45)
        row = "li:nth-child(42) " + rows.split()[1]
        phone.execute_script("arguments[0].scrollIntoView({block: 'center'})", phone.find(row))
        top = top_of(phone, row)
        phone.press(row)
        phone.press("#list")
        assert len(phone.texts(rows)) == 45 and top_of(phone, row) == pytest.approx(top, abs=2)
        phone.get("about:blank")


def test_the_sign_of_an_import_covers_no_link(account, browser):
    browser.get(account.client.url + account.client.entrance)
    assert browser.execute_script("""
        document.getElementById("live").insertAdjacentHTML(
            "afterbegin", "<p class='working quiet small'>Reading your mail…</p>");
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        return box("#live > .working").top >= box(".bar nav").bottom""")


@pytest.mark.parametrize("phrase, start, end, words", [
    ("W-2", 0.15, 0.15, "W-2"),
    ("seedling report", 0.3, 0.8, "seedling report"),
    ("The tomato", 0.9, -0.15, "The tomato"),
    ("P/L", 0.1, 0.1, "P/L"),
    ("C++", 0.02, 0.98, "C++"),
    ("401(k)", 0.02, 0.98, "401(k)"),
    ("$1,250.00", 0.6, 0.6, "$1,250.00"),
    ("or so", 0.02, 0.98, "or so"),
    ("buy/sell", 0.2, 0.2, "buy"),
])
def test_the_picker_takes_whole_words(post, phrase, start, end, words):
    post.drag(phrase, start, end)
    assert picked(post) == words


def test_the_picker_takes_the_sender_and_does_not_propose_the_guess(account, post):
    post.find("#sender").click()
    folder = Select(post.find("#picker select"))
    assert folder.first_selected_option.text == "Choose a folder"
    folder.select_by_value("Travel")
    post.press("#picker [value=keyword-add]")
    post.press("#confirm")
    assert [found["term"] for found in account.records("keyword", "list")] == [
        "from:gil@example.net"]


def test_a_lists_message_offers_a_rule_by_sender(account, post):
    post.tap("#rule summary")
    assert post.texts("[name=draft]") == ["All from the list plots.example.net",
                                          "All from gil@example.net"]
    Select(post.find("#rule-folder")).select_by_value("Travel")
    post.leave(lambda: post.tap("[name=draft][value^=from]"))
    post.press("#confirm")
    assert terms(account) == ["from:gil@example.net + not:is:urgent"]


def test_the_marked_words_are_one_tab_stop(post):
    marks = post.texts(".pickable mark")
    assert len(marks) > 2 and len(post.texts("mark[tabindex='0']")) == 1
    post.find("mark[tabindex='0']").send_keys(Keys.RIGHT)
    post.switch_to.active_element.send_keys(Keys.ENTER)
    assert picked(post) == marks[1]


def test_why_not_says_how_far_behind_and_keeps_one_scale(account, visit):
    browser = visit(account.client.find("promised") + "&instead=Music")
    ahead, behind = map(int, re.findall(r"(\d+)%", browser.find(".balance").text))
    assert ahead > behind and ahead + behind == 100
    for side, whole in (("chosen", ahead), ("other", behind)):
        assert all(int(text[:-1]) <= whole for text in browser.texts(f".side.{side} .figure"))


def test_a_rule_that_does_not_fit_says_what_fails_and_comes_alone(account, visit):
    browser = visit(account.client.find("promised") + "&style=rules&instead=Travel")
    (rule,) = browser.texts(".side.other li")
    assert "does not fit It applies only if" in rule


def test_a_preview_tells_unfiled_mail_from_misfiled(account, visit):
    (trial,) = account.records("rule", "add", "INBOX", "violin", "--dry-run")
    browser = visit("folder?name=INBOX")
    browser.tap("details summary")
    browser.find("#rule-terms").send_keys("violin")
    browser.leave(lambda: browser.tap("details [value=rule-add]"))
    text = browser.find("#preview").text
    assert f"{trial['broken']} would stay in the inbox for you to sort" in text
    assert "broke" not in text and browser.find("#filed").text == str(trial["after"]["filed"])


def test_no_label_breaks_within_a_word(account, visit):
    for page in ("", "recent", "folders", "folder?name=Garden", "trend",
                 account.client.find("promised")):
        assert visit(page).execute_script(BROKEN_WORDS) == []


@pytest.mark.parametrize("screen", [{"width": 360, "height": 740}])
def test_long_names_of_folders_break_between_their_words(mailbox, phone):
    names = ("pan_energy_swap_contracts_2nd", "industrials/texas_general_land_office")
    for seed in range(12):
        for name, topic in zip(names, ("Garden", "Music")):
            mailbox.deliver(name, about(topic, seed))
    mailbox.deliver(names[0], about("Music", 99))
    mailbox.run("import", mailbox.maildir)
    with serving(mailbox.command("web")) as client:
        phone.get(client.url + client.entrance)
        for page in ("trend", "folders?whole=1"):
            phone.get(client.url + page)
            assert set(names) <= set(phone.texts("td a"))
            assert phone.execute_script(BROKEN_WORDS) == []
