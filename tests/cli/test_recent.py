"""recent and trend: what was filed, why, and what the user made of it."""

import os
from datetime import datetime, timezone

import pytest

from support.mail import message
from support.topics import about, fill, imported


def arrive(mailbox, mail):
    """Delivers as procmail would, and returns the path."""
    folder = mailbox.classify(mail)["folder"] or "INBOX"
    return mailbox.deliver(folder, mailbox.run("filter", stdin=mail, text=False).stdout, None)


def rows(mailbox, *options):
    return {row["subject"]: row for row in mailbox.records("recent", *options)}


@pytest.fixture
def busy(mailbox):
    """Four deliveries: one left alone, one confirmed, one moved, and one that stayed."""
    imported(mailbox)
    mailbox.run("filing", "on")
    arrive(mailbox, about("Garden", 101, subject="mulch left"))
    confirmed = arrive(mailbox, about("Travel", 102, subject="ferry confirmed"))
    moved = arrive(mailbox, about("Music", 103, subject="choir moved"))
    arrive(mailbox, message("Strange", "Zebra crossing in Zürich", sender="new@example.com"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("learn", "Travel", confirmed)
    mailbox.move(moved, "Travel")
    mailbox.run("import", mailbox.maildir)
    return mailbox


def test_it_lists_filed_mail_newest_first_and_tells_left_from_confirmed(busy):
    listed = busy.records("recent", "--count", "3")
    assert [(r["subject"], r["act"], r["folder"], r["standing"], r["belongs"]) for r in listed] == [
        ("choir moved", "filed", "Music", "differed", "Travel"),
        ("ferry confirmed", "filed", "Travel", "agreed", "Travel"),
        ("mulch left", "filed", "Garden", "untouched", None),
    ]
    text = busy.run("recent", "--count", "3").stdout
    for phrase in ("but you put it in Travel", "said that it belongs there", "not confirmed"):
        assert text.count(phrase) == 1
    assert all(row["id"] in text and row["reason"] in text for row in listed)


def test_the_verdict_is_that_of_delivery_whatever_was_learned_since(busy):
    row = rows(busy)["choir moved"]
    assert "Music" in row["reason"] and row["confidence"] >= 0.9


def test_filters(busy):
    assert list(rows(busy, "--all", "--count", "2")) == ["Strange", "choir moved"]
    assert list(rows(busy, "--unsure", "--count", "1")) == ["Strange"]
    assert list(rows(busy, "--misfiled")) == ["choir moved"]
    assert list(rows(busy, "--search", "ZÜRICH new@example.com")) == ["Strange"]
    assert not rows(busy, "--search", "zebra mulch")
    assert not rows(busy, "--search", "z.bra")
    assert not rows(busy, "--misfiled", "--search", "zebra")


def test_unsorted_mail_gets_the_verdict_of_classify(mailbox):
    imported(mailbox)
    mail = about("Garden", 101, subject="waiting")
    mailbox.deliver("INBOX", mail, None)
    mailbox.deliver("Garden", about("Garden", 102))
    mailbox.run("import", mailbox.maildir)
    row, verdict = rows(mailbox)["waiting"], mailbox.classify(mail)
    assert (row["act"], row["standing"]) == ("would", "unsorted")
    assert all(row[key] == verdict[key] for key in ("folder", "confidence", "reason"))


def test_learned_mail_is_judged_without_what_it_taught(mailbox):
    imported(mailbox)
    mailbox.run("learn", "Music", stdin=about("Garden", 101, subject="mulch"))
    (row,) = mailbox.records("recent", "--misfiled")
    assert (row["act"], row["folder"], row["belongs"]) == ("would_have", "Garden", "Music")


def test_the_verdict_on_old_mail_does_not_depend_on_what_else_a_search_finds(mailbox):
    for number in range(6):
        mailbox.deliver("Music", about("Garden", 500 + number, subject=f"harvest hymn{number}",
                                       sender="vicar@example.org"))
    imported(mailbox, each=340)
    together = rows(mailbox, "--all", "--search", "harvest")
    assert len(together) == 6
    for subject, row in together.items():
        assert rows(mailbox, "--all", "--search", subject) == {subject: row}


def test_a_senders_controls_do_not_reach_the_terminal(mailbox):
    mailbox.run("learn", "Work", stdin=b"From: a@example.net\nSubject: =?utf-8?q?a=1B[2Jb?=\n\nx\n")
    text = mailbox.run("recent", "--all").stdout
    assert "[2Jb" in text and "\x1b" not in text


@pytest.mark.parametrize("args", [("recent", "--all", "--unsure"), ("recent", "--count", "0"),
                                  ("recent", "--search", "x" * 2000), ("trend", "--count", "0"),
                                  ("recent", "--search", b"\xff")])
def test_bad_options_are_refused(mailbox, args):
    mailbox.run(*args, status=os.EX_USAGE)


def test_without_a_store_they_say_so_and_create_none(mailbox):
    assert "whyfolder import" in mailbox.run("recent").stdout
    assert "too little mail" in mailbox.run("trend").stdout
    assert not mailbox.store.exists()


def test_the_trend_counts_deliveries_apart_from_trials(busy):
    (trend,) = busy.records("trend")
    total = {key: sum(period["delivered"][key] for period in trend["periods"])
             for key in ("messages", "filed", "corrected", "untouched")}
    assert total == {"messages": 4, "filed": 3, "corrected": 1, "untouched": 1}
    assert 0 < sum(period["tried"]["messages"] for period in trend["periods"]) <= 90
    assert trend["confusions"] == [
        {"belongs": "Travel", "taken_for": "Music", "count": 1, "filed": 1}]
    for command in ("trend", "status"):
        assert "1 message of Travel it guessed Music" in busy.run(command).stdout


def test_weeks_start_on_monday_and_empty_ones_keep_their_place(mailbox, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    for month, day in ((2, 25), (2, 26), (3, 3), (3, 11)):
        date = datetime(2024, month, day, 12, tzinfo=timezone.utc)
        mailbox.deliver("INBOX", message(date=date, x_whyfolder_status="inbox; confidence=0.10"))
    mailbox.run("import", mailbox.maildir)

    def counts(*options):
        periods = mailbox.records("trend", *options)[0]["periods"]
        return {period["start"]: period["delivered"]["messages"] for period in periods}

    assert counts("--weekly") == {
        "2024-02-19": 1, "2024-02-26": 2, "2024-03-04": 0, "2024-03-11": 1}
    assert counts() == {"2024-02": 2, "2024-03": 2}
    assert counts("--count", "1") == {"2024-03": 2}


def test_a_row_agrees_with_its_explanation_behind_a_thousand_unsorted_messages(mailbox):
    fill(mailbox)
    for number in range(1000):
        mailbox.deliver("INBOX", message(f"Unread {number}", date=datetime.now(timezone.utc)),
                        flags="")
    mailbox.run("import", mailbox.maildir)
    rows = [row for row in mailbox.records("recent", "--count", "2000")
            if row["act"] == "would_have"]
    row = rows[len(rows) // 2]
    assert mailbox.records("explain", row["id"])[0]["whereabouts"] == row


def test_a_large_trash_is_searched_in_part_and_an_empty_answer_says_so(mailbox):
    def deliver(folder, subject, age):
        when = datetime.fromtimestamp(1_700_000_000 - age, timezone.utc)
        path = mailbox.deliver(folder, message(subject, date=when))
        os.utime(path, (when.timestamp(), when.timestamp()))
        return path

    known = deliver("INBOX", "Theremin", 5000)
    mailbox.run("import", mailbox.maildir)
    known_id = rows(mailbox, "--all")["Theremin"]["id"]
    mailbox.move(known, "Trash")
    deliver("Trash", "Ocarina", 1000)
    for number in range(200):
        deliver("Trash", f"Filler{number}", number)

    limit = "only the newest 200 messages of Trash were searched"
    assert limit in mailbox.run("recent", "--search", "ocarina").stderr
    assert limit in mailbox.run("explain", "<none@example.org>", status=66).stderr
    assert mailbox.run("recent", "--search", "filler199").stderr == ""
    assert mailbox.records("explain", known_id)[0]["whereabouts"]["presence"] == "trash"


def test_a_search_covers_every_mailbox_of_the_last_import(mailbox):
    for folder in ("INBOX", "Junk"):
        (mailbox.home / "work" / folder / "cur").mkdir(parents=True)
    mailbox.run("import", mailbox.maildir, "work")
    (mailbox.home / "work/Junk/cur/1:2,").write_bytes(message("Ocarina"))
    assert rows(mailbox, "--search", "ocarina")["Ocarina"]["presence"] == "junk"


def whereabouts(mailbox, mail):
    (explained,) = mailbox.records("explain", mailbox.records("inspect", stdin=mail)[0]["id"])
    return [explained["whereabouts"][key] for key in ("lies_in", "presence")]


def test_mail_that_was_taught_from_a_file_is_found_in_junk(mailbox):
    imported(mailbox)
    mail = about("Garden", 101)
    mailbox.run("learn", "Garden", mailbox.deliver("Junk", mail))
    assert whereabouts(mailbox, mail) == ["Junk", "junk"]


def test_filed_mail_that_comes_from_the_trash_to_the_inbox_is_said_to_lie_there(mailbox):
    imported(mailbox)
    mailbox.run("filing", "on")
    path = arrive(mailbox, about("Garden", 101, subject="mulch"))
    for folder in ("Garden", "Trash", "INBOX"):
        path = mailbox.move(path, folder)
        row = rows(mailbox)["mulch"]
    assert row["standing_text"] == "but it lies in the inbox"
