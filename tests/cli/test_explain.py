"""What explain prints, and that the commands which it offers can be pasted."""

import os
import pty
import re
import subprocess

import pytest

from support.account import TIMEOUT, Account
from support.mail import message
from support.topics import about, imported

STYLES = ["keywords", "rules", "similar"]
GARDEN = about("Garden", 101, subject="Tomatoes", body="The compost and the seedlings are ready.")


def explain(mailbox, mail, *options):
    (explanation,) = mailbox.records("explain", *options, stdin=mail)
    return explanation


def highlighted(shown):
    return [shown[mark["field"]][mark["start"]:mark["end"]] for mark in shown["highlights"]
            if mark["field"] != "from"]


def on_terminal(mailbox, *args, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with subprocess.Popen(mailbox.command(*args), stdout=theirs, env=environment) as process:
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 4096):
                output += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    assert process.returncode == 0
    return output.decode().replace("\r\n", "\n")


def paste(mailbox, command, stdin=b""):
    result = subprocess.run(["sh", "-c", command], input=stdin, capture_output=True,
                            cwd=mailbox.home, timeout=TIMEOUT)
    assert result.returncode == 0, (command, result.stderr)


def commands_in(text):
    return [line.strip() for line in text.splitlines() if " --store " in line]


def test_it_names_the_words_as_the_message_spells_them(mailbox):
    imported(mailbox)
    text = mailbox.run("explain", stdin=GARDEN).stdout
    assert re.search(r"It belongs in Garden \(\d+% sure\)\.", text)
    for word in ("Tomatoes", "compost", "seedlings"):
        assert re.search(rf'^ +\d+%  "{word}"$', text, re.MULTILINE)
    assert "Text:    The compost and the seedlings are ready.\n" in text
    assert "\x1b" not in text
    assert highlighted(explain(mailbox, GARDEN)["message"]) == ["Tomatoes", "compost", "seedlings"]


def test_a_terminal_gets_colour_unless_it_is_unwanted(mailbox):
    imported(mailbox)
    path = mailbox.save(GARDEN)
    assert "The \x1b[1;32mcompost\x1b[m and" in on_terminal(mailbox, "explain", path)
    plain = on_terminal(mailbox, "explain", path, NO_COLOR="1")
    assert "The *compost* and" in plain and "\x1b" not in plain


@pytest.mark.parametrize("style", STYLES)
def test_a_senders_controls_do_not_reach_the_terminal(mailbox, style):
    imported(mailbox)
    nasty = "\x1b]0;title\x07 \x9b2J \u202e"
    mail = (f"From: a@example.net\nSubject: tomato {nasty}\n"
            f"Content-Type: text/plain; charset=utf-8\n\n{nasty}compost{nasty}\n").encode()
    text = on_terminal(mailbox, "explain", "--style", style, mailbox.save(mail), NO_COLOR="1")
    assert "title" in text and not set(text) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize("filler", ["blah ", "żółć", "語"])
def test_the_excerpt_finds_words_deep_in_a_long_text(mailbox, filler):
    imported(mailbox)
    body = f"{filler * 300} compost {filler * 300}\n\n  trellis {filler * 300}"
    shown = explain(mailbox, message("Hello", body))["message"]
    assert highlighted(shown) == ["compost", "trellis"]
    assert shown["excerpt"].count("...") == 3 and len(shown["excerpt"]) < 300
    assert "\ufffd" not in shown["excerpt"] and "\n" not in shown["excerpt"]


def test_a_kept_message_is_explained_alike_by_file_and_by_name(mailbox):
    mail = about("Garden", 101, message_id="<one@example.net>")
    path = mailbox.deliver("INBOX", mail, None)
    imported(mailbox)
    text = mailbox.run("explain", "<one@example.net>").stdout
    (whereabouts,) = re.findall("It arrived on .* it lies in the inbox.\n\nIf it arrived now:\n",
                                text)
    assert text.replace(whereabouts, "") == mailbox.run("explain", path).stdout
    assert text == mailbox.run("explain", explain(mailbox, mail)["message"]["id"]).stdout


def test_the_rule_that_fired_comes_first_with_its_record(mailbox):
    paths = imported(mailbox)
    mailbox.run("rule", "add", "Travel", "zeppelin")
    mailbox.run("rule", "add", "Travel", "compost")
    explanation = explain(mailbox, GARDEN, "--style", "rules")
    first, second = explanation["chosen"]["rules"][:2]
    having = sum(b"compost" in path.read_bytes() for path in paths["Garden"])
    assert (first["number"], first["fired"], first["matched"], first["right"]) == (
        2, True, having, 0)
    assert (second["number"], second["fits"]) == (1, False)
    assert highlighted(explanation["message"]) == ["compost"]
    assert "the best guess would be Garden" in " ".join(explanation["notes"])

    (removal,) = [fix for fix in explanation["fixes"] if " rule " in fix["command"]]
    paste(mailbox, removal["command"])
    assert mailbox.classify(GARDEN)["guess"] == "Garden"


def test_instead_says_what_a_rule_lacks(mailbox):
    imported(mailbox)
    mailbox.run("rule", "add", "Travel", "compost", "zeppelin")
    text = mailbox.run("explain", "--style", "rules", "--instead", "Travel", stdin=GARDEN).stdout
    assert 'Not so here: it mentions "zeppelin".' in text


