"""Lists, senders and threads that are filed whatever their words."""

import pytest

from support.mail import message
from support.owner import about, trained


def newsletter(**headers):
    return message("This week", "Offers on kettles.", sender="news@shop.example", **headers)


def post(topic="Garden"):
    return about(topic, list_id="Bees <bees.example.org>")


@pytest.mark.parametrize("headers", [{}, {"list_id": "<news.shop.example>"}])
def test_three_corrections_file_a_newsletter_and_one_takes_it_back(mailbox, headers):
    for _ in range(100):
        mailbox.deliver("INBOX", newsletter(**headers))
    trained(mailbox)
    for _ in range(3):
        assert mailbox.classify(newsletter(**headers))["folder"] is None
        mailbox.run("learn", "News", stdin=newsletter(**headers))
    for command in (["status"], ["import", mailbox.maildir], ["rebuild"]):
        mailbox.run(*command)
        assert mailbox.classify(newsletter(**headers))["folder"] == "News"

    mailbox.run("learn", "INBOX", stdin=newsletter(**headers))
    for command in (["status"], ["import", mailbox.maildir], ["rebuild"]):
        mailbox.run(*command)
        assert mailbox.classify(newsletter(**headers))["folder"] is None


def test_moves_count_in_the_order_made_and_not_by_the_mails_age(mailbox):
    paths = [mailbox.deliver("INBOX", newsletter()) for _ in range(10)]
    trained(mailbox)
    moved = [mailbox.move(path, "News") for path in paths[:4]]
    mailbox.run("import", mailbox.maildir)
    assert "You keep moving" in mailbox.classify(newsletter())["reason"]
    mailbox.move(moved[0], "INBOX")
    mailbox.run("import", mailbox.maildir)
    mailbox.run("rebuild")
    assert mailbox.classify(newsletter())["folder"] is None


def test_a_list_that_mostly_lies_in_one_folder_is_filed_whatever_it_says(mailbox):
    for folder in ("INBOX", "Bees", "INBOX", "Bees"):
        mailbox.deliver(folder, post())
    trained(mailbox)
    assert mailbox.classify(post("Bills"))["folder"] != "Bees"
    mailbox.deliver("Bees", post())
    mailbox.run("import", mailbox.maildir)
    verdict = mailbox.classify(post("Bills"))
    assert verdict["folder"] == "Bees" and "bees.example.org" in verdict["reason"]

    mailbox.deliver("Garden", post())
    mailbox.run("import", mailbox.maildir)
    assert "You keep" not in mailbox.classify(post("Bills"))["reason"]


def test_where_a_senders_mail_merely_lies_is_no_habit(mailbox):
    trained(mailbox)
    assert mailbox.classify(about("Garden", sender="ana@example.net"))["folder"] != "Apollo"


def test_a_sender_with_mail_in_another_folder_gets_no_habit(mailbox):
    trained(mailbox)
    for _ in range(3):
        mailbox.run("learn", "Bills", stdin=about("Bills", sender="ana@example.net"))
    assert mailbox.classify(about("Apollo"))["guess"] == "Apollo"


def test_teaching_in_bulk_makes_no_habit(mailbox):
    mailbox.run("learn", "News", *(mailbox.save(newsletter()) for _ in range(11)))
    assert mailbox.classify(newsletter())["folder"] is None


def test_taking_many_messages_back_at_once_stops_a_habit_too(mailbox):
    paths = [mailbox.deliver("Bees", post()) for _ in range(15)]
    trained(mailbox)
    assert mailbox.classify(post())["folder"] == "Bees"
    mailbox.run("learn", "INBOX", *paths[:11])
    assert mailbox.classify(post())["folder"] is None


def test_correcting_many_misfiled_messages_at_once_changes_the_habit(mailbox):
    trained(mailbox)
    listed = {"list_id": "<news.shop.example>"}
    mailbox.run("learn", "News", *(mailbox.save(newsletter(**listed)) for _ in range(3)))
    mailbox.run("filing", "on")
    filed = [mailbox.save(mailbox.run("filter", stdin=newsletter(**listed), text=False).stdout)
             for _ in range(11)]
    mailbox.run("learn", "Shopping", *filed)
    assert mailbox.classify(newsletter(**listed))["folder"] == "Shopping"


def test_a_reply_follows_its_thread_unless_that_is_switched_off(mailbox):
    mailbox.deliver("Garden", about("Garden", message_id="<root@example.net>"))
    trained(mailbox)
    reply = message("Re: that", "Fine by me.", sender="new@example.com",
                    in_reply_to="<root@example.net>")
    verdict = mailbox.classify(reply)
    assert verdict["folder"] == "Garden" and "conversation" in verdict["reason"]
    mailbox.run("set", "threads", "off")
    assert mailbox.classify(reply)["folder"] is None
