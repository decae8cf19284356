"""Explanations are true: what they claim is borne out when the mailbox is changed accordingly."""

import re
import shutil

import pytest

from support.account import Account
from support.mail import message
from support.topics import TOPICS, about, imported

METHODS = ["linear", "bayes", "ripper"]
MIXED = message("tomato mulch", "compost seedling pruning greenhouse orchard trellis, then a "
                "flight and a hotel", sender="new@example.com")


def explain(mailbox, mail, *options):
    (explanation,) = mailbox.records("explain", *options, stdin=mail)
    return explanation


def score(mailbox, mail, folder):
    explanation = explain(mailbox, mail, "--instead", folder)
    return explanation["chosen" if explanation["guess"] == folder else "other"]["score"]


def total(side):
    return side["base"] + sum(clue["share"] for clue in side["clues"]) + side["rest"]


def learn_by(mailbox, method, each=30):
    paths = imported(mailbox, each)
    mailbox.run("method", method)
    return paths


def falls(mailbox, mail, folder, paths):
    """By id, how far the folder's score drops when just that message is forgotten."""
    before = score(mailbox, mail, folder)
    copy = Account(mailbox.home / "copy")
    found = {}
    for row in mailbox.records("inspect", *paths):
        shutil.rmtree(copy.store, ignore_errors=True)
        shutil.copytree(mailbox.store, copy.store)
        copy.run("forget", row["id"])
        found[row["id"][:8]] = before - score(copy, mail, folder)
    return found


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("advised", [False, True])
def test_the_shares_add_up_to_the_score(mailbox, method, advised):
    learn_by(mailbox, method)
    if advised:
        mailbox.run("keyword", "add", "Garden", "orchard trellis", "tomato")
        mailbox.run("keyword", "weaker", "Garden", "mulch")
        mailbox.run("keyword", "against", "Travel", "hotel")
        mailbox.run("keyword", "ignore", "compost")
    chosen = explain(mailbox, MIXED)["chosen"]
    shares = [clue["share"] for clue in chosen["clues"]]
    assert 1 <= len(shares) <= 5 and shares == sorted(shares, reverse=True) and shares[-1] > 0
    assert total(chosen) == pytest.approx(chosen["score"])

    compared = explain(mailbox, MIXED, "--instead", "Travel")
    lead = compared["chosen"]["score"] - compared["other"]["score"]
    assert lead >= 0
    assert total(compared["chosen"]) == pytest.approx(lead)
    assert total(compared["other"]) == pytest.approx(-lead)


@pytest.mark.parametrize("method", METHODS)
def test_ignoring_the_top_word_lowers_the_score(mailbox, method):
    learn_by(mailbox, method)
    mail = about("Garden", 1, body="compost seedling pruning greenhouse")
    chosen = explain(mailbox, mail)["chosen"]
    top = chosen["clues"][0]
    mailbox.run("keyword", "ignore", top["term"])
    assert score(mailbox, mail, chosen["folder"]) < chosen["score"]
    after = explain(mailbox, mail)["chosen"]
    assert top["term"] not in [clue["term"] for clue in after["clues"]]


@pytest.mark.parametrize("method", ["linear", "bayes"])
def test_words_that_count_against_appear_only_when_asked(mailbox, method):
    learn_by(mailbox, method)
    plain = explain(mailbox, MIXED)
    assert plain["other"] is None
    assert not {"flight", "hotel"} & {clue["term"] for clue in plain["chosen"]["clues"]}
    other = explain(mailbox, MIXED, "--instead", "Travel")["other"]
    assert {clue["term"] for clue in other["clues"][:2]} == {"flight", "hotel"}


def test_under_linear_forgetting_the_similar_message_costs_most_and_about_as_stated(mailbox):
    paths = learn_by(mailbox, "linear", each=10)
    similar = explain(mailbox, MIXED, "--style", "similar")["chosen"]["similar"]
    found = falls(mailbox, MIXED, "Garden", paths["Garden"] + paths["Travel"][:3])
    assert max(found, key=found.get) == similar["id"]
    # Not exactly, since each word also becomes a little rarer.
    assert found[similar["id"]] == pytest.approx(similar["fall"], rel=0.15)


