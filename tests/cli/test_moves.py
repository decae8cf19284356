"""Moves by IMAP, given to whyfolder-spool as Dovecot gives them."""

import fcntl
import json
import os
import subprocess
import time

import pytest

from support import BUILD
from support.mail import message
from support.topics import about, imported

SPOOL = BUILD / "tools/whyfolder-spool"
BULK = 51
HABIT = "You keep moving mail from"


class Imap:
    def __init__(self, mailbox):
        self.mailbox = mailbox
        self.directory = mailbox.store / mailbox.user
        mailbox.config.write_text(f"store = {mailbox.store}\nseparator = .\n")

    def move(self, mail, source, target, cause="COPY", user=None, status=0):
        command = [SPOOL, "--config", self.mailbox.config, user or self.mailbox.user, cause]
        done = subprocess.run([*command, source, target], input=mail, capture_output=True)
        assert done.returncode == status, done.stderr
        return done.stderr.decode()

    def append(self, mail, target):
        self.move(mail, target, target, "APPEND")

    def learn(self):
        return self.mailbox.records("moves")[0]["learned"]

    def status(self):
        return self.mailbox.records("status")[0]

    def folders(self):
        return {folder["name"]: folder for folder in self.status()["folders"]}

    def label(self, subject):
        lines = map(json.loads, self.mailbox.run("dump").stdout.splitlines())
        (label,) = [line["label"] for line in lines
                    if line["type"] == "message" and line["digest"]["subject"] == subject]
        return label["folder"], label["basis"], label["taken_from"]

    def folder_for(self, mail):
        return self.mailbox.classify(mail)["folder"]


@pytest.fixture
def imap(mailbox):
    """An enrolled user. The test poses as the watcher, so moves wait until it has them learned."""
    imap = Imap(mailbox)
    imap.paths = imported(mailbox, 12)
    with open(imap.directory / "moves.watch", "w") as imap.watch:
        fcntl.flock(imap.watch, fcntl.LOCK_EX)
        yield imap


def from_shop(number):
    return message(f"Offer {number}", f"item{number} price{number}", sender="shop@example.com",
                   list_unsubscribe="<mailto:stop@example.com>")


def filed(mail, folder):
    return (f"X-Whyfolder-Folder: {folder}\nX-Whyfolder-Status: file; mailbox=bo@example.org; "
            "confidence=0.99\n").encode() + mail


def test_a_move_is_learned_by_itself_and_status_says_so(imap):
    imap.move(message("Early"), "INBOX", "Music")
    assert imap.status()["moves_waiting"] == 1
    assert "yet to learn 1 move," in imap.mailbox.run("status").stdout
    imap.watch.close()
    imap.move(message("Late"), "INBOX", "Projects.Apollo")
    with open(imap.directory / "moves.watch") as watch:
        fcntl.flock(watch, fcntl.LOCK_EX)
    assert imap.status()["moves_waiting"] == 0
    assert imap.status()["last_learned"]["from"] == "moves in your mail program"
    assert imap.label("Early") == ("Music", "moved", None)
    assert imap.label("Late") == ("Projects/Apollo", "moved", None)


@pytest.mark.parametrize("at_once", [True, False])
def test_moving_to_a_b_b_and_a_leaves_one_example_in_a(imap, at_once):
    mail = message("Restless")
    for source, target in [("INBOX", "A"), ("A", "B"), ("B", "B"), ("B", "A")]:
        imap.move(mail, source, target)
        if not at_once:
            imap.learn()
    imap.learn()
    assert (imap.folders()["A"]["examples"], imap.folders()["B"]["examples"]) == (1, 0)


def test_a_user_who_is_not_enrolled_gets_nothing(imap):
    before = sorted(imap.mailbox.store.rglob("*"))
    for user in ("cy@example.org", "../outside", "a\nb"):
        imap.move(message(), "INBOX", "Music", user=user)
    assert sorted(imap.mailbox.store.rglob("*")) == before


