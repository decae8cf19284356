"""Keywords: adding, weighing, ignoring, listing and suggesting."""

import pytest

from support.mail import message
from support.topics import TOPICS, about, imported


def note(body, sender="stranger@example.com"):
    return message("Note", body, sender)


def listed(mailbox):
    return [(k["folder"], k["term"], k["emphasis"]) for k in mailbox.records("keyword", "list")]


@pytest.fixture
def sorted_mail(mailbox):
    imported(mailbox)
    return mailbox


def test_a_keyword_enrols_and_guesses_a_folder_that_has_no_mail(mailbox):
    assert "no sorted mail yet" in mailbox.run("keyword", "add", "Taxes", "w-2 form").stdout
    verdict = mailbox.classify(note("Here is your W-2\nForm."))
    assert (verdict["guess"], verdict["folder"]) == ("Taxes", None)
    assert 'mentions "W-2 Form" (your keyword)' in verdict["reason"]
    assert mailbox.classify(note("A form, and a w-2."))["guess"] is None


@pytest.mark.parametrize("folder", TOPICS)
def test_a_word_never_seen_decides_the_guess_and_is_named_as_spelled(sorted_mail, folder):
    sorted_mail.run("keyword", "add", folder, "zeppelin", "quokka")
    verdict = sorted_mail.classify(note("Zeppelins ahead"))
    assert verdict["guess"] == folder
    assert '"Zeppelins" (your keyword)' in verdict["reason"] and "quokka" not in verdict["reason"]


def test_a_reason_does_not_repeat_what_a_keyword_found(sorted_mail):
    def mail(seed):
        return about("Garden", seed, sender="kim@example.com", subject="Tomato")

    sorted_mail.run("learn", "Garden", *(sorted_mail.save(mail(seed)) for seed in range(11)))
    sorted_mail.run("keyword", "add", "Garden", "from:example.com", "tomato")
    reason = sorted_mail.classify(note("tomato", "kim@example.com"))["reason"]
    assert "(your keywords)" in reason
    assert reason.count("example.com") == reason.count("tomato") == 1


def test_only_a_keyword_that_has_been_right_raises_the_confidence(sorted_mail):
    mail = note("tomato mulch zeppelin, and some weekend notes")
    before = sorted_mail.classify(mail)
    assert before["guess"] == "Garden" and before["confidence"] > 0.5
    for _ in range(2):
        sorted_mail.run("keyword", "stronger", "Garden", "zeppelin", "weekend")
    assert sorted_mail.classify(mail)["confidence"] == before["confidence"]

    mail = note("tomato, sent from my new telephone somewhere")
    before = sorted_mail.classify(mail)["confidence"]
    sorted_mail.run("keyword", "add", "Garden", "tomato")
    raised = sorted_mail.classify(mail)["confidence"]
    assert raised > before
    sorted_mail.run("rebuild")
    assert sorted_mail.classify(mail)["confidence"] == raised


def test_unproven_keywords_alone_file_nothing(sorted_mail):
    words = "alpha bravo charlie delta echo foxtrot golf india".split()
    for _ in range(2):
        sorted_mail.run("keyword", "stronger", "Music", *words)
    verdict = sorted_mail.classify(note(" ".join(words)))
    assert (verdict["guess"], verdict["folder"]) == ("Music", None)
    assert verdict["confidence"] <= 0.5


def test_stronger_and_weaker_go_step_by_step_and_stop_at_the_ends(sorted_mail):
    def steps(command, count):
        return [sorted_mail.records("keyword", command, "Garden", "mulch")[0]["emphasis"]
                for _ in range(count)]

    assert steps("stronger", 4) == ["normal", "strong", "strongest", "strongest"]
    assert steps("weaker", 7) == ["strong", "normal", "faint", "none", "weaker", "weakest",
                                  "weakest"]
    assert steps("against", 1) == ["against"]
    assert len(sorted_mail.records("history")) == 10


@pytest.mark.parametrize("command", ["weaker", "against"])
def test_a_word_that_was_only_learned_can_be_played_down(sorted_mail, command):
    mail = note("tomato trellis")
    before = sorted_mail.classify(mail)["confidence"]
    sorted_mail.run("keyword", command, "Garden", "tomato")
    assert sorted_mail.classify(mail)["confidence"] < before


