"""Spreading keywords through unsorted mail."""

import json

from support.mail import message
from support.topics import TOPICS, about, fill, imported


def guesses(mailbox):
    lines = map(json.loads, mailbox.run("dump").stdout.splitlines())
    return {line["digest"]["subject"]: line["label"]["folder"] for line in lines
            if line["type"] == "message" and line["label"]["basis"] == "guessed"}


def unsorted(mailbox, each=30):
    """New mail in the inbox, and one keyword for each topic."""
    for topic, words in TOPICS.items():
        mailbox.run("keyword", "add", topic, words[0])
        for seed in range(each):
            mailbox.deliver("INBOX", about(topic, seed, subject=f"{topic}{seed}"), flags=None)
    mailbox.run("import", mailbox.maildir)


def test_keywords_spread_to_the_words_around_them(mailbox):
    unsorted(mailbox)
    mail = message("Note", "compost mulch", "stranger@example.com")
    assert mailbox.classify(mail)["guess"] is None
    (report,) = mailbox.records("cotrain")
    assert report["unsorted"] == 90 and report["folders"] == dict.fromkeys(TOPICS, 10)
    assert all(subject.startswith(folder) for subject, folder in guesses(mailbox).items())
    verdict = mailbox.classify(mail)
    assert (verdict["guess"], verdict["folder"]) == ("Garden", None)


def test_the_next_run_replaces_the_guesses_and_undo_brings_them_back(mailbox):
    unsorted(mailbox)
    mailbox.run("cotrain")
    first = guesses(mailbox)
    assert mailbox.records("cotrain")[0]["replaced"] == 30 and guesses(mailbox) == first

    mailbox.run("cotrain", mailbox.save(message("Given", "tomato")), mailbox.save(message()))
    assert guesses(mailbox) == {"Given": "Garden"}
    assert "Just a few words" not in mailbox.run("dump").stdout
    mailbox.run("undo")
    assert guesses(mailbox) == first


def test_a_guess_never_overrides_the_user(mailbox):
    mailbox.run("keyword", "add", "Garden", "tomato")
    mailbox.run("rule", "add", "Recipes", "soup")
    taught, forgotten, _, free = paths = [
        mailbox.save(message(subject, "tomato")) for subject in ("One", "Two", "Soup", "Free")]
    mailbox.run("learn", "Music", taught)
    mailbox.run("forget", forgotten)
    mailbox.run("cotrain", *paths, free)
    assert guesses(mailbox) == {"Free": "Garden"}
    mailbox.run("learn", "Travel", free)
    assert guesses(mailbox) == {}


def test_a_wrong_keyword_makes_no_guess_against_the_sorted_mail(mailbox):
    imported(mailbox)
    mailbox.run("keyword", "add", "Garden", "zeppelin")
    mail = about("Music", 99, subject="Zeppelin")
    (report,) = mailbox.records("cotrain", mailbox.save(mail))
    assert (report["matched"], report["guesses"]) == (1, 0)


def test_guesses_count_in_no_figure_and_are_not_passed_off_as_the_users_mail(mailbox):
    fill(mailbox)
    unsorted(mailbox)
    mail = about("Garden", 99, subject="compost", body="mulch orchard trellis seedling pruning")
    assert "like other mail in Garden" in mailbox.classify(mail)["reason"]
    keywords = mailbox.records("keyword", "list")
    mailbox.run("cotrain")
    assert mailbox.records("keyword", "list") == keywords
    assert mailbox.records("set", "threads", "off", "--dry-run")[0]["judged"] == 90
    reason = mailbox.classify(mail)["reason"]
    assert "like other mail" not in reason and "guesses" in reason


def test_it_says_what_is_missing(mailbox):
    mailbox.run("learn", "Garden", stdin=message())
    assert "no keywords" in mailbox.run("cotrain").stdout
    mailbox.run("keyword", "add", "Garden", "tomato")
    assert "no unsorted mail" in mailbox.run("cotrain").stdout
