"""The summary of mail that was filed and is still unread."""

import email
import email.policy
import re
from html.parser import HTMLParser

import pytest

from support.clock import arrive, run_timer, show_to_timer
from support.mail import message
from support.processes import wait_for
from support.topics import imported
from support.watcher import Watcher
from support.web import serving

PAGE = "https://mail.example.org/whyfolder/"


@pytest.fixture
def filing(mailbox):
    show_to_timer(mailbox, f"web_url = {PAGE}\n")
    imported(mailbox, 3)
    mailbox.run("rule", "add", "Music", "gig")
    mailbox.run("filing", "on")
    return mailbox


def file(mailbox, subject, flags=None, **fields):
    """Delivers a message to Music, with our headers."""
    stamped = mailbox.run("filter", stdin=message(subject, "A gig.", **fields), text=False).stdout
    return mailbox.deliver("Music", stamped, flags)


def take_summaries(mailbox):
    """Parses the summaries that are new in the inbox, and marks them as read."""
    paths = list((mailbox.maildir / "new").iterdir())
    found = [email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
             for path in paths]
    for path in paths:
        path.rename(mailbox.maildir / "cur" / f"{path.name}:2,S")
    return found


def text_at(mailbox, hours):
    run_timer(mailbox, hours)
    return "".join(summary.get_body("plain").get_content() for summary in take_summaries(mailbox))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_it_lists_unread_filed_mail_and_keeps_a_senders_text_as_text(filing):
    subject = 'Grüße <img src="//evil.example/x"> & </div><a href="//evil.example">here</a>'
    file(filing, subject, sender='"<b>Bank</b>" <band@example.net>')
    file(filing, "Backwards \u202e" + "long " * 300)
    file(filing, "Read already", "S")
    filing.deliver("Music", message("Put there by another filter"), None)
    assert "added a summary of 2 messages" in run_timer(filing, 7)
    (summary,) = take_summaries(filing)
    assert summary["Subject"] == "2 unread messages were filed"

    (folder,) = filing.records("summary")
    assert (folder["folder"], folder["unread"]) == ("Music", 2)
    links = [row["link"] for row in folder["messages"]]
    page = Page(summary.get_body("html").get_content())
    assert page.links == [*links, PAGE] and "img" not in page.tags
    for text in page.text, summary.get_body("plain").get_content(), filing.run("summary").stdout:
        assert subject in text and "<b>Bank</b> (band@example.net)" in text
        assert "Your rule 1 sends it to Music" in text
        assert "\u202e" not in text and "long " * 50 not in text
        assert "Read already" not in text and "another filter" not in text
    assert subject in filing.run("explain", links[1].removeprefix(f"{PAGE}message?id=")).stdout


def test_its_link_opens_the_page_which_does_not_offer_it_for_sorting(filing):
    file(filing, "First")
    filing.deliver("INBOX", message("Lunch"), "")
    (link,) = re.findall(r"message\?id=\w+", text_at(filing, 7))
    with serving(filing.command("web")) as client:
        inbox = client.get().text
        history = filing.run("history").stdout
        assert "First" in client.get(link).text
    assert "Lunch" in inbox and "was filed" not in inbox
    assert filing.run("history").stdout == history


def test_it_comes_once_each_morning_and_only_with_something_new(filing):
    file(filing, "First")
    assert "First" in text_at(filing, 7)
    file(filing, "Second")
    assert text_at(filing, 8) == text_at(filing, 24 + 5) == ""
    text = text_at(filing, 24 + 6.5)
    assert "Second" in text and "First" not in text and "1 is still unread" in text
    assert text_at(filing, 48 + 7) == ""


def test_weekly_off_and_filing_off(filing):
    filing.run("set", "summary", "weekly")
    run_timer(filing, 7)
    file(filing, "First")
    assert text_at(filing, 6 * 24 + 23) == ""
    assert "First" in text_at(filing, 7 * 24 + 7)
    file(filing, "Second")
    filing.run("set", "summary", "off")
    assert text_at(filing, 15 * 24) == ""
    filing.run("set", "summary", "daily")
    filing.run("filing", "off")
    assert text_at(filing, 16 * 24) == ""


def test_a_summary_that_could_not_be_added_comes_later(filing):
    file(filing, "First")
    (filing.maildir / "tmp").rmdir()
    (filing.maildir / "tmp").touch()
    assert "cannot add the summary" in run_timer(filing, 7)
    (filing.maildir / "tmp").unlink()
    assert "First" in text_at(filing, 8)


def test_it_is_never_learned_or_filed_but_an_imitation_is(filing):
    file(filing, "First")
    with Watcher(filing, hours=7) as watcher:
        watcher.expect("Put a summary of 1 message")
        (path,) = (filing.maildir / "new").iterdir()
        summary = path.read_bytes()
        imitation = summary.replace(b"First", b"Buy now")
        arrive(filing, imitation, None)
        wait_for(lambda: filing.find(imitation, "Music"), "the imitation to be filed")

    dump = filing.run("dump").stdout
    filing.store = filing.home / "another"
    filing.run("restore", stdin=dump)
    assert filing.records("sort", filing.maildir) == []
    filing.move(path, "Travel")
    filing.run("learn", "Travel", stdin=summary)
    assert {row["folder"]: row["summaries"]
            for row in filing.records("import", filing.maildir)}["Travel"] == 1
    assert len(filing.records("recent", "--search", "whyfolder.invalid")) == 1


def test_a_busy_folder_does_not_crowd_out_another(filing):
    filing.config.write_text("")
    filing.run("rule", "add", "Travel", "ticket")
    filing.deliver("INBOX", message("A ticket"), None)
    for number in range(70):
        filing.deliver("INBOX", message(f"Gig {number}"), None)
    filing.run("sort", "--move")
    text = filing.run("summary").stdout
    assert "A ticket" in text and "Gig 69" in text and "Music has 11 more." in text
    assert "Page:" not in text
