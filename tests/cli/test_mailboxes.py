"""Mailboxes as people keep and export them, through the real command."""

import gzip

from support.mail import message
from support.topics import about

POSTMARK = b"From 1@xxx Thu Jan 01 00:00:00 +0000 2026\n"


def rows(mailbox, top):
    return {row["found_as"] or row["folder"]: row for row in mailbox.records("import", top)}


def test_no_special_folder_of_any_account_is_a_target(mailbox):
    top = mailbox.home / "Mail"
    folders = ["home/INBOX", "home/Garden", "home/[Gmail].Papierkorb", "home/[Gmail]/Wichtig",
               "work/INBOX", "work/Trash", "work/Drafts", "work/Archive"]
    for folder in folders:
        (top / folder / "cur").mkdir(parents=True)
        (top / folder / "cur/1:2,S").write_bytes(message())
    found = rows(mailbox, top)
    assert [name for name, row in found.items() if row["target"]] == ["home/Garden"]
    assert found["work/INBOX"]["folder"] == found["home/INBOX"]["folder"] == "INBOX"
    mailbox.run("learn", "work/Drafts", stdin=message(), status=64)


def test_a_folder_that_only_shares_the_name_of_sent_mail_is_filed_into_on_request(mailbox):
    for folder in ["Invoices/Sent", "Invoices/Sent/2019", "Old/Sent", "Old/Trash", "INBOX/Outbox",
                   "Trash/Sent", "Trash"]:
        mailbox.deliver(folder, message(folder))

    def having(field):
        return [name for name, row in rows(mailbox, mailbox.maildir).items() if row[field]]

    assert having("learned") == ["Invoices/Sent", "Invoices/Sent/2019"] and not having("target")
    mailbox.run("learn", "Old/Sent", stdin=message(), status=64)
    mailbox.run("rule", "add", "Invoices/Sent", "invoice")
    mail = message("An invoice")
    mailbox.deliver("INBOX", mail, None)
    mailbox.run("sort", "--move")
    assert mailbox.find(mail, "Invoices/Sent")
    mailbox.run("filing", "on", "Invoices/Sent")
    assert having("target") == ["Invoices/Sent"]


def test_a_second_trash_or_junk_folder_is_special_wherever_it_lies(mailbox):
    folders = ["Trash", "Junk", "Old/Trash", "Old/Trash/Bills", "Lab/Spam", "Deleted Items (2)"]
    for folder in folders:
        mailbox.deliver(folder, message(folder))
    found = rows(mailbox, mailbox.maildir)
    assert not any(row["target"] or row["learned"] for row in found.values())
    for folder in folders:
        mailbox.run("rule", "add", folder, "invoice", status=64)


def test_nothing_is_filed_into_a_trash_that_an_older_store_has_learned(mailbox):
    mailbox.run("rule", "add", "Old/Things", "invoice")
    mailbox.run("filing", "on", "Old/Things")
    assert mailbox.classify(message("An invoice"))["folder"] == "Old/Things"
    dump = mailbox.run("dump").stdout.replace("Old/Things", "Old/Trash")
    mailbox.run("restore", stdin=dump)
    verdict = mailbox.classify(message("An invoice"))
    assert (verdict["folder"], verdict["guess"]) == (None, "Old/Trash")


def test_the_labels_of_a_gmail_export_are_learned(mailbox):
    path = mailbox.home / "All mail Including Spam and Trash.mbox"
    labels = {"Music": b"Archived,Opened,Gigs", "Garden": b"Archived,Home/Garden",
              "Travel": b"Trash,Gigs"}
    path.write_bytes(b"".join(
        POSTMARK + b"X-GM-THRID: 1\nX-Gmail-Labels: %s\n%s\n" % (labels[topic], about(topic, seed))
        for seed in range(10) for topic in labels))
    found = rows(mailbox, path)
    assert {name: row["learned"] for name, row in found.items()} == {
        "Gigs": 10, "Home/Garden": 10, "Trash": 0}
    assert mailbox.classify(about("Music", 99))["guess"] == "Gigs"


def test_mail_that_is_not_read_is_named_with_the_cause_and_is_no_target(mailbox):
    top = mailbox.home / "mail"
    top.mkdir()
    (top / "Bills").write_bytes(POSTMARK + message())
    for number in range(25):
        (top / f"old-{number:02}.gz").write_bytes(gzip.compress(POSTMARK + message()))
    found = rows(mailbox, top)
    assert "compressed with gzip" in found["old-00.gz"]["skipped"]
    assert "5 more files" in found["old-19.gz"]["skipped"]
    assert mailbox.run("folders").stdout.split() == ["INBOX", "Bills"]
