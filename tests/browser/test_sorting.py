"""Sorting an inbox on a phone, through a real Dovecot. IMAP tells where the messages then lie."""

import pytest
from selenium.webdriver import ActionChains

from servers.dovecot import imap_name
from servers.smtp import with_crlf
from support.mail import message
from support.topics import TOPICS, about

DEE = "dee@example.org"


@pytest.fixture(scope="module")
def site(web):
    web.dovecot.create(DEE, *TOPICS, "Bills", "Work")
    for topic in TOPICS:
        arrive(web, [about(topic, seed) for seed in range(4)], topic)
    web.store.users("add", DEE)
    return web


def arrive(web, messages, folder="INBOX"):
    with web.dovecot.imap(DEE) as session:
        for one in messages:
            session.append(imap_name(folder), None, None, with_crlf(one))


def open_inbox(web, phone, messages):
    arrive(web, messages)
    web.store.users("import", DEE)
    phone.sign_in(web, DEE)
    phone.until(lambda: not phone.texts(".working"))


def row(phone, subject):
    """A selector for the row that has this subject."""
    return "#" + phone.until(lambda: phone.find_element(
        "xpath", f"//li[not(@hidden)][a/strong='{subject}']")).get_attribute("id")


def places(web):
    return {copy.headers("Subject")[0]: copy.folder for copy in web.dovecot.copies(DEE)}


def test_twenty_messages_take_twenty_taps_and_really_move(site, phone):
    wanted = {f"Letter {number}": list(TOPICS)[number % 3] for number in range(19)}
    lunch = message("Lunch?", "Are you free?")
    letters = [about(topic, subject, subject=subject) for subject, topic in wanted.items()]
    open_inbox(site, phone, [lunch, *letters])
    phone.execute_script("window.taps = 0; addEventListener('pointerdown', () => taps++)")
    for subject, topic in reversed(wanted.items()):
        assert phone.texts("#waiting strong")[0] == subject
        phone.find(f"{row(phone, subject)} .best [value={topic}]").click()
    phone.find(f"{row(phone, 'Lunch?')} button[value=INBOX]").click()
    phone.shows("Nothing is waiting")
    assert phone.execute_script("return taps") == 20  # and so the page was never left
    assert (wanted | {"Lunch?": "INBOX"}).items() <= places(site).items()
    assert site.store.records(DEE, "classify", stdin=letters[0])[0]["folder"] == "Garden"


def test_the_place_is_kept_and_undo_brings_message_and_row_back(site, phone):
    open_inbox(site, phone, [about("Music", seed, subject=f"Tune {seed}") for seed in range(9)])
    above = phone.find(row(phone, "Tune 4"))
    phone.execute_script("arguments[0].scrollIntoView()", above)
    place = phone.execute_script("return scrollY")
    phone.find(f"{row(phone, 'Tune 3')} [value=Music]").click()
    phone.shows("Moved to Music")
    assert phone.execute_script("return scrollY") == place > 0
    assert "Tune 3" not in phone.texts("#waiting strong") and places(site)["Tune 3"] == "Music"
    phone.find(".notice [value=undo]").click()
    phone.until(lambda: phone.texts("#waiting strong")[4:7] == ["Tune 4", "Tune 3", "Tune 2"])
    assert places(site)["Tune 3"] == "INBOX"


def test_another_folder_is_created_and_mail_like_it_follows(site, phone):
    offers = [message(f"Offer {number}", "Cheap socks.", "noreply@shop.example")
              for number in range(3)]
    code = message("Your verification code", "Your code is 123456.", "noreply@shop.example")
    open_inbox(site, phone, [code, *offers])
    phone.find(f"{row(phone, 'Offer 2')} [data-key=o]").click()
    phone.find("#other input[name=folder]").send_keys("Shops")
    phone.find("#new-folder button").click()
    phone.shows("2 more like it")
    phone.find(".offer button").click()
    phone.shows("2 messages")
    site.dovecot.folders[DEE].add("Shops")
    assert {subject for subject, folder in places(site).items() if folder == "Shops"} == {
        "Offer 0", "Offer 1", "Offer 2"}


def test_keys_sort_and_new_mail_shows_up_by_itself(site, browser):
    open_inbox(site, browser, [about("Travel", seed, subject=f"Trip {seed}") for seed in (1, 2)])
    ActionChains(browser).send_keys("j1").perform()
    browser.shows("Moved to Travel")
    assert (places(site)["Trip 1"], places(site)["Trip 2"]) == ("Travel", "INBOX")
    arrive(site, [message("Only just here")])

    def has_come():
        """Coming back to the page makes it look at once, which spares waiting for its timer."""
        browser.execute_script("dispatchEvent(new Event('visibilitychange'))")
        return browser.texts("#waiting strong")[0] == "Only just here"

    browser.until(has_come)
    assert "Moved to Travel" in browser.find(".notice").text


def test_a_messages_page_has_all_on_the_first_screen_and_leads_on(site, phone):
    open_inbox(site, phone, [about("Garden", seed, subject=f"Plot {seed} " + "long " * 60)
                             for seed in range(3)])
    phone.press("#waiting a")
    assert phone.execute_script("""return [...document.querySelectorAll(
        '.verdict, #learn button, .neighbours a')].every(
            (one) => one.getBoundingClientRect().bottom < innerHeight)""")
    phone.press("[rel=next]")
    phone.press("#learn [value=Garden]")
    assert phone.find("h1").text.startswith("Plot 0")
    phone.press("[rel=prev]")
    assert phone.find("h1").text.startswith("Plot 2")
    assert [folder for subject, folder in places(site).items() if "Plot 1" in subject] == ["Garden"]


def test_a_tap_that_was_refused_after_a_long_wait_is_reported_and_not_repeated(site, phone):
    open_inbox(site, phone, [about("Music", 77, subject="Unsent")])
    phone.execute_script("""
        const [realFetch, realNow] = [fetch, performance.now.bind(performance)];
        window.posts = 0;
        performance.now = () => realNow() + 15000 * posts;
        window.fetch = async (link, options) => {
            if (options?.method !== "POST") return realFetch(link, options);
            posts++;
            return new Response("<h1>It is busy</h1><p id=cause>no answer</p>", {status: 503});
        }""")
    phone.find(f"{row(phone, 'Unsent')} [value=Music]").click()
    phone.shows("It is busy, so that was not done: no answer.")
    assert phone.execute_script("return posts") == 1 and "Unsent" in phone.texts("#waiting strong")
