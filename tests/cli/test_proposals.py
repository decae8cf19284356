"""The first day: folders suggest, and folders accept."""

import subprocess

import pytest

from support.mail import message
from support.newcomer import CODE, FRIEND, NEWS, SHOP, fill_inbox, letter, post, receipt
from support.owner import examples


@pytest.fixture
def newcomer(mailbox):
    fill_inbox(lambda mail: mailbox.deliver("INBOX", mail, flags=""))
    mailbox.run("import", mailbox.maildir)
    return mailbox


def proposed(mailbox):
    return {group["folder"]: group for group in mailbox.records("folders", "suggest")}


def senders(mailbox):
    mailbox.run("import", mailbox.maildir)
    return {sender["address"]: folder for folder, group in proposed(mailbox).items()
            for sender in group["senders"]}


def tree(mailbox):
    return {str(path.relative_to(mailbox.maildir)) for path in mailbox.maildir.rglob("*")}


def count(mailbox, folder):
    return len(list((mailbox.folder(folder) / "cur").iterdir()))


def deliver(mailbox, times, folder="INBOX", **fields):
    return [mailbox.deliver(folder, message(**fields)) for _ in range(times)]


def test_lists_and_automatic_mail_are_grouped_by_kind(newcomer):
    groups = proposed(newcomer)
    assert {name: group["messages"] for name, group in groups.items()} == {
        "beekeeping": 24, "Receipts": 9, "Newsletters": 6, "Notifications": 4, "Lists": 3}
    assert groups["Receipts"]["rules"][0] == [f"from:{SHOP}", "not:is:urgent"]
    assert groups["Receipts"]["urgent"] == 1
    assert [one["subject"] for one in groups["Receipts"]["typical"]] == [
        "Your order has shipped", "Ihre Rechnung"]
    text = newcomer.run("folders", "suggest").stdout
    assert "Mail from the list beekeeping goes to beekeeping, unless it is urgent." in text
    assert FRIEND not in senders(newcomer)


def test_accepting_creates_moves_and_files_and_undo_reverses_it_all(newcomer):
    before = tree(newcomer)
    text = newcomer.run("folders", "accept", "--all", "--dry-run").stdout
    assert "It would move 46 messages" in text and tree(newcomer) == before
    assert "Filing is now switched on" in newcomer.run("folders", "accept", "--all").stdout
    assert count(newcomer, "Receipts") == 9 and count(newcomer, "INBOX") == 9
    assert newcomer.records("status")[0]["filing"] and senders(newcomer) == {}
    assert [newcomer.classify(mail)["folder"] for mail in (receipt(), post(), letter())] == [
        "Receipts", "beekeeping", None]
    assert newcomer.classify(message(CODE, sender=SHOP))["folder"] is None

    (action,) = newcomer.records("history")
    assert action["moved"] == 46 and "Began to file mail into beekeeping," in action["text"]
    assert "moves 46 messages back" in newcomer.run("history").stdout
    assert "moved back" in newcomer.run("undo").stdout
    assert tree(newcomer) == before and newcomer.records("rule", "list") == []
    assert not newcomer.records("status")[0]["filing"] and len(proposed(newcomer)) == 5


def test_a_group_is_renamed_and_a_dropped_sender_stays_dropped(newcomer):
    others = set(proposed(newcomer)) - {"Receipts"}
    newcomer.run("folders", "accept", "receipts", "--as", "Money/Büro", "--without", "corner shop")
    assert count(newcomer, "Money/Büro") == 3
    assert SHOP not in senders(newcomer) and set(proposed(newcomer)) == others
    assert newcomer.classify(receipt())["folder"] is None
    newcomer.run("undo")
    assert SHOP in senders(newcomer)


def test_mail_that_is_dragged_elsewhere_later_is_learned_there(newcomer):
    newcomer.run("folders", "accept", "Receipts", "--without", SHOP)
    dropped = [path for path in (newcomer.maildir / "cur").iterdir()
               if SHOP.encode() in path.read_bytes()]
    dragged = dropped + list((newcomer.folder("Receipts") / "cur").iterdir())
    for path in dragged:
        newcomer.move(path, "Money")
    newcomer.run("import", newcomer.maildir)
    assert len(dropped) >= 6 and examples(newcomer)["Money"] == len(dragged)


@pytest.mark.parametrize("args, problem", [
    ([], "name the folders"), (["Boats"], 'no folder "Boats" is proposed'),
    (["Receipts", "--without", NEWS], "is not among the senders"),
    (["Receipts", "--as", "the inbox"], "name a folder"),
    (["Receipts", "--as", "Trash"], "never sorted into Trash")])
def test_a_slip_changes_nothing(newcomer, args, problem):
    before = tree(newcomer)
    assert problem in newcomer.run("folders", "accept", *args, status=64).stderr
    assert tree(newcomer) == before and newcomer.records("history") == []


