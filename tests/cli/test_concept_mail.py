"""Concepts in verdicts."""

import email
import email.policy

import pytest

from support import BUILD
from support.mail import message
from support.pictures import TRACKING_PIXEL, carrying, disc, examples, landscape, png, receipt, save


@pytest.fixture
def taught(mailbox):
    others = save(mailbox.home / "in", landscape, range(3))
    mailbox.run("concept", "teach", "receipt",
                *examples(save(mailbox.home / "in", receipt, range(3)), others))
    return mailbox


@pytest.fixture
def decoder(mailbox, monkeypatch):
    """Puts a shell script in the decoder's place."""
    def replace(script):
        helpers = mailbox.home / "helpers"
        helpers.mkdir()
        (helpers / "whyfolder-decoder").write_text(f"#!/bin/sh\n{script}\n")
        (helpers / "whyfolder-decoder").chmod(0o755 if script else 0o644)
        monkeypatch.setenv("WHYFOLDER_HELPERS", str(helpers))

    return replace


def filtered(mailbox, mail):
    return email.message_from_bytes(mailbox.run("filter", stdin=mail, text=False).stdout,
                                    policy=email.policy.default)


def test_a_match_is_in_the_verdict_the_reason_and_a_header(taught):
    mail = carrying(b"not a picture", landscape(8), receipt(8), receipt(9))
    verdict = taught.classify(mail)
    assert verdict["concepts"] == ["receipt"]
    assert " scan.png looks like a receipt. A picture was passed over" in verdict["reason"]
    stamped = filtered(taught, mail)
    assert stamped.get_all("X-Whyfolder-Concept") == ["receipt"]
    assert stamped["X-Whyfolder-Reason"].split() == verdict["reason"].split()


def test_other_pictures_match_nothing_even_of_a_kind_never_taught(taught):
    verdict = taught.classify(carrying(landscape(8), disc(1), TRACKING_PIXEL))
    assert verdict["concepts"] == [] and "look" not in verdict["reason"]


def test_a_picture_that_the_decoder_refuses_is_mentioned_unlike_a_tracking_pixel(taught):
    for refused in (receipt(8)[:60], b"<svg/>"):
        verdict = taught.classify(carrying(refused, receipt(9)))
        assert verdict["concepts"] == ["receipt"] and "was passed over" in verdict["reason"]
    assert "passed over" not in taught.classify(carrying(TRACKING_PIXEL))["reason"]


