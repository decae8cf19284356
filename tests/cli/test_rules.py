"""The user's rules, and the groups that rules and keywords share."""

import os
import subprocess

import pytest

from support import WHYFOLDER
from support.mail import message
from support.topics import about, imported


def folders(mailbox):
    return [rule["folder"] for rule in mailbox.records("rule", "list")]


def test_a_rule_files_with_no_mail_learned_and_needs_all_its_terms(mailbox):
    mailbox.run("rule", "add", "Bills", "from:example.com", "invoice", "not:reminder")
    verdict = mailbox.classify(message("Invoices", sender="shop@example.com"))
    assert verdict["folder"] == "Bills"
    assert verdict["reason"] == ('Your rule 1 sends it to Bills: it is from shop@example.com and '
                                 'mentions "Invoices", and it does not mention "reminder".')
    for mail in (message("Invoice"), message("Invoice reminder", sender="shop@example.com")):
        assert mailbox.classify(mail)["folder"] is None


def test_a_rule_beats_method_and_habit_but_not_the_word_on_that_message(mailbox):
    imported(mailbox)
    posts = [about("Garden", n, list_id="<plots.example.org>") for n in range(40, 44)]
    mailbox.run("learn", "Garden", *map(mailbox.save, posts[:3]))
    assert "from the list" in mailbox.classify(posts[3])["reason"]
    mailbox.run("rule", "add", "Music", "list:plots")
    assert mailbox.classify(posts[3])["folder"] == "Music"
    assert mailbox.classify(posts[0])["folder"] == "Garden"


def test_a_rule_can_keep_mail_in_the_inbox(mailbox):
    imported(mailbox)
    mail = about("Garden", sender="boss@example.org")
    assert mailbox.classify(mail)["folder"] == "Garden"
    mailbox.run("rule", "add", "inbox", "from:boss@example.org")
    verdict = mailbox.classify(mail)
    assert verdict["folder"] is None and "rule 1 keeps it in the inbox" in verdict["reason"]


def test_a_rule_files_into_a_held_folder_unless_that_was_switched_off(mailbox):
    mailbox.run("rule", "add", "To do", "urgent")
    assert mailbox.classify(message("Urgent"))["folder"] == "To do"
    assert "only by a rule: its name" in mailbox.run("status").stdout
    mailbox.run("filing", "off", "To do")
    assert "no: you switched it off" in mailbox.run("status").stdout
    verdict = mailbox.classify(message("Urgent"))
    assert verdict["folder"] is None and "you switched it off" in verdict["reason"]
    assert "you switched it off" in mailbox.run("rule", "list").stdout


def test_a_rule_does_not_file_mail_whose_sender_is_forged(mailbox):
    mailbox.config.write_text("authserv_id = mx.example.org\n")
    mailbox.run("rule", "add", "Bank", "from:example.net")
    verdict = mailbox.classify(message(authentication_results="mx.example.org; dmarc=fail"))
    assert verdict["folder"] is None and "DMARC" in verdict["reason"]


def test_the_first_rule_decides_and_the_order_can_be_changed(mailbox):
    hotels = sum(b"hotel" in path.read_bytes() for path in imported(mailbox)["Travel"])
    mailbox.run("rule", "add", "Garden", "tomato")
    mailbox.run("rule", "add", "Travel", "hotel")
    mailbox.run("rule", "add", "Music", "from:example.net")
    mailbox.run("rule", "move", "3", "1")
    added = mailbox.records("rule", "list")[-1]
    assert (added["number"], added["overruled"]) == (3, hotels)
    assert added["record"] == {"matched": hotels, "there": hotels, "rival": None, "in_rival": 0,
                               "untried": 0}
    assert mailbox.classify(message("hotel"))["folder"] == "Music"

    mailbox.run("rule", "move", "3", "1")
    assert folders(mailbox) == ["Travel", "Music", "Garden"]
    assert mailbox.classify(message("hotel"))["folder"] == "Travel"
    mailbox.run("rule", "move", "2", "3")
    assert folders(mailbox) == ["Travel", "Garden", "Music"]
    mailbox.run("rule", "remove", "1", "3", "1")
    assert folders(mailbox) == ["Garden"]


