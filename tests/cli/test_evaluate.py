"""evaluate: the trial run, which stores nothing."""

import os
from datetime import datetime, timedelta, timezone

from support.mail import message
from support.topics import about, fill, imported


def evaluate(mailbox, method="linear"):
    (result,) = mailbox.records("evaluate", "--method", method, mailbox.maildir)
    result["folders"] = {row["folder"]: row for row in result["folders"]}
    return result


def files_of(directory):
    return {path: path.read_bytes() for path in directory.rglob("*")
            if path.is_file() and path.name != "lock.mdb"}


def test_it_reports_each_method_and_folder_and_creates_nothing(mailbox):
    fill(mailbox)
    before = files_of(mailbox.home)
    results = mailbox.records("evaluate", mailbox.maildir)
    assert [(r["method"], r["in_use"]) for r in results] == [
        ("linear", True), ("bayes", False), ("ripper", False)]
    for result in results:
        assert result["messages"] == 90 and result["latest"]["messages"] == 22
        assert [row["folder"] for row in result["folders"]] == ["Garden", "Music", "Travel"]
        for key in ("messages", "right", "filed", "filed_right"):
            assert sum(row[key] for row in result["folders"]) == result[key]
        assert result["latest"]["accuracy"] > 0.8 and not result["personal"]
    assert results[0]["filed"] > 0 and results[0]["precision"] == 1
    assert mailbox.records("evaluate", "--method", "ripper", mailbox.maildir) == results[2:]

    text = mailbox.run("evaluate", mailbox.maildir).stdout
    assert all(word in text for word in ("90 messages", "Garden", "bayes", "ripper"))
    assert files_of(mailbox.home) == before and not mailbox.store.exists()


def test_no_message_is_judged_by_itself_or_by_later_mail(mailbox):
    for number in range(30):
        mailbox.deliver(f"Only{number}", message(f"word{number}", f"word{number}"))
    mailbox.run("import", mailbox.maildir)
    assert [result["right"] for result in mailbox.records("evaluate", mailbox.maildir)] == [0, 0, 0]


def test_it_agrees_with_classifying_and_importing_one_by_one(mailbox):
    filed = right = 0
    for seed in range(14):
        for topic in ("Garden", "Travel"):
            mail = about(topic, seed)
            verdict = mailbox.classify(mail)
            right += verdict["guess"] == topic
            filed += verdict["folder"] is not None
            mailbox.deliver(topic, mail)
            mailbox.run("import", mailbox.maildir)
    result = evaluate(mailbox)
    assert (result["right"], result["filed"]) == (right, filed) and filed > 0


def test_mistakes_count_against_the_folder_that_they_went_to(mailbox):
    fill(mailbox)
    mailbox.deliver("INBOX", about("Garden", 101))
    mailbox.deliver("Music", about("Travel", 102))
    result = evaluate(mailbox)
    assert result["filed"] - result["filed_right"] == 2 and result["filed_from_inbox"] == 1
    wrong = {name: row["filed"] - row["filed_right"] for name, row in result["folders"].items()}
    assert wrong == {"INBOX": 0, "Garden": 1, "Music": 0, "Travel": 1}
    assert {(row["belongs"], row["taken_for"]) for row in result["confusions"] if row["filed"]} == {
        ("INBOX", "Garden"), ("Music", "Travel")}


def test_folders_and_mail_are_left_out_as_import_leaves_them_out(mailbox):
    for seed in range(30):
        mailbox.deliver("Garden", about("Garden", seed))
        mailbox.deliver("2019", about("Travel", seed))
    mailbox.deliver("Trash", about("Music"))
    mailbox.deliver("INBOX", about("Music"), None)
    mailbox.deliver("Garden", about("Garden", x_whyfolder_folder="Garden",
                                    x_whyfolder_status="file; confidence=0.99"))
    result = evaluate(mailbox)
    assert (result["messages"], result["unsorted"], result["filed_by_us"]) == (60, 1, 1)
    dated = result["folders"]["2019"]
    assert dated["right"] > 20 and dated["filed"] == 0 and "year" in dated["held"]
    assert "Trash" in mailbox.run("evaluate", mailbox.maildir).stdout


def test_a_folder_that_is_idle_now_was_filed_into_in_its_day(mailbox):
    start = datetime(2015, 1, 1, tzinfo=timezone.utc)
    for seed in range(30):
        for topic in ("Garden", "Travel"):
            mailbox.deliver(topic, about(topic, seed, date=start + timedelta(days=seed)))
    mailbox.deliver("Music", about("Music"))
    assert evaluate(mailbox)["folders"]["Garden"]["filed"] > 0


def test_the_users_own_choices_apply_and_their_store_stays_as_it_is(mailbox):
    imported(mailbox)
    mailbox.run("rule", "add", "Music", "from:example.net")
    mailbox.run("method", "bayes")
    before = files_of(mailbox.store)
    results = mailbox.records("evaluate", mailbox.maildir)
    assert [result["method"] for result in results] == ["bayes", "linear", "ripper"]
    assert all((r["personal"], r["filed"], r["filed_right"]) == (True, 90, 30) for r in results)
    assert "Your own options, keywords and rules" in mailbox.run("evaluate", mailbox.maildir).stdout
    assert files_of(mailbox.store) == before


def test_nothing_to_try_and_mistakes_are_told(mailbox):
    assert "no sorted mail" in mailbox.run("evaluate", mailbox.maildir).stdout
    assert evaluate(mailbox)["accuracy"] is None
    assert "nowhere" in mailbox.run("evaluate", "nowhere", status=os.EX_NOINPUT).stderr
    result = mailbox.run("evaluate", "--method", "magic", mailbox.maildir, status=os.EX_USAGE)
    assert "magic" in result.stderr
