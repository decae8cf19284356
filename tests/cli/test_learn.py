"""Corrections, and what verdicts and reasons make of them."""

import re

import pytest

from support.account import Account
from support.mail import message
from support.owner import TOPICS, about, examples, fill, labels, probes, trained


def test_a_corrected_message_classifies_as_corrected(mailbox):
    trained(mailbox)
    mail = about("Garden")
    mailbox.run("learn", "Bills", stdin=mail)
    as_delivered = b"Return-Path: <x@example.net>\r\n" + mail.replace(b"\n", b"\r\n")
    verdict = mailbox.classify(as_delivered)
    assert (verdict["folder"], verdict["confidence"]) == ("Bills", 1)
    assert "yourself" in verdict["reason"]
    mailbox.run("learn", "inbox", stdin=mail)
    assert mailbox.classify(mail)["folder"] is None


def test_a_correction_changes_the_guess_for_the_next_message(mailbox):
    trained(mailbox)

    def lesson():
        return message("Violin lesson", "Rosin, bow and scales.", sender="vera@example.com")
    mailbox.run("learn", "Music", stdin=lesson())
    assert mailbox.classify(lesson())["guess"] == "Music"


def test_learning_the_same_again_changes_nothing(mailbox):
    trained(mailbox)
    mail = about("Garden")
    mailbox.run("learn", "Bills", stdin=mail)
    before = (mailbox.store / mailbox.user / "data.mdb").read_bytes()
    assert mailbox.records("learn", "Bills", stdin=mail)[0]["unchanged"] == 1
    assert (mailbox.store / mailbox.user / "data.mdb").read_bytes() == before


def test_learning_in_another_folder_replaces_the_label(mailbox):
    mail = message()
    mailbox.run("learn", "One", stdin=mail)
    mailbox.run("learn", "Two", stdin=mail)
    assert examples(mailbox) == {"INBOX": 0, "One": 0, "Two": 1}


def test_learning_folder_by_folder_gives_the_model_of_importing(mailbox, tmp_path):
    paths = fill(mailbox, topics=["Apollo", "Garden", "Bills"])
    mailbox.run("import", mailbox.maildir)
    other = Account(tmp_path / "other")
    for folder in paths:
        other.run("learn", folder, *paths[folder])
    files = probes(mailbox)
    assert other.records("classify", *files) == mailbox.records("classify", *files)


def test_learning_old_mail_one_file_at_a_time_is_put_in_order_too(mailbox):
    """The last of these is the 101st out of order."""
    paths = fill(mailbox, 35)
    for folder in TOPICS:
        for path in paths[folder][:35 if folder != "INBOX" else 33]:
            mailbox.run("learn", folder, path)
    files = probes(mailbox)
    one_by_one = mailbox.records("classify", *files)
    mailbox.run("rebuild")
    assert mailbox.records("classify", *files) == one_by_one


def test_one_bad_file_stops_learn_before_anything_changes(mailbox):
    result = mailbox.run("learn", "Bills", mailbox.save(message()), "missing.eml", status=66)
    assert "missing.eml" in result.stderr
    assert not mailbox.store.exists()


@pytest.mark.parametrize("command", [["learn", "Bills"], ["forget"], ["cotrain"], ["inspect"],
                                     ["classify"], ["explain"]])
def test_an_mbox_is_not_taken_for_its_first_message(mailbox, command):
    trained(mailbox, 1)
    postmark = b"From ana@example.net Mon Jan  5 10:00:00 2026\n"
    one = postmark + message(body="Dear Bo,\n\nFrom now on I pay.") + b"\n"
    mailbox.run(*command, mailbox.save(one))
    two = mailbox.save(one + postmark + message())
    assert "mbox of several" in mailbox.run(*command, two, status=65).stderr


@pytest.mark.parametrize("name", ["Trash", "", "../x", "a//b", "bell\a"])
def test_a_name_that_cannot_be_a_target_is_refused(mailbox, name):
    mailbox.run("learn", name, stdin=message(), status=64)
    assert not mailbox.store.exists()


def test_a_nearly_existing_folder_is_queried_but_accepted(mailbox):
    trained(mailbox)
    assert "did you mean Garden" in mailbox.run("learn", "Gardn", stdin=message()).stderr
    assert examples(mailbox)["Gardn"] == 1


@pytest.mark.parametrize("name", ["INBOX.Garden", "Inbox/Garden"])
def test_a_folder_named_as_if_below_the_inbox_is_queried(mailbox, name):
    trained(mailbox, 1)
    assert "did you mean Garden" in mailbox.run("learn", name, stdin=message()).stderr