def test_the_reason_says_when_a_word_against_decided(sorted_mail):
    mail = note("tomato compost mulch violin")
    assert sorted_mail.classify(mail)["guess"] == "Garden"
    sorted_mail.run("keyword", "against", "Garden", "tomato", "compost", "mulch")
    verdict = sorted_mail.classify(mail)
    assert verdict["guess"] == "Music"
    assert '"mulch", which you said should not lead to Garden' in verdict["reason"]


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
def test_an_ignored_word_is_no_reason_now_or_after_a_rebuild(sorted_mail, method):
    sorted_mail.run("method", method)
    mail = note(" ".join(TOPICS["Garden"]))
    word = sorted_mail.classify(mail)["reason"].split('"')[1]
    sorted_mail.run("keyword", "ignore", word)
    assert word not in sorted_mail.classify(mail)["reason"]
    sorted_mail.run("rebuild")
    assert word not in sorted_mail.classify(mail)["reason"]


@pytest.mark.parametrize("way", [("keyword", "remove", "tomato"), ("undo",)])
def test_a_word_that_is_no_longer_ignored_counts_as_before(sorted_mail, way):
    mail = note("tomato")
    before = sorted_mail.classify(mail)
    sorted_mail.run("keyword", "ignore", "tomato")
    sorted_mail.run("rebuild")
    assert sorted_mail.classify(mail) != before
    sorted_mail.run(*way)
    assert sorted_mail.classify(mail) == before


def test_ignoring_a_list_ends_its_habit(sorted_mail):
    def post(body):
        return message("Post", body, sender="kim@example.org", list_id="<chat.example.org>")

    sorted_mail.run("learn", "Music", *(sorted_mail.save(post(f"no. {n}")) for n in range(3)))
    assert "from the list" in sorted_mail.classify(post("Hello"))["reason"]
    sorted_mail.run("keyword", "ignore", "list:chat.example.org")
    assert "list" not in sorted_mail.classify(post("Hello"))["reason"]


def test_a_term_is_ignored_or_a_keyword_whichever_came_last(sorted_mail):
    sorted_mail.run("keyword", "add", "Garden", "Tomatoes")
    sorted_mail.run("keyword", "ignore", "tomato")
    assert listed(sorted_mail) == [(None, "tomato", "ignored")]
    assert "no longer ignored" in sorted_mail.run("keyword", "add", "Music", "tomato").stdout
    assert listed(sorted_mail) == [("Music", "tomato", "normal")]


def test_remove_takes_a_keyword_from_one_folder_or_from_all(sorted_mail):
    for folder in TOPICS:
        sorted_mail.run("keyword", "add", folder, "ticket")
    sorted_mail.run("keyword", "remove", "Music", "tickets")
    assert [folder for folder, _, _ in listed(sorted_mail)] == ["Garden", "Travel"]
    sorted_mail.run("keyword", "remove", "ticket")
    assert listed(sorted_mail) == []


def test_the_list_flags_what_the_filing_contradicts(mailbox):
    violins = sum(b"violin" in path.read_bytes() for path in imported(mailbox)["Music"])
    mailbox.run("keyword", "add", "Garden", "violin", "tomato", "zeppelin")
    mailbox.run("keyword", "against", "Travel", "hotel", "choir")
    keywords = {k["term"]: k for k in mailbox.records("keyword", "list")}
    assert {term for term, k in keywords.items() if k["contradicted"]} == {"violin", "hotel"}
    assert keywords["violin"]["record"] == {"matched": violins, "there": 0, "rival": "Music",
                                            "in_rival": violins, "untried": 0}
    assert f"! {violins} belong in Music" in mailbox.run("keyword", "list", "Garden").stdout


def test_suggestions_are_telling_words_as_spelled_that_are_new(mailbox):
    for seed in range(30):
        mailbox.deliver("Music", about("Music", seed, subject="Cellos 3671"))
    imported(mailbox, 10)
    words = mailbox.records("keyword", "suggest", "Music")
    assert words[0]["term"] == "Cellos" and (words[0]["there"], words[0]["matched"]) == (30, 30)
    assert {w["term"] for w in words[1:9]} == set(TOPICS["Music"])
    assert [w["weight"] for w in words] == sorted((w["weight"] for w in words), reverse=True)
    mailbox.run("keyword", "add", "Music", "cello")
    assert "Cellos" not in mailbox.run("keyword", "suggest", "Music").stdout