@pytest.mark.parametrize("strays, offered", [(0, True), (5, False)])
def test_only_a_pattern_with_a_good_record_is_offered_as_a_rule(mailbox, strays, offered):
    for number in range(20):
        mailbox.deliver("Chat", message("Notice", "invoice" if number < strays else "greeting"))
        mailbox.deliver("Bills", message("Notice", "invoice"))
    mailbox.run("import", mailbox.maildir)
    explanation = explain(mailbox, message("Notice", "invoice"), "--style", "rules")
    assert explanation["chosen"]["rules"][0]["terms"] == ["invoice"]
    assert explanation["fixes"][-1]["command"].endswith(
        "rule add Bills invoice not:is:urgent") == offered


def test_a_hold_is_named_and_can_be_lifted(mailbox):
    imported(mailbox)
    mailbox.run("filing", "off", "Garden")
    mail = about("Garden", 101)
    explanation = explain(mailbox, mail)
    assert (explanation["folder"], explanation["doubt"]) == (None, "held")
    assert "you switched it off" in explanation["reason"]
    assert "only about the guess" in explanation["notes"][0]
    paste(mailbox, explanation["fixes"][0]["command"])
    assert mailbox.classify(mail)["folder"] == "Garden"


def test_a_failed_dmarc_check_is_named_and_no_rule_is_offered_against_it(mailbox):
    imported(mailbox)
    mail = about("Garden", 101, authentication_results="mx.example.org; dmarc=fail")
    explanation = explain(mailbox, mail, "--instead", "Garden")
    assert (explanation["folder"], explanation["doubt"]) == (None, "dmarc")
    assert not any(" rule " in fix["command"] for fix in explanation["fixes"])


def test_it_says_when_delivery_chose_otherwise(mailbox):
    imported(mailbox)
    delivered = mailbox.run("filter", stdin=about("Garden", 101), text=False).stdout
    mailbox.run("learn", "Music", stdin=delivered)
    text = mailbox.run("explain", stdin=delivered).stdout
    assert "when it arrived, the choice was Garden" in text


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("instead", [[], ["--instead", "INBOX"]])
def test_without_a_store_it_says_how_to_start_and_creates_none(mailbox, style, instead):
    assert "whyfolder import" in mailbox.run("explain", "--style", style, *instead,
                                             stdin=GARDEN).stdout
    assert not mailbox.store.exists()


def test_mistakes_are_named(mailbox):
    imported(mailbox, each=3)
    for args, status, words in [
        (["--style", "poem"], os.EX_USAGE, "keywords, rules and similar"),
        (["--instead", "Travle"], os.EX_USAGE, "did you mean Travel?"),
        (["missing.eml"], os.EX_NOINPUT, "missing.eml: no such file"),
        (["a", "b"], os.EX_USAGE, "usage"),
    ]:
        assert words in mailbox.run("explain", *args, stdin=GARDEN, status=status).stderr
    assert "standard input" in mailbox.run("explain", stdin=b"", status=os.EX_DATAERR).stderr


FIRST, SECOND = "-n it's $(touch owned)", '--"x" `touch owned`; \\ !* é'


@pytest.fixture
def awkward(tmp_path):
    """Every name that a command may have to carry is one that a shell would trip over."""
    mailbox = Account(tmp_path / "it's a $HOME", user="o'neil@example.org")
    for seed in range(15):
        mailbox.deliver(FIRST, about("Garden", seed, sender="-o'hara$x@example.net"))
        mailbox.deliver(SECOND, about("Travel", seed))
    mailbox.run("import", mailbox.maildir)
    return mailbox


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("instead", [[], [f"--instead={SECOND}"]])
def test_every_offered_command_works_when_pasted(awkward, style, instead):
    name = "-my 'mail'\x1b.eml"
    (awkward.home / name).write_bytes(about("Garden", 101, sender="-o'hara$x@example.net"))
    text = awkward.run("explain", "--style", style, *instead, "--", name).stdout
    commands = commands_in(text)
    assert len(commands) >= 2 and text.endswith(commands[-1] + "\n") and "\x1b" not in text
    for command in commands:
        paste(awkward, command)
        assert len(awkward.records("history")) == 1, command
        folders = {folder["name"] for folder in awkward.records("status")[0]["folders"]}
        assert folders == {"INBOX", FIRST, SECOND}, command
        awkward.run("undo")
    assert not (awkward.home / "owned").exists()


def test_the_first_command_corrects_a_message_from_standard_input(awkward):
    mail = about("Garden", 101)
    text = awkward.run("explain", f"--instead={SECOND}", stdin=mail).stdout
    assert "pipe the message into" in text
    paste(awkward, commands_in(text)[0], stdin=mail)
    assert awkward.classify(mail)["folder"] == SECOND


def test_a_keyword_that_looks_like_an_option_can_be_removed(mailbox):
    imported(mailbox)
    mailbox.run("keyword", "add", "--", "Boats", "-5 knots")
    explanation = explain(mailbox, message("Wind", "It dropped to -5 knots."))
    assert explanation["chosen"]["clues"][0]["keyword"] == "Boats"
    (removal,) = [fix for fix in explanation["fixes"] if " keyword " in fix["command"]]
    paste(mailbox, removal["command"])
    assert mailbox.records("keyword", "list") == []


def test_no_message_is_said_to_count_most_for_a_learned_rule(mailbox):
    imported(mailbox)
    mailbox.run("method", "ripper")
    text = mailbox.run("explain", "--style", "similar", stdin=about("Garden", 1)).stdout
    assert "which fits the same rule" in text