@pytest.mark.parametrize("one_stands_out", [False, True])
def test_under_bayes_the_similar_message_is_found_by_leaving_each_out(mailbox, one_stands_out):
    odd = [mailbox.deliver("Garden", message("Show", "orchard flight"))] if one_stands_out else []
    paths = learn_by(mailbox, "bayes", each=8)
    similar = explain(mailbox, MIXED, "--style", "similar")["chosen"]["similar"]
    found = falls(mailbox, MIXED, "Garden", odd + paths["Garden"])
    assert len(set(found.values())) > 3
    assert found[similar["id"]] == pytest.approx(similar["fall"])
    assert max(found.values()) == pytest.approx(similar["fall"])
    assert (similar["subject"] == "Show") == (similar["fall"] > 0) == one_stands_out


@pytest.mark.parametrize("method", METHODS)
def test_a_learned_message_is_not_like_itself(mailbox, method):
    paths = learn_by(mailbox, method)
    (explanation,) = mailbox.records("explain", "--style", "similar", paths["Garden"][0])
    similar = explanation["chosen"]["similar"]
    assert similar["id"] != explanation["message"]["id"]
    (earlier,) = mailbox.records("recent", "--search", similar["from"])
    assert (earlier["id"], earlier["subject"]) == (similar["id"], similar["subject"])
    assert 1 <= len(similar["words"]) <= 5
    for word in similar["words"]:
        assert word.encode() in paths["Garden"][0].read_bytes()
        assert word in similar["subject"] + similar["excerpt"]


@pytest.mark.parametrize("method", METHODS)
def test_a_learned_rule_has_its_true_record_and_is_the_cause_only_under_ripper(mailbox, method):
    mailbox.deliver("Chat", message("Notice", "invoice"))
    for number in range(20):
        mailbox.deliver("Bills", message("Notice", f"invoice number{number}"))
        mailbox.deliver("Chat", message("Notice", f"greeting other{number}"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("method", method)
    explanation = explain(mailbox, message("Notice", "Invoice enclosed"), "--style", "rules")
    rule = explanation["chosen"]["rules"][0]
    assert (rule["terms"], rule["right"], rule["matched"]) == (["invoice"], 20, 21)
    assert rule["fits"] and rule["fired"] == (method == "ripper")
    assert ("not what decided" in explanation["chosen"]["heading"]) == (method != "ripper")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("style", ["keywords", "rules", "similar"])
def test_the_verdict_is_that_of_classify(mailbox, method, style):
    learn_by(mailbox, method, each=10)
    verdict = mailbox.classify(MIXED)
    explanation = explain(mailbox, MIXED, "--style", style)
    assert {key: explanation[key] for key in verdict} == verdict


def by_correction(mailbox):
    mail = about("Garden", 101)
    mailbox.run("learn", "Garden", stdin=mail)
    return mail


def by_rule(mailbox):
    mailbox.run("rule", "add", "Garden", "from:boss@example.com")
    return about("Garden", 101, sender="boss@example.com")


def by_habit(mailbox):
    for seed in range(101, 104):
        mailbox.deliver("Garden", about("Garden", seed, list_id="<soil.example.org>"))
    mailbox.run("import", mailbox.maildir)
    return about("Garden", 104, list_id="<soil.example.org>")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("cause, arrange",
                         [("user", by_correction), ("rule", by_rule), ("habit", by_habit)])
def test_what_was_learned_is_not_given_as_the_cause_when_it_was_not(mailbox, method, cause,
                                                                    arrange):
    learn_by(mailbox, method, each=10)
    mail = arrange(mailbox)
    for style in ("keywords", "similar"):
        explanation = explain(mailbox, mail, "--style", style)
        heading = explanation["chosen"]["heading"]
        assert explanation["cause"] == cause
        assert "played no part" in heading or heading.startswith("No ")
        assert not any(" keyword " in fix["command"] for fix in explanation["fixes"])
    rules = explain(mailbox, mail, "--style", "rules")["chosen"]["rules"]
    assert [rule["number"] for rule in rules if rule["fired"]] == ([1] if cause == "rule" else [])


@pytest.mark.parametrize("method", ["linear", "bayes"])
def test_the_reason_names_the_words_that_head_the_longer_explanation(mailbox, method):
    learn_by(mailbox, method)
    for first, second, *_ in TOPICS.values():
        for times in (1, 2, 4, 8):
            explanation = explain(mailbox, message(first, f"{second} " * times))
            said = re.findall(r'"\w+"', explanation["reason"])
            listed = [clue["text"] for clue in explanation["chosen"]["clues"]]
            assert said and said == [text for text in listed if text[0] == '"'][:len(said)]
