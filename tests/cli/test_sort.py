"""whyfolder sort."""

import json
import os
import shutil
import subprocess
import time

import pytest

from support.mail import message
from support.topics import TOPICS, about, imported


def listed(topic, seed=0):
    return about(topic, seed, list_id=f"<{topic}.example.net>")


@pytest.fixture
def taught(mailbox):
    for topic in TOPICS:
        for seed in range(3):
            mailbox.deliver(topic, listed(topic, seed))
    imported(mailbox, 10)
    return mailbox


def tree(mailbox):
    return {str(path.relative_to(mailbox.maildir)): path.read_bytes()
            for path in mailbox.maildir.rglob("*") if path.is_file()}


def counts(mailbox):
    (status,) = mailbox.records("status")
    return {key: status[key] for key in ("examples", "by_hand", "filed")}


def put(mailbox, name, mail):
    (mailbox.maildir / name).write_bytes(mail)


def catch_up(mailbox):
    mailbox.run("import", mailbox.maildir)
    return counts(mailbox)


def test_without_move_it_says_what_and_why_and_changes_nothing(taught):
    path = taught.deliver("INBOX", listed("Music"))
    taught.deliver("INBOX", message())
    before = tree(taught), taught.run("dump").stdout
    (row,) = taught.records("sort", taught.maildir)
    verdict = taught.classify(path.read_bytes())
    assert (row["file"], row["folder"], row["reason"]) == (str(path), "Music", verdict["reason"])
    assert "It would move 1 of the 2 messages" in taught.run("sort", taught.maildir).stdout
    assert (tree(taught), taught.run("dump").stdout) == before


def test_a_moved_file_keeps_its_flags_and_loses_its_uid(taught):
    names = {"cur/1.a,U=7:2,FRS": "cur/1.a:2,FRS", "new/2.b,U=8:2,": "new/2.b:2,",
             "new/3.c": "new/3.c", "cur/4.d,U=9,S=10,W=12;2,S": "cur/4.d,S=10,W=12;2,S"}
    expected = tree(taught)
    for name, new_name in names.items():
        expected[f".Music/{new_name}"] = listed("Music")
        put(taught, name, expected[f".Music/{new_name}"])
    assert "Moved 4 of the 4" in taught.run("sort", "--move", taught.maildir).stdout
    assert tree(taught) == expected


def test_nested_directories_work_too(taught):
    top = taught.home / "nested"
    for folder in ("Inbox", "Music"):
        (top / folder / "cur").mkdir(parents=True)
    (top / "Inbox/new").mkdir()
    (top / "Inbox/new/1.a").write_bytes(listed("Music"))
    taught.run("sort", "--move", top)
    assert os.listdir(top / "Music/new") == ["1.a"]


def test_a_file_of_the_same_name_is_never_replaced(taught):
    put(taught, ".Music/cur/1.a,S=5:2,S", b"Subject: first\n\n")
    put(taught, "cur/1.a,S=5:2,S", listed("Music"))
    before = tree(taught)
    (row,) = taught.records("sort", "--move", taught.maildir)
    assert row["moved_to"].endswith("/.Music/cur/1.a-2,S=5:2,S")
    assert sorted(tree(taught).values()) == sorted(before.values())
    taught.run("undo")
    assert tree(taught) == before


def test_some_mail_stays_and_it_says_why(taught):
    shutil.rmtree(taught.folder("Travel"))
    (taught.maildir / "dovecot-keywords").write_text("0 Urgent\n")
    taught.deliver("INBOX", listed("Travel"))
    taught.deliver("INBOX", listed("Music"), flags="Sa")
    taught.deliver("INBOX", listed("Music"), flags="T")
    taught.deliver("INBOX", b"")
    before = tree(taught)
    result = taught.run("sort", "--move", taught.maildir)
    assert "no such folder" in result.stdout and "tags would change" in result.stdout
    assert "it is empty" in result.stderr
    assert tree(taught) == before
    assert taught.records("history") == []


def test_what_is_no_maildir_with_an_inbox_is_refused(taught):
    assert "with an inbox" in taught.run("sort", taught.folder("Music"), status=65).stderr
    taught.run("sort", taught.home / "missing", status=66)


@pytest.mark.parametrize("seen_before", [True, False])
def test_the_next_import_takes_it_for_our_work_and_undo_for_no_rejection(taught, seen_before):
    start = counts(taught)
    for seed in range(4):
        taught.deliver("INBOX", listed("Music", seed), flags="")
    if seen_before:
        catch_up(taught)
    before = tree(taught)
    taught.run("sort", "--move", taught.maildir)
    assert catch_up(taught) == start | {"filed": 4}
    assert "sort: 4 messages" in taught.run("undo").stdout
    assert tree(taught) == before
    assert catch_up(taught) == start
    assert len(taught.records("sort", taught.maildir)) == 4


def test_undo_follows_new_flags_and_leaves_what_the_user_moved_on(taught):
    for name in ("1.a", "2.b", "3.c"):
        put(taught, f"new/{name}", listed("Music"))
    taught.run("sort", "--move", taught.maildir)
    music = taught.folder("Music")
    (music / "new/1.a").rename(music / "cur/1.a,U=40:2,RS")
    taught.move(music / "new/2.b", "Garden")
    (music / "new/3.c").unlink()
    taught.run("undo")
    assert {name for name in tree(taught) if "tests" not in name} == {"cur/1.a:2,RS",
                                                                      ".Garden/new/2.b"}
    assert catch_up(taught)["by_hand"] == 1


def test_two_sorts_are_undone_in_turn(taught):
    states = []
    for topic in ("Music", "Garden"):
        taught.deliver("INBOX", listed(topic))
        states.append(set(tree(taught)))
        taught.run("sort", "--move", taught.maildir)
    taught.run("undo")
    assert set(tree(taught)) == states[1]
    taught.run("undo")
    assert set(tree(taught)) > states[0]


def test_mail_that_the_user_moves_back_stays_and_is_a_correction(taught):
    put(taught, "cur/1.a:2,S", listed("Music"))
    taught.run("sort", "--move", taught.maildir)
    taught.move(taught.folder("Music") / "cur/1.a:2,S", "INBOX")
    (row,) = taught.records("sort", "--move", taught.maildir)
    assert row["moved_to"] is None
    assert catch_up(taught)["by_hand"] == 1
    assert taught.classify(listed("Music"))["folder"] is None


def kill_when(mailbox, args, condition):
    with subprocess.Popen(mailbox.command(*args), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not condition():
            time.sleep(0.0005)
        process.kill()


def test_a_sort_and_an_undo_that_are_killed_lose_nothing_and_teach_nothing(taught):
    start = counts(taught)
    paths = [taught.deliver("INBOX", listed("Music", seed), flags=None) for seed in range(300)]
    catch_up(taught)
    before = tree(taught)
    kill_when(taught, ["sort", "--move", taught.maildir], lambda: not paths[0].exists())
    assert sorted(tree(taught).values()) == sorted(before.values())
    moved = sum(not path.exists() for path in paths)
    assert catch_up(taught) == start | {"filed": moved}

    kill_when(taught, ["undo"], paths[0].exists)
    assert catch_up(taught) == start | {"filed": sum(not path.exists() for path in paths)}
    taught.run("undo", status=None)
    assert tree(taught) == before
    assert catch_up(taught) == start
    lines = map(json.loads, taught.run("dump").stdout.splitlines())
    assert all(line["delivered"]["status"] == "none" for line in lines if "delivered" in line)
