"""Choosing a method, and what bayes and ripper do that linear does not."""

import random

import pytest

from support.mail import message

METHODS = ["linear", "bayes", "ripper"]
FILLER = "garden window yellow river bottle pencil orange candle market silver".split()


def chatter(words, sender, seed):
    """A message whose only telling words are `words`."""
    filler = " ".join(random.Random(seed).sample(FILLER, 3))
    return message("Note", f"{filler} {words}", sender=sender)


@pytest.fixture
def sorted_mail(mailbox):
    """Bills mention invoices, unless those are about a holiday; Travel is the largest folder."""
    for n in range(30):
        mailbox.deliver("Bills", chatter("Invoices", f"firm{n % 2}@example.com", n))
        mailbox.deliver("Family", chatter("supper", "mum@example.net", n))
        mailbox.deliver("Travel", chatter("holiday", "agent@example.org", n))
        if n % 3 == 0:
            mailbox.deliver("Travel", chatter("Invoices holiday", f"firm{n % 2}@example.com", n))
    mailbox.run("import", mailbox.maildir)
    return mailbox


def bill():
    return chatter("Invoices", "firm1@example.com", 100)


def chosen(mailbox):
    return [method["name"] for method in mailbox.records("method") if method["chosen"]]


def test_listing_the_methods_creates_no_store(mailbox):
    assert [method["name"] for method in mailbox.records("method")] == METHODS
    assert chosen(mailbox) == ["linear"]
    assert not mailbox.store.exists()


@pytest.mark.parametrize("args, fault", [
    (["method", "baies"], "only linear, bayes and ripper"),
    (["set", "bayes-delta", "1"], "from 0 to below 1"),
    (["set", "bayes-delta", "nan"], "from 0 to below 1"),
    (["set", "bayes-theta", "0,2"], "such as 0.4"),
])
def test_a_wrong_choice_is_explained_and_changes_nothing(mailbox, args, fault):
    assert fault in mailbox.run(*args, status=64).stderr
    assert not mailbox.store.exists()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_files_familiar_mail_and_leaves_a_stranger_alone(sorted_mail, method):
    sorted_mail.run("method", method)
    family = sorted_mail.classify(chatter("supper", "mum@example.net", 100))
    assert family["folder"] == "Family"
    assert "mum@example.net" in family["reason"]
    assert sorted_mail.classify(bill())["guess"] == "Bills"
    stranger = message("Lottery", "Claim fabulous winnings", sender="who@lottery.example")
    assert sorted_mail.classify(stranger)["folder"] is None


@pytest.mark.parametrize("method", ["bayes", "ripper"])
def test_a_choice_is_undone_exactly(sorted_mail, method):
    probe = bill()
    before = sorted_mail.classify(probe)
    sorted_mail.run("method", method)
    assert sorted_mail.classify(probe) != before
    sorted_mail.run("undo")
    assert chosen(sorted_mail) == ["linear"]
    assert sorted_mail.classify(probe) == before


@pytest.mark.parametrize("method", ["bayes", "ripper"])
def test_a_restored_dump_gives_the_same_verdict(sorted_mail, method):
    probe = bill()
    sorted_mail.run("method", method)
    before = sorted_mail.classify(probe)
    dump = sorted_mail.run("dump").stdout
    sorted_mail.run("method", "linear")
    sorted_mail.run("restore", stdin=dump)
    assert chosen(sorted_mail) == [method]
    assert sorted_mail.classify(probe) == before


@pytest.mark.parametrize("method", ["bayes", "ripper"])
def test_a_correction_acts_at_once(sorted_mail, method):
    probe = bill()
    sorted_mail.run("method", method)
    sorted_mail.run("learn", "Family", stdin=probe)
    assert sorted_mail.classify(probe)["folder"] == "Family"


def test_rippers_reason_gives_the_rule_but_no_word_of_another_message(sorted_mail):
    sorted_mail.run("method", "ripper")
    reason = sorted_mail.classify(bill())["reason"]
    assert "rule for Bills, right 30 of 30 times" in reason
    assert "the rest of the rule holds" in reason
    assert "holiday" not in reason


@pytest.mark.parametrize("method", ["bayes", "ripper"])
@pytest.mark.parametrize("vague", ["help", "4711"])
def test_a_reason_passes_over_a_common_word_and_a_bare_number(mailbox, method, vague):
    """Only the two words together single out Bills, so ripper's rule asks for both."""
    for n in range(30):
        for folder, words in (("Bills", f"{vague} invoice"), ("Family", vague),
                              ("Travel", "invoice"), ("Travel", "holiday"), ("Family", "supper")):
            mailbox.deliver(folder, chatter(words, f"a{n}@b{n}.example", n))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("method", method)
    verdict = mailbox.classify(chatter(f"{vague} invoice", "new@new.example", 100))
    assert verdict["guess"] == "Bills"
    assert '"invoice"' in verdict["reason"] and vague not in verdict["reason"]


