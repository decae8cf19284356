"""Figures count what delivery would do, and a message is said to be where it is."""

import re

import pytest

from support.mail import message
from support.topics import TOPICS, about, imported
from support.web import serving

DATES = r"(from \d{4}-\d\d-\d\d to|on) \d{4}-\d\d-\d\d"


@pytest.fixture
def sorted_mail(mailbox):
    imported(mailbox)
    return mailbox


def filed_and_wrong(mailbox):
    """The two counts as status, trend and evaluate give them."""
    record = mailbox.records("status")[0]["record"]
    tried = [period["tried"] for period in mailbox.records("trend")[0]["periods"]]
    (trial,) = mailbox.records("evaluate", "--method", "linear", mailbox.maildir)
    return [(record["sure"], record["sure"] - record["sure_and_right"]),
            (sum(one["filed"] for one in tried), sum(one["corrected"] for one in tried)),
            (trial["filed"], trial["filed"] - trial["filed_right"])]


def stamped(mailbox, mail):
    return mailbox.run("filter", stdin=mail, text=False).stdout


def told(mailbox, subject):
    """What `recent` says became of a message."""
    (row,) = mailbox.records("recent", "--search", subject)
    return row["act_text"], row["standing_text"]


def test_nothing_counts_as_filed_into_folders_that_are_switched_off(sorted_mail):
    status, trend, trial = filed_and_wrong(sorted_mail)
    assert status == trend == trial and status[0] > 20
    sorted_mail.run("filing", "off", *TOPICS)
    assert filed_and_wrong(sorted_mail) == [(0, 0)] * 3


@pytest.mark.parametrize("feedback", [("rule", "add"), ("keyword", "add", "--strongest")])
def test_a_rule_or_deciding_keyword_that_misfiles_shows_in_every_figure(sorted_mail, feedback):
    sorted_mail.run(*feedback, "Music", "from:example.net")
    for filed, wrong in filed_and_wrong(sorted_mail):
        assert filed > 50 and wrong == pytest.approx(filed * 2 / 3, abs=1)
    with serving(sorted_mail.command("web")) as web:
        music = web.get("folder", name="Music").text
        assert re.search(r"3\d% of what is filed here is right", music)
        assert "0% of its mail is caught" in web.get("folder", name="Garden").text


def test_urgent_mail_and_habits_count_as_at_delivery(mailbox):
    for seed in range(1, 31):
        mailbox.deliver("Music", about("Music", seed))
        mailbox.deliver("Travel", about("Travel", seed, subject="Your security code is 123456"))
        mailbox.deliver("Lists", message(f"n{seed}", f"w{seed}x", f"p{seed}@example{seed}.com",
                                         list_id="<odd.example.org>"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("filing", "off", "Music")
    record = mailbox.records("status")[0]["record"]
    assert record["sure"] == record["sure_and_right"] == pytest.approx(record["judged"] / 3, abs=1)


def test_every_figure_names_its_period(sorted_mail):
    assert re.search(DATES, sorted_mail.run("status").stdout)
    assert re.search(DATES, sorted_mail.run("evaluate", sorted_mail.maildir).stdout)
    assert re.search(DATES, sorted_mail.records("trend")[0]["dates"]["text"])
    with serving(sorted_mail.command("web")) as web:
        for link in ("trend", "folders", "folder?name=Music"):
            assert re.search(DATES, web.get(link).text)


def test_mail_that_was_left_where_it_was_filed_is_shown_apart(sorted_mail):
    sorted_mail.run("filing", "on")
    before = filed_and_wrong(sorted_mail)
    (rule,) = sorted_mail.records("rule", "add", "Garden", "zucchini")
    for seed in range(101, 106):
        mail = about("Garden", seed, subject="zucchini")
        sorted_mail.deliver("Garden", stamped(sorted_mail, mail))
    sorted_mail.run("import", sorted_mail.maildir)
    assert filed_and_wrong(sorted_mail) == before
    assert sorted_mail.records("rule", "list")[0]["record"] == rule["record"]
    assert sorted_mail.records("status")[0]["record"]["left"] == 5
    assert "leaves out 5 messages" in sorted_mail.run("status").stdout


def test_mail_for_a_folder_that_does_not_exist_is_not_said_to_be_filed(sorted_mail):
    sorted_mail.run("filing", "on")
    sorted_mail.run("rule", "add", "Newsletters", "gazette")
    sorted_mail.deliver("INBOX", stamped(sorted_mail, message("Gazette")), None)
    sorted_mail.run("import", sorted_mail.maildir)
    act, standing = told(sorted_mail, "gazette")
    assert act == "Marked for Newsletters" and "no such folder" in standing
    assert sorted_mail.records("trend")[0]["periods"][-1]["delivered"]["filed"] == 0


def test_deleted_mail_is_not_said_to_be_kept(sorted_mail):
    path = sorted_mail.deliver("Garden", about("Garden", 101, subject="zucchini"))
    sorted_mail.run("import", sorted_mail.maildir)
    assert told(sorted_mail, "zucchini")[1] == "you keep it there"
    path.unlink()
    sorted_mail.run("import", sorted_mail.maildir)
    assert told(sorted_mail, "zucchini")[1] == (
        "it used to lie there, and it is no longer in a folder that whyfolder reads")


def test_mail_that_was_only_taught_is_not_said_to_have_been_put_anywhere(sorted_mail):
    mail = about("Garden", 101, subject="zucchini")
    sorted_mail.run("learn", "Music", stdin=mail)
    assert told(sorted_mail, "zucchini")[1].endswith("you said that it belongs in Music")
    assert "You said yourself" in sorted_mail.classify(mail)["reason"]
    assert "knew already" in sorted_mail.run("learn", "Music", stdin=mail).stdout


@pytest.mark.parametrize("flags", [None, "S"])
def test_mail_that_the_users_own_filter_filed_is_not_said_to_be_their_move(sorted_mail, flags):
    sorted_mail.run("filing", "on")
    mail = stamped(sorted_mail, about("Garden", 101, subject="zucchini"))
    sorted_mail.deliver("Music", mail, flags)
    sorted_mail.run("import", sorted_mail.maildir)
    assert told(sorted_mail, "zucchini") == ("Marked for Garden", "but you keep it in Music")
    assert "yourself" not in sorted_mail.classify(mail)["reason"]
    if flags is None:
        assert sorted_mail.records("status")[0]["by_hand"] == 0
        assert sorted_mail.records("trend")[0]["periods"][-1]["delivered"]["corrected"] == 0
