"""Feedback about a message shows what it does to that message, and a new rule is never hidden."""

import shlex

import pytest

from support.mail import message
from support.topics import about, imported
from support.web import serving


@pytest.fixture
def sorted_mail(mailbox):
    imported(mailbox)
    return mailbox


def impact(mailbox, *args):
    return next(line["about"] for line in mailbox.records(*args) if "about" in line)


def paste(mailbox, command):
    """Runs a command that whyfolder offered, which starts with the program and three options."""
    return mailbox.run(*shlex.split(command)[7:])


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
def test_a_keyword_that_is_not_enough_says_so_and_each_offer_is_enough(sorted_mail, method):
    sorted_mail.run("method", method)
    mail = about("Garden", 77, subject="oboe")
    path = sorted_mail.save(mail)
    before = sorted_mail.classify(mail)
    tried = impact(sorted_mail, "keyword", "add", "Music", "oboe", "--about", path, "--dry-run")
    assert sorted_mail.classify(mail) == before
    made = impact(sorted_mail, "keyword", "add", "Music", "oboe", "--about", path)
    assert made == tried
    assert made["before"]["confidence"] == before["confidence"]
    assert made["after"]["reason"] == sorted_mail.classify(mail)["reason"]
    assert not made["enough"]
    assert [one["action"] for one in made["remedies"]] == ["keyword-strongest", "rule-add"]
    for remedy in made["remedies"]:
        paste(sorted_mail, remedy["command"])
        assert sorted_mail.classify(mail)["folder"] == "Music"
        sorted_mail.run("undo")


def test_feedback_that_is_enough_offers_nothing(sorted_mail):
    path = sorted_mail.save(about("Garden", 77, subject="oboe"))
    said = sorted_mail.run("rule", "add", "Music", "oboe", "--about", path).stdout
    assert "Before: it goes to Garden" in said and "After:  it goes to Music." in said
    assert "enough" not in said


def test_a_keyword_that_the_message_lacks_is_pointed_out(sorted_mail):
    path = sorted_mail.save(about("Garden", 77))
    said = sorted_mail.run("keyword", "add", "Music", "oboe", "--about", path).stdout
    assert "not enough to send it to Music" in said and "does not match" in said
    assert "--strong" not in said


def test_speaking_against_a_folder_offers_a_rule_for_the_inbox(sorted_mail):
    mail = about("Garden", 77, subject="frost")
    made = impact(sorted_mail, "keyword", "weaker", "Garden", "frost", "--about",
                  sorted_mail.save(mail))
    assert not made["enough"]
    paste(sorted_mail, made["remedies"][-1]["command"])
    assert sorted_mail.classify(mail)["folder"] is None


def test_learning_one_message_offers_the_switch_of_a_folder_that_is_off(sorted_mail):
    sorted_mail.run("filing", "off", "Garden")
    said = sorted_mail.run("learn", "Garden", stdin=about("Garden", 77)).stdout
    assert "not enough to send it to Garden" in said and "filing on Garden" in said


def test_a_command_pasted_from_explain_shows_the_message_again(sorted_mail):
    (explained,) = sorted_mail.records("explain", sorted_mail.save(about("Garden", 77)))
    weaker = next(fix["command"] for fix in explained["fixes"] if " weaker " in fix["command"])
    assert "Before: it goes to Garden" in paste(sorted_mail, weaker).stdout


def test_the_page_shows_the_message_before_and_after_and_offers_what_is_enough(sorted_mail):
    mail = about("Garden", 77, subject="oboe")
    sorted_mail.deliver("INBOX", mail, flags=None)
    sorted_mail.run("import", sorted_mail.maildir)
    with serving(sorted_mail.command("web")) as web:
        link = web.find("oboe")
        preview = web.post(link, do="keyword-add", words="oboe", folder="Music")
        assert "BeforeIt goes to Garden" in preview.text and "not enough" in preview.text
        assert "not enough" in web.confirm(link, preview).text
        assert preview.all("button", value="keyword-strongest")
        done = web.change(link, do="keyword-strongest", term="oboe", folder="Music")
        assert "AfterIt goes to Music" in done.text and "not enough" not in done.text
    assert sorted_mail.classify(mail)["folder"] == "Music"


