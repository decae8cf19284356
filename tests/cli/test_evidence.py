"""What counts as the user's decision in a mailbox as people keep it, and what does not."""

import json
import time
from datetime import datetime, timedelta, timezone

import pytest

from support.mail import message
from support.owner import about, examples, fill, labels, trained

FOLDERS = ["Apollo", "Garden", "Bills"]


def catch_up(mailbox):
    return {row["folder"]: row for row in mailbox.records("import", mailbox.maildir)}


def filed(folder, mail):
    return (f"X-Whyfolder-Folder: {folder}\n"
            "X-Whyfolder-Status: file; mailbox=bo@example.org; confidence=0.97\n").encode() + mail


def mark_read(path):
    return path.rename(path.parent.parent / "cur" / (path.name.split(":")[0] + ":2,S"))


def days_ago(days):
    return datetime.now(timezone.utc) - timedelta(days=days)


@pytest.mark.parametrize("archive", ["Archive", "Archives/2020", "[Gmail]/All Mail"])
def test_archived_mail_needs_no_folder(mailbox, archive):
    for _ in range(12):
        fill(mailbox, 1, FOLDERS)
        mailbox.deliver(archive, about("INBOX"))
    row = catch_up(mailbox)[archive]
    assert (row["learned"], row["target"]) == (12, False)
    assert examples(mailbox) == dict.fromkeys(["INBOX", *FOLDERS], 12)
    assert mailbox.classify(about("INBOX"))["guess"] == "INBOX"


def test_all_mail_adds_nothing_to_labelled_mail_and_keeps_no_sent_mail(mailbox):
    labelled, sent = message("labelled"), message("my secret", sender="me@example.org")
    mailbox.deliver("Bills", labelled)
    mailbox.deliver("[Gmail]/Sent Mail", sent)
    for mail in (labelled, sent):
        mailbox.deliver("[Gmail]/All Mail", mail)
    for _ in range(2):
        catch_up(mailbox)
        assert labels(mailbox) == {"labelled": ("Bills", "lying")}
    assert b"my secret" not in (mailbox.store / mailbox.user / "data.mdb").read_bytes()


def test_only_the_newest_archived_mail_is_kept(mailbox):
    mailbox.config.write_text("max_messages = 100\n")
    paths = []
    for _ in range(3):
        for number in range(len(paths), len(paths) + 30):
            paths.append(mailbox.deliver("Archive", message(f"number {number}")))
        assert catch_up(mailbox)["Archive"]["read"] == 25
        assert len(labels(mailbox)) <= 25
    assert catch_up(mailbox)["Archive"]["read"] == 0
    assert "number 89" in labels(mailbox)

    mailbox.move(paths[20], "Bills")
    catch_up(mailbox)
    assert labels(mailbox)["number 20"][0] == "Bills"


@pytest.mark.parametrize("staying, label", [(10, ("INBOX", "moved")), (1, ("Bills", "filed"))])
def test_archiving_filed_mail_is_a_correction_unless_it_is_the_custom(mailbox, staying, label):
    for _ in range(staying):
        mailbox.deliver("Bills", filed("Bills", about("Bills")))
    catch_up(mailbox)
    for subject in ("one", "two"):
        mailbox.deliver("Archive", filed("Bills", message(subject)))
    catch_up(mailbox)
    assert labels(mailbox)["one"] == label


def test_filed_mail_teaches_once_it_has_been_read_and_left(mailbox):
    trained(mailbox)
    path = mailbox.deliver("Bills", filed("Bills", about("Bills")), flags=None)
    assert catch_up(mailbox)["Bills"]["filed"] == 1
    assert examples(mailbox)["Bills"] == 12
    mark_read(path)
    assert catch_up(mailbox)["Bills"]["accepted"] == 1
    mailbox.run("restore", stdin=mailbox.run("dump").stdout)
    assert examples(mailbox)["Bills"] == 13
    assert mailbox.records("status")[0]["filed"] == 1


def test_sorting_mail_that_was_already_read_confirms_nothing(mailbox):
    trained(mailbox, 30)
    mailbox.deliver("INBOX", about("Garden", date=days_ago(1)))
    mailbox.run("sort", "--move", mailbox.maildir)
    row = catch_up(mailbox)["Garden"]
    assert (row["filed"], row["accepted"]) == (1, 0)


def test_what_the_users_own_filter_filed_is_no_move(mailbox):
    path = mailbox.deliver("Garden", filed("Bills", message("sieved")), flags=None)
    catch_up(mailbox)
    mark_read(path)
    catch_up(mailbox)
    assert labels(mailbox)["sieved"] == ("Garden", "lying")