def test_a_concept_of_two_examples_does_not_match_all_that_is_pale(mailbox):
    mailbox.run("concept", "teach", "receipt", *examples(
        *(save(mailbox.home / "in", draw, [0, 1]) for draw in (receipt, landscape))))
    blank = png([[(250, 250, 250)] * 96] * 72)
    chequered = png([[(20 if (x // 8 + y // 8) % 2 else 250,) * 3 for x in range(96)]
                     for y in range(72)])
    assert mailbox.classify(carrying(blank, chequered))["concepts"] == []
    assert mailbox.classify(carrying(receipt(8)))["concepts"] == ["receipt"]


def test_a_picture_that_could_not_be_looked_at_is_not_taken_for_no_match(taught, decoder):
    taught.run("rule", "add", "Chat", "from:example.net", "not:image:receipt")
    assert taught.classify(carrying(landscape(8)))["folder"] == "Chat"
    decoder("exit 1")
    assert taught.classify(carrying(receipt(8)))["folder"] is None


@pytest.mark.parametrize("unseen", [[receipt(8)[:60]], [b"<svg/>"], [landscape(8)] * 16],
                         ids=["damaged", "another format", "one too many"])
def test_no_rule_moves_mail_because_of_a_picture_that_was_passed_over(taught, unseen):
    taught.run("rule", "add", "Chat", "from:example.net", "not:image:receipt")
    assert taught.classify(carrying(landscape(9), TRACKING_PIXEL))["folder"] == "Chat"
    mail = carrying(landscape(9), *unseen)
    verdict = taught.classify(mail)
    assert verdict["folder"] is None and "Your rule 1 was not followed" in verdict["reason"]

    taught.run("rule", "add", "Receipts", "from:example.net")
    verdict = taught.classify(mail)
    assert verdict["folder"] is None
    assert "stays here because what your rule 1 excludes could not be checked" in verdict["reason"]
    assert taught.records("explain", stdin=mail)[0]["doubt"] == "unseen_part"
    assert taught.classify(carrying(receipt(9), b"<svg/>"))["folder"] == "Receipts"


def test_an_unseen_picture_holds_no_mail_that_goes_to_one_folder_either_way(taught):
    mail = carrying(landscape(9), b"<svg/>")
    taught.run("rule", "add", "Chat", "from:example.net", "not:image:receipt")
    taught.run("rule", "add", "Chat", "to:example.org")
    verdict = taught.classify(mail)
    assert verdict["folder"] == "Chat" and "not followed" not in verdict["reason"]
    taught.run("rule", "add", "Views", "attachment:image", "not:image:receipt")
    taught.run("rule", "move", "3", "2")
    assert taught.classify(mail)["folder"] is None


def test_a_rule_and_a_reason_say_when_their_concept_cannot_be_trusted(taught):
    taught.run("rule", "add", "Chat", "from:example.net", "not:image:receipt")
    assert "cannot be trusted" not in taught.run("rule", "list").stdout
    assert "cannot be trusted" not in taught.classify(carrying(b"<svg/>"))["reason"]
    taught.run("concept", "pool", "remove", "in")
    assert "“receipt” cannot be trusted yet" in taught.run("rule", "list").stdout
    assert '"receipt" cannot be trusted yet' in taught.classify(carrying(landscape(9)))["reason"]


def test_groups_go_by_what_is_certain_of_unseen_pictures(taught, decoder):
    taught.run("group", "add", "bills", "image:receipt", "from:example.net")
    taught.run("group", "add", "plain", "not:image:receipt")
    taught.run("rule", "add", "Twice", "from:example.net", "not:group:plain")
    assert taught.classify(carrying(receipt(8)))["folder"] == "Twice"
    taught.run("rule", "add", "Bills", "group:bills")
    decoder("exit 1")
    assert taught.classify(carrying(receipt(8)))["folder"] == "Bills"


def test_a_rule_about_a_message_goes_before_the_picture_rule_that_takes_it(taught):
    taught.run("rule", "add", "Receipts", "image:receipt")
    mail = carrying(receipt(8))
    taught.run("rule", "add", "Ana", "from:example.net", "--about", taught.save(mail))
    assert taught.classify(mail)["folder"] == "Ana"


def test_a_sender_cannot_forge_a_match(taught):
    assert "X-Whyfolder-Concept" not in filtered(taught, message(x_whyfolder_concept="receipt"))


def test_strictness_applies_to_mail(taught):
    taught.run("concept", "strictness", "receipt", "99")
    assert taught.classify(carrying(receipt(8)))["concepts"] == []


def test_only_the_largest_sixteen_pictures_are_looked_at(taught):
    larger = [b"x" * (len(receipt(8)) + 1)] * 16
    assert taught.classify(carrying(*[b"x"] * 30, receipt(8)))["concepts"] == ["receipt"]
    assert taught.classify(carrying(receipt(8), *larger[1:]))["concepts"] == ["receipt"]
    passed_over = taught.classify(carrying(receipt(8), *larger))
    assert passed_over["concepts"] == []
    assert passed_over["reason"].endswith(" Only its 16 largest pictures were looked at.")


def test_rules_and_keywords_take_the_term(taught):
    taught.run("learn", "Other", stdin=message("Minutes", "Of today.", sender="e@example.com"))
    taught.run("keyword", "add", "Bills", "image:receipt")
    assert taught.classify(carrying(receipt(8)))["guess"] == "Bills"
    taught.run("rule", "add", "Receipts", "image:Receipt")
    assert taught.classify(carrying(receipt(8)))["folder"] == "Receipts"
    assert taught.classify(carrying(landscape(8)))["folder"] is None


@pytest.mark.parametrize("command", ["rule", "keyword"])
def test_a_mistyped_concept_is_refused(taught, command):
    complaint = taught.run(command, "add", "Receipts", "image:reciept", status=64).stderr
    assert 'did you mean "receipt"' in complaint


@pytest.mark.parametrize("script", ["kill -KILL $$", "exec sleep 100", ""],
                         ids=["crashes", "hangs", "cannot be run"])
def test_mail_is_judged_by_its_text_when_the_decoder_fails(taught, decoder, script):
    mail = carrying(receipt(8))
    taught.run("learn", "Letters", stdin=mail)
    decoder(script)
    verdict = taught.classify(mail)
    assert (verdict["folder"], verdict["concepts"]) == ("Letters", [])
    assert verdict["reason"].endswith("Its pictures could not be looked at.")


def test_one_decoder_serves_many_pictures(taught, decoder):
    decoder(f"echo >>{taught.home}/starts; exec {BUILD}/tools/whyfolder-decoder")
    assert taught.classify(carrying(landscape(8), b"junk", receipt(8)))["concepts"] == ["receipt"]
    assert (taught.home / "starts").read_text() == "\n"


def test_a_mailbox_without_concepts_starts_no_decoder(taught, decoder):
    taught.run("concept", "delete", "receipt")
    decoder(f"echo >>{taught.home}/starts")
    assert taught.classify(carrying(receipt(8)))["concepts"] == []
    assert not (taught.home / "starts").exists()


def test_without_the_trainer_a_concept_rests_until_a_rebuild(taught, decoder, monkeypatch):
    dump = taught.run("dump").stdout
    taught.run("concept", "delete", "receipt")
    decoder("")
    taught.run("restore", stdin=dump)
    assert "not installed" in taught.run("concept", "list", status=78).stderr
    monkeypatch.delenv("WHYFOLDER_HELPERS")
    assert "whyfolder rebuild" in taught.run("concept", "list").stdout
    taught.run("rebuild")
    assert taught.classify(carrying(receipt(8)))["concepts"] == ["receipt"]