def order(mailbox):
    return [rule["folder"] for rule in mailbox.records("rule", "list")]


@pytest.mark.parametrize("wide, narrow", [
    (["from:example.com"], ["from:example.com", "invoice"]),
    (["from:example.com"], ["from:ana@example.com"]),
    (["from:example.com"], ["from:billing.example.com"]),
    (["invoice"], ["subject:invoices"]),
    (["invoice", "not:reminder"], ["final invoice"]),
])
def test_a_narrower_rule_comes_first_whichever_was_added_first(mailbox, wide, narrow):
    mailbox.run("rule", "add", "Other", "unrelated")
    mailbox.run("rule", "add", "Wide", *wide)
    assert "is an exception" in mailbox.run("rule", "add", "Narrow", *narrow).stdout
    assert order(mailbox) == ["Other", "Narrow", "Wide"]
    mailbox.run("rule", "remove", "3")
    assert "is an exception" not in mailbox.run("rule", "add", "Wide", *wide).stdout
    assert order(mailbox) == ["Other", "Narrow", "Wide"]


def test_a_rule_whose_mail_is_all_taken_by_an_earlier_one_goes_first(sorted_mail):
    for n in range(3):
        sorted_mail.deliver("Music", message(f"Tickets {n}", "for the oboe", "box@hall.example"))
    sorted_mail.run("import", sorted_mail.maildir)
    sorted_mail.run("rule", "add", "Travel", "from:hall.example")
    sorted_mail.run("rule", "add", "Music", "oboe")
    sorted_mail.run("rule", "add", "Garden", "tomato")
    assert order(sorted_mail) == ["Music", "Travel", "Garden"]


def test_a_rule_whose_mail_already_goes_to_its_folder_overtakes_no_other(sorted_mail):
    for n, sender in enumerate(["box@hall.example", "box@hall.example", "boss@work.example"]):
        sorted_mail.deliver("Music", message(f"Tickets {n}", "for the oboe", sender))
    sorted_mail.run("import", sorted_mail.maildir)
    sorted_mail.run("rule", "add", "INBOX", "from:work.example")
    sorted_mail.run("rule", "add", "Music", "from:hall.example")
    sorted_mail.run("rule", "add", "Music", "oboe")
    assert order(sorted_mail) == ["INBOX", "Music", "Music"]


def test_a_rule_about_a_message_goes_before_the_one_that_takes_it(mailbox):
    mailbox.run("rule", "add", "Shop", "from:example.com")
    path = mailbox.save(message("Refund", "soon", "till@example.com"))
    assert impact(mailbox, "rule", "add", "Bills", "refund", "--about", path)["enough"]
    assert order(mailbox) == ["Bills", "Shop"]


def test_a_rules_id_outlasts_moves_removals_and_a_restore(mailbox):
    ids = {word: mailbox.records("rule", "add", word.title(), word)[0]["id"]
           for word in ("alpha", "bravo", "charlie")}
    mailbox.run("rule", "move", ids["charlie"], ids["alpha"])
    mailbox.run("rule", "remove", ids["alpha"])
    mailbox.run("restore", mailbox.save(mailbox.run("dump", text=False).stdout))
    left = [rule["id"] for rule in mailbox.records("rule", "list")]
    assert left == [ids["charlie"], ids["bravo"]]
    assert "has been removed" in mailbox.run("rule", "remove", ids["alpha"], status=64).stderr


def test_an_old_page_removes_the_rule_that_it_showed(sorted_mail):
    for word in ("alpha", "bravo", "charlie"):
        sorted_mail.run("rule", "add", word.title(), word)
    with serving(sorted_mail.command("web")) as web:
        fields = web.get("folders", whole="1").hidden()
        shown = [value for name, value in fields if name == "number"]
        sorted_mail.run("rule", "remove", "1")
        web.change("folders", do="rule-remove", number=shown[1])
    assert order(sorted_mail) == ["Charlie"]