def test_the_same_terms_change_the_rule_that_has_them(mailbox):
    mailbox.run("rule", "add", "Hiring", "job", "offer")
    assert "No change" in mailbox.run("rule", "add", "Hiring", "Offers", "jobs").stdout
    assert "same rule for Hiring" in mailbox.run("rule", "add", "Work", "offer", "job").stdout
    assert folders(mailbox) == ["Work"]


def test_a_reason_quotes_only_so_much_of_what_an_expression_matched(mailbox):
    mailbox.run("rule", "add", "Long", "/begin.*/")
    reason = mailbox.classify(message(body="begin " + "é" * 5000))["reason"]
    assert '"begin ééé' in reason and len(reason) < 200


def test_a_suggested_rule_can_be_pasted_and_is_then_not_offered_again(mailbox):
    folder = "Kim's $(touch made) news"
    for number in range(20):
        mailbox.deliver(folder, message(f"Issue {number}", f"no. {number}", "o'kim@example.org"))
    imported(mailbox)
    (rule,) = mailbox.records("rule", "suggest", folder)
    assert (rule["record"]["matched"], rule["record"]["there"]) == (20, 20)
    assert rule["command"] in mailbox.run("rule", "suggest").stdout

    path = os.path.dirname(WHYFOLDER) + os.pathsep + os.environ["PATH"]
    subprocess.run(rule["command"], shell=True, check=True, cwd=mailbox.home,
                   env={**os.environ, "PATH": path})
    assert folders(mailbox) == [folder] and not (mailbox.home / "made").exists()
    assert mailbox.records("rule", "suggest", folder) == []


def test_a_change_to_a_group_reaches_the_rules_and_keywords_that_use_it(mailbox):
    mailbox.run("group", "add", "Executives", "ana@example.org")
    mailbox.run("group", "add", "job words", "resume", "cover letter")
    mailbox.run("rule", "add", "Board", "from:group:executives")
    mailbox.run("keyword", "add", "Hiring", "group:job words")
    assert '"Cover letter"' in mailbox.classify(message("Cover letter"))["reason"]

    mail = message(sender="kim@example.org")
    assert mailbox.classify(mail)["folder"] is None
    mailbox.run("group", "add", "executives", "kim@example.org", "ANA@example.org")
    assert mailbox.classify(mail)["folder"] == "Board"
    assert mailbox.records("group", "list")[0] == {
        "name": "Executives", "members": ["ana@example.org", "kim@example.org"], "uses": 1}
    mailbox.run("group", "remove", "executives", "kim@example.org")
    assert mailbox.classify(mail)["folder"] is None


def test_a_group_can_go_only_when_nothing_uses_it(mailbox):
    mailbox.run("group", "add", "inner", "one")
    mailbox.run("group", "add", "outer", "group:inner")
    assert "another group uses it" in mailbox.run("group", "remove", "inner", status=64).stderr
    mailbox.run("rule", "add", "Work", "group:outer")
    assert "rule uses it" in mailbox.run("group", "remove", "inner", "one", status=64).stderr
    mailbox.run("rule", "remove", "1")
    mailbox.run("group", "remove", "outer")
    mailbox.run("group", "remove", "inner")
    assert mailbox.records("group", "list") == []


@pytest.mark.parametrize("command", ["rule", "keyword", "group"])
def test_a_bare_operator_between_terms_is_not_taken_for_a_word(mailbox, command):
    for word, hint in (("NOT", "not:word"), ("or", "make a group"), ("AND", "this + that")):
        result = mailbox.run(command, "add", "bills", "invoice", word, "paid", status=64)
        assert hint in result.stderr
    assert not mailbox.store.exists()
    mailbox.run(command, "add", "bills", "invoice", '"not"', "paid")


def test_a_rule_with_such_a_word_can_be_pasted_back(mailbox):
    (rule,) = mailbox.records("rule", "add", "Bills", '"not"', "paid")
    assert "No change" in mailbox.run("rule", "add", "Bills", *rule["terms"]).stdout


def test_a_rule_for_the_rest_does_not_hide_one_that_excludes_something(mailbox):
    mailbox.run("rule", "add", "Paid", "from:example.net", "not:reminder")
    mailbox.run("rule", "add", "Due", "from:example.net")
    assert [rule["folder"] for rule in mailbox.records("rule", "list")] == ["Paid", "Due"]
    mailbox.run("rule", "add", "Ana", "from:ana@example.net")
    assert mailbox.records("rule", "list")[0]["folder"] == "Ana"