def test_a_backlog_teaches_nothing_until_newer_mail_has_been_filed(mailbox):
    fill(mailbox, topics=FOLDERS)
    for _ in range(8):
        mailbox.deliver("INBOX", about("INBOX"))
    mailbox.deliver("Bills", about("Bills"))
    assert catch_up(mailbox)["INBOX"]["backlog"] == 8
    assert examples(mailbox)["INBOX"] == 0
    fill(mailbox, 1, FOLDERS)
    assert catch_up(mailbox)["INBOX"]["backlog"] == 0


def test_somebody_who_keeps_mail_in_the_inbox_has_only_a_month_of_backlog(mailbox):
    for day in range(200, 180, -1):
        for topic in ("INBOX", "Bills"):
            mailbox.deliver(topic, about(topic, date=days_ago(day)))
    for day in range(170, 9, -8):
        mailbox.deliver("INBOX", about("INBOX", date=days_ago(day)))
    assert catch_up(mailbox)["INBOX"]["backlog"] == 4


@pytest.mark.parametrize("folder", ["Trash", "Junk"])
def test_unread_mail_that_is_thrown_away_is_no_decision(mailbox, folder):
    path = mailbox.deliver("INBOX", message("unwanted"), flags=None)
    catch_up(mailbox)
    mailbox.move(path, folder)
    catch_up(mailbox)
    assert labels(mailbox) == {"unwanted": (None, "unsorted")}


def test_mail_that_is_read_and_deleted_between_two_imports_needed_no_folder(mailbox):
    path = mailbox.deliver("INBOX", message("done with"), flags=None)
    catch_up(mailbox)
    mailbox.move(mark_read(path), "Trash")
    catch_up(mailbox)
    assert labels(mailbox) == {"done with": ("INBOX", "lying")}


@pytest.mark.parametrize("original, copy", [("Bills", "Garden"), ("INBOX", "Garden"),
                                            ("Garden", "INBOX")])
@pytest.mark.parametrize("delete_original", [True, False])
def test_a_copy_is_a_move_once_the_original_is_deleted(mailbox, original, copy, delete_original):
    mail = message("wanderer")
    paths = [mailbox.deliver(original, mail)]
    catch_up(mailbox)
    paths.append(mailbox.deliver(copy, mail))
    catch_up(mailbox)
    catch_up(mailbox)
    paths[not delete_original].unlink()
    catch_up(mailbox)
    folder, basis = labels(mailbox)["wanderer"]
    assert (folder, basis) == (copy, "moved") if delete_original else basis != "moved"


def expire_deleted_mail(mailbox):
    catch_up(mailbox)
    lines = mailbox.records("dump")
    for line in lines:
        if line.get("left"):
            line["left"] = int(time.time()) - 31 * 86400
    mailbox.run("restore", stdin="\n".join(map(json.dumps, lines)))
    catch_up(mailbox)


@pytest.mark.parametrize("method", ["linear", "bayes", "ripper"])
def test_deleted_mail_goes_on_teaching_without_its_text(mailbox, method):
    mailbox.run("method", method)
    paths = [mailbox.deliver("Bills", about("Bills", sender=f"billing@firm{n}.example"))
             for n in range(20)]
    fill(mailbox, 25, ["Apollo", "Garden"])
    catch_up(mailbox)
    probe = message("invoice ledger", "payment balance statement refund receipt account",
                    sender="new@example.com")
    before = mailbox.classify(probe)
    for path in paths:
        path.unlink()
    expire_deleted_mail(mailbox)

    dump = mailbox.run("dump").stdout
    assert "invoice" not in dump
    mailbox.run("restore", stdin=dump)
    after = mailbox.classify(probe)
    assert before["guess"] == after["guess"] == "Bills"
    assert after["confidence"] == pytest.approx(before["confidence"], abs=0.05)


def test_not_even_a_hash_stays_of_a_word_that_only_the_deleted_message_had(mailbox):
    fill(mailbox, 2)
    mails = [message("invoice", f"invoice {secret}") for secret in ("", "quetzal axolotl okapi")]
    paths = [mailbox.deliver("Bills", mail) for mail in mails]
    catch_up(mailbox)
    for path in paths:
        path.unlink()
    expire_deleted_mail(mailbox)

    def sizes():
        return sorted(len(line["features"]) for line in mailbox.records("dump")
                      if line["type"] == "fingerprint")

    plain, with_secrets = sizes()
    assert with_secrets == plain + 1
    mailbox.run("forget", stdin=mails[1])
    assert sizes() == [plain]