def test_the_spool_is_private_and_bounded(imap):
    imap.move(message(), "INBOX", "Music")
    spool = imap.directory / "moves"
    assert spool.stat().st_mode & 0o777 == 0o600
    with spool.open("r+b") as file:
        file.write((2**28 - 10).to_bytes(8, "little"))
    size = spool.stat().st_size
    assert "is full" in imap.move(message(), "INBOX", "Music", status=75)
    assert spool.stat().st_size == size


@pytest.mark.parametrize("target", ["Trash", "Junk", "Archive.2024", "INBOX.Trash", "Shared.cy.x",
                                    "Other Users.cy", "a/../b", ""])
def test_some_folders_are_never_learned(imap, target):
    before = imap.mailbox.run("dump").stdout
    imap.move(imap.paths["Music"][0].read_bytes(), "Music", target)
    imap.learn()
    assert imap.mailbox.run("dump").stdout == before


def test_three_moves_make_a_habit_and_one_move_back_keeps_that_kind_in_the_inbox(imap):
    for number in range(3):
        imap.move(from_shop(number), "INBOX", "Offers")
    assert imap.learn() == 3
    assert imap.folder_for(from_shop(3)) == "Offers"
    assert HABIT in imap.mailbox.classify(from_shop(3))["reason"]

    def recall(number):
        return from_shop(number).replace(b"item", b"Safety recall: stop using the kettle item")

    assert imap.folder_for(recall(4)) == "Offers"
    imap.move(filed(recall(4), "Offers"), "Offers", "INBOX")
    imap.learn()
    assert imap.label("Offer 4") == ("INBOX", "moved", "Offers")
    assert imap.folder_for(recall(5)) is None
    assert imap.folder_for(from_shop(6)) == "Offers"


def test_uploading_filed_mail_to_the_inbox_is_a_move_back(imap):
    imap.append(filed(message("Synced"), "Music"), "INBOX")
    imap.append(message("Foreign"), "INBOX")
    imap.learn()
    assert imap.label("Synced") == ("INBOX", "moved", "Music")
    assert imap.label("Foreign") == (None, "unsorted", None)


@pytest.mark.parametrize("source", ["Trash", "Junk", "Shared.cy"])
def test_restoring_to_the_inbox_rejects_nothing_even_at_the_next_import(imap, source):
    ours = filed(about("Music", subject="Ours"), "Music")
    theirs = imap.mailbox.deliver("Music", about("Music", subject="Theirs"))
    imap.mailbox.deliver("Music", filed(about("Music"), "Music"))
    imap.mailbox.run("import", imap.mailbox.maildir)
    for path in (imap.mailbox.deliver("INBOX", ours), imap.mailbox.move(theirs, "INBOX")):
        imap.move(path.read_bytes(), source, "INBOX")
    imap.mailbox.run("import", imap.mailbox.maildir)
    assert imap.label("Ours") == ("Music", "filed", None)
    assert imap.label("Theirs") == ("Music", "lying", None)


@pytest.mark.parametrize("cause, basis", [("APPEND", "lying"), ("COPY", "moved")])
def test_moves_in_bulk_teach_but_make_no_habit(imap, cause, basis):
    for number in range(BULK):
        mail = from_shop(number) if number < 4 else about("Garden", number)
        imap.mailbox.deliver("Old stuff", mail)
        imap.move(mail, "INBOX", "Old stuff", cause)
    close_ranks(imap.directory / "moves")
    for command in (["moves"], ["import", imap.mailbox.maildir]):
        imap.mailbox.run(*command)
        assert imap.label("Offer 0") == ("Old stuff", basis, None)
        assert imap.folders()["Old stuff"]["examples"] == BULK
        assert HABIT not in imap.mailbox.classify(from_shop(99))["reason"]


def close_ranks(spool):
    """Gives every spooled move the same time, however long the test took to make them."""
    data = bytearray(spool.read_bytes())
    at = 32
    while at < len(data):
        data[at:at + 8] = data[32:40]
        at += 24 + sum(int.from_bytes(data[at + n:at + n + 4], "little") for n in (12, 16, 20))
    spool.write_bytes(data)


