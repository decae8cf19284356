"""The sentences in which the history says what was done, and the names of weeks."""

import re

from support.mail import message
from support.topics import imported
from support.web import serving


def test_each_change_is_told_in_words_that_stand_alone(mailbox):
    mailbox.run("learn", "Bills", stdin=message())
    mailbox.run("rule", "add", "Bills", "invoice")
    mailbox.run("rule", "add", "Travel", "flight")
    for command, text in [
        ("rule move 2 1", "Moved a rule from place 2 to place 1, the one for Travel: flight"),
        ("rule add Bills from:a@b.org not:is:urgent",
         "Rule for Bills: mail from a@b.org, unless it is urgent"),
        ("keyword add Bills list:due.b.org", "Keyword for Bills: mail from the list due.b.org"),
        ("set when read", "Set mail to be filed a day after it is read"),
        ("set summary weekly", "Made the summary of filed mail weekly"),
        ("set boldness 0.8", "Set filing to act when it is 80% sure"),
        ("set boldness 0.995", "Set filing to act when it is 99.5% sure"),
        ("set boldness careful", "Set the boldness of filing to careful"),
        ("set boldness default", "Put the setting “boldness” back to its default"),
        ("group add family ana", "Added to the group family: ana"),
    ]:
        mailbox.run(*command.split())
        assert mailbox.records("history")[0]["text"] == text


def test_only_an_undo_that_moves_mail_says_so(mailbox):
    mail = message("Rent")
    mailbox.deliver("INBOX", mail)
    mailbox.run("import", mailbox.maildir)
    mailbox.run("learn", "--move", "--create", "Bills", stdin=mail)
    mailbox.run("rule", "add", "Bills", "invoice")
    assert mailbox.records("undo")[0]["moved"] == 0
    (entry,) = mailbox.records("history")
    assert (entry["text"], entry["moved"]) == ("Moved to Bills: “Rent”", 1)


def test_a_week_on_the_page_has_its_year(mailbox):
    imported(mailbox, 10)
    with serving(mailbox.command("web")) as web:
        text = web.get("trend", by="week", whole=1).text
    assert re.search(r"Week from.*?\d+ [A-Z][a-z]+ \d{4}", text)