def test_where_no_rule_fires_the_largest_folder_is_only_the_guess(sorted_mail):
    sorted_mail.run("method", "ripper")
    sorted_mail.run("set", "boldness", "0.5")
    verdict = sorted_mail.classify(chatter("nothing special", "agent@example.org", 100))
    assert (verdict["guess"], verdict["folder"]) == ("Travel", None)
    assert "no learned rule" in verdict["reason"]


def test_import_refreshes_rippers_rules(sorted_mail):
    sorted_mail.run("method", "ripper")
    probe = chatter("telescope", "sky@stars.example", 100)
    assert sorted_mail.classify(probe)["guess"] == "Travel"
    for n in range(6):
        sorted_mail.deliver("Stars", chatter("telescope", "sky@stars.example", n))
    sorted_mail.run("import", sorted_mail.maildir)
    assert "rule for Stars, right 6 of 6 times" in sorted_mail.classify(probe)["reason"]


def test_a_rules_record_follows_what_is_learned_and_forgotten(sorted_mail):
    sorted_mail.run("method", "ripper")
    exception = bill()
    sorted_mail.run("learn", "Family", stdin=exception)
    assert "right 30 of 31 times" in sorted_mail.classify(bill())["reason"]
    sorted_mail.run("forget", stdin=exception)
    assert "right 30 of 30 times" in sorted_mail.classify(bill())["reason"]


@pytest.mark.parametrize("method", ["bayes", "ripper"])
@pytest.mark.parametrize("term", ["telescope", "night sky"])
def test_a_keyword_leads_to_a_folder_without_mail(sorted_mail, method, term):
    probe = chatter("telescope night sky", "sky@stars.example", 100)
    sorted_mail.run("method", method)
    sorted_mail.run("keyword", "add", "Stars", term)
    verdict = sorted_mail.classify(probe)
    assert (verdict["guess"], verdict["folder"]) == ("Stars", None)
    assert "your keyword" in verdict["reason"]
    assert sorted_mail.classify(bill())["guess"] == "Bills"


def test_under_bayes_a_keyword_holds_against_mail_that_is_learned_later(sorted_mail):
    probe = message("", "telescope", sender="sky@stars.example", to="someone@example.org")
    sorted_mail.run("method", "bayes")
    sorted_mail.run("keyword", "add", "Family", "telescope")
    for n in range(20):
        sorted_mail.deliver("Travel", chatter("telescope", "agent@example.org", n))
    sorted_mail.run("import", sorted_mail.maildir)
    assert sorted_mail.classify(probe)["guess"] == "Family"
    sorted_mail.run("keyword", "remove", "telescope")
    assert sorted_mail.classify(probe)["guess"] == "Travel"


def test_under_bayes_a_stronger_keyword_beats_a_plain_one(sorted_mail):
    probe = message("", "telescope comet", sender="sky@stars.example")
    sorted_mail.run("method", "bayes")
    sorted_mail.run("keyword", "add", "Bills", "comet")
    sorted_mail.run("keyword", "add", "Family", "telescope")
    for folder, word in ("Bills", "comet"), ("Family", "telescope"):
        sorted_mail.run("keyword", "stronger", folder, word)
        assert sorted_mail.classify(probe)["guess"] == folder
        sorted_mail.run("undo")


def test_constraints_that_cannot_all_hold_are_named(sorted_mail):
    sorted_mail.run("method", "bayes")
    sorted_mail.run("keyword", "add", "Family", "telescope", "comet")
    assert "It cannot be" in sorted_mail.run("keyword", "add", "Bills", "comet").stdout
    unmet = {(k["folder"], k["term"]) for k in sorted_mail.records("keyword", "list") if k["unmet"]}
    assert unmet == {("Bills", "comet")}
    assert "'comet' for Bills: It cannot" in sorted_mail.run("keyword", "list").stdout
    sorted_mail.run("set", "bayes-theta", "0.4")
    assert all(keyword["unmet"] for keyword in sorted_mail.records("keyword", "list"))


def test_under_bayes_an_ignored_word_counts_for_nothing(sorted_mail):
    sorted_mail.run("method", "bayes")
    probe = message("", "supper supper holiday Invoices", sender="who@stars.example")
    sorted_mail.run("keyword", "ignore", "holiday", "invoices")
    assert sorted_mail.classify(probe)["guess"] == "Family"
    sorted_mail.run("undo")
    assert sorted_mail.classify(probe)["guess"] == "Travel"


def test_ripper_finds_another_rule_when_one_rests_on_what_is_ignored(sorted_mail):
    probe = chatter("supper", "mum@example.net", 100)
    sorted_mail.run("method", "ripper")
    assert "supper" not in sorted_mail.classify(probe)["reason"]
    sorted_mail.run("keyword", "ignore", "from:mum@example.net", "from:example.net",
                    "people:mum@example.net,bo@example.org")
    assert 'right 30 of 30 times: it mentions "supper"' in sorted_mail.classify(probe)["reason"]


def test_a_dry_run_of_a_method_changes_nothing(sorted_mail):
    (preview,) = sorted_mail.records("method", "--dry-run", "ripper")
    assert preview["judged"] == 100
    assert chosen(sorted_mail) == ["linear"]