def test_learn_says_when_it_makes_a_folder(mailbox):
    assert "Music is a new folder" in mailbox.run("learn", "Music", stdin=message()).stdout
    assert "new folder" not in mailbox.run("learn", "Music", stdin=message()).stdout


def test_forget_is_final_and_import_respects_it(mailbox):
    path = mailbox.deliver("Bills", message("private", "quetzal"))
    trained(mailbox)
    mailbox.run("learn", "Garden", path)
    mailbox.run("forget", path)
    assert "private" not in mailbox.run("history").stdout
    mailbox.run("undo")
    mailbox.deliver("Apollo", path.read_bytes())
    mailbox.run("import", mailbox.maildir)
    assert "private" not in labels(mailbox)
    assert set(examples(mailbox).values()) == {12}
    assert "quetzal" not in mailbox.classify(message("new", "quetzal"))["reason"]


def test_a_new_user_is_told_that_there_is_too_little_mail(mailbox):
    verdict = mailbox.classify(message())
    assert (verdict["folder"], verdict["guess"], verdict["confidence"]) == (None, None, 0)
    assert "too little" in verdict["reason"]
    trained(mailbox, 2)
    verdict = mailbox.classify(about("Bills"))
    assert (verdict["folder"], verdict["guess"]) == (None, "Bills")
    assert "too little" in verdict["reason"]
    assert "too little" in mailbox.run("status").stdout


def test_one_folder_alone_catches_nothing(mailbox):
    for _ in range(30):
        mailbox.deliver("Bills", about("Bills"))
    mailbox.run("import", mailbox.maildir)
    assert mailbox.classify(about("Garden"))["folder"] is None


def test_unrelated_mail_stays_in_the_inbox(mailbox):
    trained(mailbox)
    mail = message("Chess openings", "Gambits, please.", sender="x@chess.example")
    assert mailbox.classify(mail)["folder"] is None


def test_reasons_spell_words_as_the_message_does(mailbox):
    trained(mailbox)
    mail = message("Hi", "INVOICES and Refunded Payments", sender="x@other.example")
    quoted = re.findall(r'"(.*?)"', mailbox.classify(mail)["reason"])
    assert quoted and set(quoted) <= {"INVOICES", "Refunded", "Payments"}


def test_only_a_sender_who_usually_goes_there_is_said_to(mailbox):
    trained(mailbox)
    bare = message("Note", "ledger", sender="billing@example.net")
    assert mailbox.classify(bare)["reason"].startswith(
        "Mail from billing@example.net usually goes to Bills")
    assert "usually" not in mailbox.classify(about("Bills", sender="gus@example.net"))["reason"]


def test_the_mailboxs_language_decides_the_stems(mailbox):
    trained(mailbox)
    mailbox.run("learn", "Haus", stdin=message("x", "Wohnungen", sender="a@one.example"))
    probe = message("y", "Wohnung", sender="b@two.example")
    assert "Wohnung" not in mailbox.classify(probe)["reason"]
    mailbox.run("set", "language", "de")
    assert '"Wohnung"' in mailbox.classify(probe)["reason"]
    mailbox.run("undo")
    assert "Wohnung" not in mailbox.classify(probe)["reason"]

    mailbox.config.write_text("language = german\n")
    mailbox.run("import", mailbox.maildir)
    assert '"Wohnung"' in mailbox.classify(probe)["reason"]


def test_boldness_and_a_folders_switch_decide_what_is_filed(mailbox):
    trained(mailbox)
    mail = about("Bills")
    mailbox.run("set", "boldness", "0.99999")
    assert mailbox.classify(mail)["folder"] is None
    mailbox.run("set", "boldness", "default")
    assert mailbox.classify(mail)["folder"] == "Bills"
    mailbox.run("filing", "off", "Bills")
    assert mailbox.classify(mail)["folder"] is None
    assert "careful" in mailbox.run("set", "boldness", "very", status=64).stderr
    assert "did you mean Bills" in mailbox.run("filing", "on", "bils", status=64).stderr


def test_a_perfect_record_does_not_make_it_sure_of_mail_from_somewhere_new(mailbox):
    trained(mailbox, 100)
    mail = message("Chess club", "Openings, gambits, endgames and one refund.",
                   sender="x@chess.example")
    verdict = mailbox.classify(mail)
    assert (verdict["folder"], verdict["guess"]) == (None, "Bills")