def test_a_migration_is_learned_in_order_of_arrival_and_rejects_nothing(imap):
    mails = [(about(topic, seed), topic) for seed in range(100, 130)
             for topic in ("Music", "Garden")]
    for mail, topic in sorted(mails, key=lambda pair: pair[1]):
        imap.append(mail, topic)
    imap.append(filed(message("Old"), "Music"), "INBOX")
    close_ranks(imap.directory / "moves")
    imap.learn()
    assert imap.label("Old") == ("Music", "filed", None)
    probe = about("Music", 999)
    verdict = imap.mailbox.classify(probe)
    imap.mailbox.run("rebuild")
    assert imap.mailbox.classify(probe) == verdict


def test_a_forgotten_message_stays_forgotten_and_makes_no_folder(imap):
    mail = message("Secret")
    imap.mailbox.run("forget", stdin=mail)
    imap.move(mail, "INBOX", "Secrets")
    assert imap.learn() == 0
    assert "Secret" not in imap.mailbox.run("dump").stdout


def test_a_move_lifts_no_hold(imap):
    imap.mailbox.run("filing", "off", "Music")
    (imap.mailbox.folder("Garden") / "dovecot-shared").touch()
    imap.mailbox.run("import", imap.mailbox.maildir)
    for target in ("Music", "Garden", "2019", "To do"):
        imap.move(message(), "INBOX", target)
    imap.learn()
    assert {name for name, folder in imap.folders().items() if folder["target"]} == {"Travel"}


def test_a_move_does_not_outrank_a_correction(imap):
    mail = message("Mine")
    imap.mailbox.run("learn", "Music", stdin=mail)
    imap.move(mail, "INBOX", "Garden")
    imap.learn()
    assert imap.label("Mine") == ("Music", "corrected", None)


def test_a_folder_that_was_renamed_and_then_moved_into_is_still_the_same(imap):
    imap.mailbox.folder("Music").rename(imap.mailbox.maildir / ".Choir")
    mail = message("Newcomer")
    imap.mailbox.deliver("Choir", mail)
    imap.move(mail, "INBOX", "Choir")
    report = imap.mailbox.records("import", imap.mailbox.maildir)
    assert [row["renamed_from"] for row in report if row["folder"] == "Choir"] == ["Music"]
    assert imap.folders()["Choir"]["examples"] == 13


def test_an_import_learns_waiting_moves_before_it_finds_their_folder_deleted(imap):
    imap.move(message("Brief"), "INBOX", "Gone")
    imap.mailbox.run("import", imap.mailbox.maildir)
    assert imap.status()["moves_waiting"] == 0
    assert imap.folders()["Gone"]["hold"] == "deleted"


def test_no_move_is_lost_to_a_hook_or_a_learner_that_died(imap):
    spool = imap.directory / "moves"
    imap.move(message("First"), "INBOX", "Music")
    spool.rename(imap.directory / "moves.taken")
    imap.move(message("Second"), "INBOX", "Music")
    with spool.open("ab") as file:
        file.write(b"half an entry")
    imap.move(b"\0no message", "INBOX", "Music")
    imap.move(message("Third"), "INBOX", "Music")
    assert imap.learn() == 3
    assert not any(name.startswith("moves.t") for name in os.listdir(imap.directory))


def test_moves_outlast_learners_killed_at_any_moment(imap):
    for number in range(20):
        imap.move(from_shop(number), "INBOX", "Offers")
    for milliseconds in range(0, 100, 10):
        with subprocess.Popen(imap.mailbox.command("moves"), stdout=subprocess.DEVNULL) as learner:
            time.sleep(milliseconds / 1000)
            learner.kill()
    imap.learn()
    assert imap.folders()["Offers"]["examples"] == 20


def test_a_spool_that_a_power_cut_garbled_blocks_nothing(imap):
    imap.move(message("Whole"), "INBOX", "Music")
    imap.move(message("Cut"), "INBOX", "Music")
    spool = imap.directory / "moves"
    os.truncate(spool, spool.stat().st_size - 20)
    assert imap.learn() == 1
    assert imap.status()["moves_waiting"] == 0
