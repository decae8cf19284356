"""The strongest keyword decides, and a reason respects what the user said of a word."""

import pytest

from support.mail import message
from support.topics import about, imported
from support.web import serving


def make_strongest(mailbox, folder, term):
    for _ in range(3):
        (keyword,) = mailbox.records("keyword", "stronger", folder, term)
    assert keyword["emphasis"] == "strongest"


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
def test_the_strongest_keyword_decides_for_a_folder_and_for_the_inbox(mailbox, method):
    imported(mailbox)
    mailbox.run("method", method)
    for_music, for_inbox = (about("Garden", 77, subject=word) for word in ("oboe", "frost"))
    assert mailbox.classify(for_music)["guess"] == "Garden"
    make_strongest(mailbox, "Music", "oboe")
    make_strongest(mailbox, "INBOX", "frost")

    verdict = mailbox.classify(for_music)
    assert verdict["folder"] == "Music" and '"oboe" (your keyword)' in verdict["reason"]
    verdict = mailbox.classify(for_inbox)
    assert (verdict["folder"], verdict["guess"]) == (None, "INBOX")

    (explained,) = mailbox.records("explain", stdin=for_music)
    chosen = explained["chosen"]
    parts = chosen["base"] + chosen["rest"] + sum(clue["share"] for clue in chosen["clues"])
    assert parts == pytest.approx(chosen["score"], abs=1e-4)


def test_the_strongest_keyword_overrules_a_habit_but_not_a_rule(mailbox):
    listed = {"list_id": "<diggers.example.org>"}
    for seed in range(100, 112):
        mailbox.deliver("Garden", about("Garden", seed, **listed))
    imported(mailbox)
    post = about("Garden", 77, subject="frost", **listed)
    assert mailbox.records("explain", stdin=post)[0]["cause"] == "habit"
    make_strongest(mailbox, "INBOX", "frost")
    assert mailbox.classify(post)["folder"] is None
    mailbox.run("rule", "add", "Travel", "frost")
    assert mailbox.classify(post)["folder"] == "Travel"


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
def test_a_reason_never_cites_a_word_that_was_given_to_another_folder(mailbox, method):
    imported(mailbox)
    mailbox.run("method", method)
    mail = about("Garden", 77)
    cited = mailbox.classify(mail)["reason"].split('"')[1]
    mailbox.run("keyword", "add", "Music", cited)
    verdict = mailbox.classify(mail)
    assert verdict["guess"] == "Garden"
    assert cited not in verdict["reason"] and "Nothing in it" not in verdict["reason"]


def test_words_like_another_are_those_that_keep_it_company(mailbox):
    for n in range(6):
        mailbox.deliver("Garden", message(f"Bees {n}", "The hive made honey and wax."))
        mailbox.deliver("Garden", message(f"Pond {n}", "The lilies hide frogs."))
    imported(mailbox)
    family = mailbox.records("keyword", "suggest", "Garden", "--like", "hive")
    terms = {word["term"] for word in family}
    assert {"honey", "wax"} <= terms and not {"hive", "frogs", "tomato"} & terms
    assert all(word["there"] == word["matched"] == 6 for word in family)
    # A folder that has no such mail yet borrows the family from where it is.
    borrowed = mailbox.records("keyword", "suggest", "Music", "--like", "hive")
    assert ("honey", 0) in {(word["term"], word["there"]) for word in borrowed}
    assert "No further word" in mailbox.run("keyword", "suggest", "Garden", "--like", "yak").stdout


def test_a_history_number_is_never_used_twice(mailbox):
    def newest():
        return mailbox.records("history")[0]["number"]

    used = []
    for word in ("alpha", "beta"):
        mailbox.run("keyword", "add", "Garden", word)
        used.append(newest())
        mailbox.run("undo")
    mailbox.run("keyword", "add", "Garden", "gamma")
    used.append(newest())
    mailbox.run("restore", mailbox.save(mailbox.run("dump", text=False).stdout))
    mailbox.run("keyword", "add", "Garden", "delta")
    assert used + [newest()] == [1, 2, 3, 4]


def test_the_page_finds_words_like_another_and_names_an_unmet_keyword(mailbox):
    for n in range(6):
        mailbox.deliver("Garden", message(f"Bees {n}", "The hive made honey."))
    imported(mailbox)
    mailbox.run("method", "bayes")
    mailbox.run("keyword", "add", "Music", "telescope", "comet")
    mailbox.run("keyword", "add", "Garden", "comet")
    unmet = next(one for one in mailbox.records("keyword", "list") if one["unmet"])
    with serving(mailbox.command("web")) as web:
        assert unmet["unmet"] in web.get("folder", name=unmet["folder"], whole="1").text
        family = web.get("folder", name="Garden", like="hive", part="telling").text
    assert "honey" in family and "trellis" not in family
