"""The phrases by which urgent mail is known, and those that a site adds."""

import re
from pathlib import Path

import pytest

from support.mail import message

WORDINGS = Path(__file__).with_name("urgent-wordings.txt").read_text().splitlines()


@pytest.fixture
def is_urgent(mailbox):
    mailbox.run("rule", "add", "Now", "is:urgent")
    return lambda *messages: [verdict["folder"] == "Now" for verdict in
                              mailbox.records("classify", *map(mailbox.save, messages))]


def test_urgent_and_routine_mail_are_told_apart_in_seven_languages(is_urgent):
    lines = [line for line in WORDINGS if line[:1] in ("+", "-")]
    found = is_urgent(*(message(*line[2:].split(" | ")) for line in lines))
    assert [line for line, urgent in zip(lines, found, strict=True)
            if urgent != (line[0] == "+")] == []


def test_quotations_links_footers_and_posts_to_a_list_are_not_urgent(is_urgent):
    phrase = "Your payment was declined."
    assert is_urgent(
        message(body=phrase),
        message(body=f"As they wrote:\n> {phrase}"),
        message(body="See https://shop.example/reset-password for more."),
        message(body="Some news. " * 100 + phrase),
        message(body=phrase, list_post="<mailto:dev@example.org>"),
    ) == [True, False, False, False, False]


def test_a_code_is_known_by_its_shape_where_it_stands_alone(is_urgent):
    def notice(line):
        return message("Larder", f"Hello,\n\n{line}\n\nIt stops working in a quarter of an hour.")

    codes = ["482913", "482 913", "K7Q-2MX", "WRT-XKP", "4 8 2 9 1 3", "**F4K7Q**", "Yours: 7731."]
    others = ["2031", "2031-05-17", "06 12 34 56 78", "12:30", "GOOD NEWS", "4829 apples",
              "Reference: 482913", "4829130075512"]
    found = is_urgent(*map(notice, codes + others))
    assert [line for line, urgent in zip(codes + others, found, strict=True) if urgent] == codes


def test_html_with_a_box_for_each_digit_is_a_code(is_urgent):
    boxes = "".join(f"<td>{digit}</td>" for digit in "482913")
    html = f"<p>Hello,</p><table><tr>{boxes}</tr></table><p>Good for ten minutes.</p>"
    assert is_urgent(message("Larder", "See the HTML.", html=html)) == [True]


def test_the_reason_quotes_the_strongest_clue_whole(mailbox):
    mailbox.run("rule", "add", "Shop", "subject:larder", "not:is:urgent")
    code = mailbox.save(message("Larder", "K7Q-2MX\n\nType it in. It works only once."))
    assert 'a one-time code ("K7Q-2MX")' in mailbox.run("explain", code).stdout


def test_the_correction_that_explain_offers_outlasts_the_code_that_was_quoted(mailbox):
    def booking(code):
        return mailbox.save(message(f"Your locker, door {code}", f"{code}\n\nType the code in."))

    mailbox.run("rule", "add", "Shop", "from:example.net", "not:is:urgent")
    said = mailbox.run("explain", booking("K7Q-2MX")).stdout
    (term,) = re.findall("group add not-urgent '(.*)'", said)
    mailbox.run("group", "add", "not-urgent", term)
    verdicts = mailbox.records("classify", booking("P3D-9TT"),
                               mailbox.save(message("Your code", "482913")))
    assert [verdict["folder"] for verdict in verdicts] == ["Shop", None]


def test_a_sites_clues_count_once_each_and_a_long_text_needs_more(mailbox, is_urgent):
    (mailbox.config.parent / "words").write_text(
        "[a flood warning]\n+4 *water\n+4 rising\n+2 subject: river\n[any]\n-1 yesterday\n")
    mailbox.config.write_text("urgent_words = words\n")
    padding = " More news." * 40
    assert is_urgent(
        message("News", "Rising fast. Floodwater."),
        message("News", "Water, water and more water."),
        message("News", "Rising fast. Watercress."),
        message("News", "Rising yesterday. Floodwater."),
        message("News", "Rising fast. Floodwater." + padding),
        message("River", "Rising fast. Floodwater." + padding),
    ) == [True, False, False, False, False, True]


def test_a_sites_clues_add_up_with_those_built_in(mailbox, is_urgent):
    swedish = message("Hej", "Din kod:\n\n482913")
    assert is_urgent(swedish) == [False]
    (mailbox.config.parent / "words").write_text("[A one-time code]\n+3 kod\n")
    mailbox.config.write_text("urgent_words = words\n")
    assert is_urgent(swedish) == [True]


def test_a_reply_is_urgent_only_if_a_program_wrote_it_to_the_user_alone(is_urgent):
    subject, robot = "Re: Reset your password", "no-reply@desk.example"
    assert is_urgent(
        message(subject),
        message(subject, sender=robot),
        message(subject, sender=robot, list_id="<app.forge.example>"),
    ) == [False, True, False]


def test_a_site_adds_phrases_and_exceptions_in_a_file_as_windows_saves_it(mailbox, is_urgent):
    alarm, drill = message("DISK almost full"), message("Drill: payment declined")
    assert is_urgent(alarm, drill) == [False, True]
    (mailbox.config.parent / "words").write_bytes(
        "\ufeff[a server alarm]\r\ndisk|platte\u00a0... full|voll\r\n[never]\r\ndrill".encode())
    mailbox.config.write_text("urgent_words = words\n")
    assert is_urgent(alarm, drill, message("Payment declined")) == [True, False, True]


@pytest.mark.parametrize("text, complaint", [
    (b"fine\n$nothing here", 'line 2: no earlier line defines "$nothing"'),
    (b"ab* c", "at least 4 letters"),
    (b"*ab c", "at least 4 letters"),
    (b"*disk*", "only one end"),
    (b"+100 disk", "1 to 99 points"),
    (b"+4", "1 to 99 points"),
    (b"+4 disk & full", 'cannot have an "&"'),
    (b"[any]\ndisk full", "line 2: under [any], a line has to start with its points"),
    (b"gep\xe4ck", "not in UTF-8"),
    ("disk".encode("utf-16"), "not in UTF-8"),
])
def test_a_fault_in_the_sites_file_is_named(mailbox, text, complaint):
    (mailbox.config.parent / "words").write_bytes(text)
    mailbox.config.write_text("urgent_words = words\n")
    assert complaint in mailbox.run("status", status=78).stderr
