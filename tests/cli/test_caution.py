"""What stays in the inbox however sure its folder is: spam, urgent mail and look-alikes."""

import shlex

import pytest

from support.mail import message
from support.owner import about, fill

PAYMO = "Paymo Wallet <service@paymowallet.example>"


def receipt(subject="Your receipt", opening="", sender=PAYMO, **headers):
    body = f"{opening} Merchant total, wallet balance and shipping details are listed below."
    return message(subject, body, sender=sender, **headers)


def code(**fields):
    return receipt("Your security code", "It is 481516.", **fields)


@pytest.fixture
def shopper(mailbox):
    """Somebody who files all of Paymo's mail, used codes included."""
    for _ in range(12):
        fill(mailbox, 1)
        mailbox.deliver("Receipts", receipt())
        mailbox.deliver("Receipts", code())
    mailbox.run("import", mailbox.maildir)
    assert mailbox.classify(receipt())["folder"] == "Receipts"
    return mailbox


def test_mail_marked_as_spam_is_left_alone_by_every_command(shopper):
    shopper.run("rule", "add", "Receipts", "from:paymowallet.example")
    shopper.run("filing", "on")
    padding = {f"x_pad_{n}": "x" for n in range(150)}
    for mark in ({"x_spam_flag": "YES"}, {"x_spam": "Yes"},
                 {**padding, "x_spam_status": "Yes, score=9"}):
        spam = receipt(**mark)
        verdict = shopper.classify(spam)
        assert (verdict["folder"], verdict["guess"]) == (None, "Receipts")
        assert "marked as spam" in verdict["reason"]
        assert not shopper.run("where", shopper.maildir, stdin=spam).stdout
    assert shopper.classify(receipt(x_spam_status="No, score=1"))["folder"] == "Receipts"

    path = shopper.deliver("INBOX", receipt(x_spam_flag="YES", message_id="<s@example.org>"))
    shopper.run("sort", "--move", shopper.maildir)
    assert path.exists()
    shopper.run("import", shopper.maildir)
    assert shopper.records("explain", "<s@example.org>")[0]["doubt"] == "spam"


def test_urgent_mail_stays_and_the_reason_names_its_folder(shopper):
    verdict = shopper.classify(code())
    assert (verdict["folder"], verdict["guess"]) == (None, "Receipts")
    assert verdict["reason"] == (
        'It stays here because it is urgent: it looks like a one-time code ("Your security code"). '
        "Otherwise it would go to Receipts.")


def test_a_users_rule_files_urgent_mail_unless_it_leaves_it_out(shopper):
    shopper.run("rule", "add", "Garden", "from:paymowallet.example", "not:is:urgent")
    assert shopper.classify(receipt())["folder"] == "Garden"
    verdict = shopper.classify(code())
    assert verdict["folder"] is None and verdict["reason"].endswith("it would go to Garden.")
    shopper.run("rule", "add", "Apollo", "is:urgent")
    assert shopper.classify(code())["folder"] == "Apollo"


def test_a_user_corrects_what_is_urgent_both_ways(shopper):
    (explanation,) = shopper.records("explain", shopper.save(code()))
    (fix,) = [fix for fix in explanation["fixes"] if "not urgent" in fix["purpose"]]
    shopper.run("group", *shlex.split(fix["command"].partition(" group ")[2]))
    assert shopper.classify(code())["folder"] == "Receipts"
    assert shopper.classify(receipt("Payment declined"))["folder"] is None

    gate = receipt(opening="Gate change.")
    assert shopper.classify(gate)["folder"] == "Receipts"
    shopper.run("group", "add", "urgent", "gate change")
    assert 'your group "urgent"' in shopper.classify(gate)["reason"]
    assert "contains itself" in shopper.run("group", "add", "urgent", "is:urgent", status=64).stderr
    shopper.run("group", "remove", "urgent")
    assert shopper.classify(gate)["folder"] == "Receipts"


def test_every_rule_that_is_offered_leaves_urgent_mail_out(shopper):
    suggested = shopper.records("rule", "suggest")
    assert suggested and all(("not:is:urgent" in rule["terms"]) == (rule["folder"] != "INBOX")
                             for rule in suggested)
    (explanation,) = shopper.records("explain", "--instead", "Garden", shopper.save(receipt()))
    offered = [fix["command"] for fix in explanation["fixes"] if " rule add " in fix["command"]]
    assert offered and all("not:is:urgent" in command for command in offered)