def test_an_existing_folder_is_used_if_its_name_or_its_mail_fits(newcomer):
    deliver(newcomer, 1, "Privat/Rechnungen")
    deliver(newcomer, 3, "Reading", sender=NEWS, list_unsubscribe="<mailto:off@example.com>")
    found = senders(newcomer)
    assert (found[SHOP], found[NEWS]) == ("Privat/Rechnungen", "Reading")
    assert proposed(newcomer)["Reading"]["exists"]


def test_people_bounces_and_mail_that_has_a_rule_are_left_alone(newcomer):
    before = senders(newcomer)
    deliver(newcomer, 30, sender="boss@example.org", subject="Invoice run")
    deliver(newcomer, 5, sender="cy@example.org", subject="Away", auto_submitted="auto-replied")
    deliver(newcomer, 5, sender="dee@example.org", subject="Fwd: Sale", body="Unsubscribe here.")
    deliver(newcomer, 5, sender="fay@example.org", precedence="bulk", mailing_list="list a@b.org")
    deliver(newcomer, 5, sender="mailer-daemon@example.org", subject="Undelivered Mail")
    deliver(newcomer, 5, sender="noreply@spam.example", x_spam_flag="YES")
    deliver(newcomer, 5, sender="eve@example.com", x_ses_outgoing="1")
    deliver(newcomer, 1, "Sent", to="eve@example.com")
    newcomer.run("rule", "add", "INBOX", f"from:{NEWS}")
    assert set(senders(newcomer)) == set(before) - {NEWS}


def test_a_person_who_answers_from_a_programs_address_is_not_filed(newcomer):
    deliver(newcomer, 4, sender="help@host.example", auto_submitted="auto-generated")
    (answer,) = deliver(newcomer, 1, sender="help@host.example", subject="Re: my server")
    assert senders(newcomer)["help@host.example"] == "Notifications"
    newcomer.run("folders", "accept", "Notifications")
    assert answer.exists() and count(newcomer, "Notifications") == 8


@pytest.mark.parametrize("name, folder", [
    ("Trash", "Notifications"), ("INBOX", "Notifications"), ("../a.b/*", "a b")])
def test_a_senders_name_makes_only_a_plain_folder(mailbox, name, folder):
    deliver(mailbox, 20, sender=f'"{name}" <noreply@example.com>')
    assert senders(mailbox) == {"noreply@example.com": folder}


def test_mail_that_has_left_the_inbox_since_the_import_is_not_touched(newcomer):
    path = newcomer.deliver("INBOX", receipt())
    newcomer.run("import", newcomer.maildir)
    newcomer.move(path, "Taxes")
    assert "no longer in the inbox" in newcomer.run("folders", "accept", "Receipts").stdout
    assert count(newcomer, "Taxes") == 1


def test_an_acceptance_that_is_killed_keeps_its_rules(mailbox):
    paths = deliver(mailbox, 200, sender=SHOP, subject="Your receipt")
    mailbox.run("import", mailbox.maildir)
    before = tree(mailbox)
    with subprocess.Popen(mailbox.command("folders", "accept", "--all")) as process:
        while process.poll() is None and paths[-1].exists():
            pass
        process.kill()
    mailbox.run("import", mailbox.maildir)
    assert len(mailbox.records("rule", "list")) == len(mailbox.records("history")) == 1
    assert mailbox.records("status")[0]["filing"]
    mailbox.run("undo")
    assert tree(mailbox) == before and mailbox.records("rule", "list") == []


def test_with_nothing_to_propose_it_says_why(mailbox):
    assert "knows of no mail" in mailbox.run("folders", "suggest").stdout
    deliver(mailbox, 5)
    assert senders(mailbox) == {}
    assert "no folder to propose" in mailbox.run("folders", "accept", "--all").stdout
    assert mailbox.records("history") == []


def test_with_several_accounts_each_sender_gets_a_folder_in_their_own(mailbox):
    top = mailbox.home / "Mail"
    mails = {"home/INBOX": [post("choir") for _ in range(4)] + [post("builds")],
             "work/INBOX": [post("builds") for _ in range(3)] + [receipt() for _ in range(3)],
             "home/Receipts": []}
    for folder, inside in mails.items():
        (top / folder / "cur").mkdir(parents=True)
        for number, mail in enumerate(inside):
            (top / folder / f"cur/{number}:2,").write_bytes(mail)

    def counts():
        return {str(cur.parent.relative_to(top)): len(list(cur.iterdir()))
                for cur in top.glob("*/*/cur")}

    before = counts()
    mailbox.run("import", top)
    text = mailbox.run("folders", "accept", "--all").stdout
    assert "choir goes to home/Lists" in text and "builds goes to work/Lists" in text
    assert counts() == {"home/INBOX": 1, "home/Lists": 4, "home/Receipts": 0,
                        "work/INBOX": 0, "work/Lists": 3, "work/Receipts": 3}
    assert mailbox.classify(receipt())["folder"] == "work/Receipts"
    mailbox.run("undo")
    assert counts() == before