def test_a_look_alike_stays_and_the_reason_names_the_usual_domain(shopper):
    shopper.run("keyword", "add", "Receipts", "merchant")
    for sender in ("Paymo Wallet <a@unrelated.example>", "PAYMO-WALLET Support <a@other.example>",
                   "Pаymo Wallet <a@cyrillic.example>", "a@paymowa11et-secure.example",
                   "a@paymowalet.example", "a@payrnowallet.example", "a@paymowallet.exampl",
                   "a@paymowallet.example.evil.test", "a@xn--paymwallet-hcb.example",
                   "Your PaymoWallet Team <a@team.example>", "a@securepaymowallet.example",
                   "a@paymowalletlogin.example", "Paymo Wallet <a@localhost>"):
        verdict = shopper.classify(receipt(sender=sender))
        assert verdict["folder"] is None, sender
        assert "the usual domain is paymowallet.example" in verdict["reason"], sender
    for sender in ("Paymo Wallet <a@mail.paymowallet.example>", "Support <a@unrelated.example>",
                   "a@paymowallet.de"):
        assert "usual domain" not in shopper.classify(receipt(sender=sender))["reason"], sender


def test_a_known_domain_of_several_words_is_found_among_other_words(shopper):
    for _ in range(3):
        shopper.deliver("Receipts", receipt(sender="Service <a@north-bank.example>"))
    shopper.run("import", shopper.maildir)
    shopper.run("keyword", "add", "Receipts", "merchant")
    for sender in ("a@north-bank.example.evil.test", "a@my-north-bank-login.example",
                   "Your North Bank Team <a@team.example>"):
        reason = shopper.classify(receipt(sender=sender))["reason"]
        assert "the usual domain is north-bank.example" in reason, sender
    assert "usual domain" not in shopper.classify(receipt(sender="a@north-star.example"))["reason"]


def test_a_look_alike_is_cleared_by_filing_its_mail_and_not_by_lying_in_the_inbox(shopper):
    shopper.run("keyword", "add", "Receipts", "merchant")
    moved = "Paymo Wallet <service@newname.example>"
    shopper.run("learn", "INBOX", stdin=about("INBOX", sender=moved))
    assert "usual domain" in shopper.classify(receipt(sender=moved))["reason"]
    shopper.run("learn", "Receipts", stdin=receipt(sender=moved))
    assert shopper.classify(receipt(sender=moved))["folder"] == "Receipts"


def test_a_rule_whose_expression_takes_too_long_is_named(shopper):
    shopper.run("rule", "add", "Garden", r"/(?=.*z)a\d/")
    verdict = shopper.classify(receipt(opening="a" * 16000 + "z"))
    assert verdict["folder"] is None and "your rule 1 takes too long" in verdict["reason"]


@pytest.mark.parametrize("kind, words", [("rule", "your rule 1"), ("keyword", "your keywords")])
def test_an_expression_that_takes_too_long_is_named_where_nothing_else_files(mailbox, kind, words):
    mailbox.run(kind, "add", "Garden", r"/(?=.*z)a\d/")
    assert "takes too long" not in mailbox.classify(message(body="a z"))["reason"]
    reason = mailbox.classify(message(body="a" * 16000 + "z"))["reason"]
    assert words in reason and "takes too long" in reason


def test_a_record_counts_the_messages_on_which_its_expression_takes_too_long(shopper):
    shopper.run("learn", "Receipts", stdin=receipt(opening="a" * 16000 + "z"))
    said = shopper.run("rule", "add", "Garden", r"/(?=.*z)a\d/", "--dry-run").stdout
    assert "takes too long on 1 message," in " ".join(said.split())


def test_an_urgent_group_that_cannot_be_tried_keeps_the_message(shopper):
    long = receipt(opening="a" * 16000 + "z")
    assert shopper.classify(long)["folder"] == "Receipts"
    shopper.run("group", "add", "urgent", r"/(?=.*z)a\d/")
    verdict = shopper.classify(long)
    assert verdict["folder"] is None and "takes too long" in verdict["reason"]
