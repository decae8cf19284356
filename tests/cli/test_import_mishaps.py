"""One bad import does no lasting harm."""

import json
import os
import shutil
import time
from datetime import datetime, timedelta, timezone

import pytest

from support.account import Account
from support.mail import message
from support.owner import about, examples, fill, labels, probes, trained

DAY = 86400


def catch_up(mailbox, path=None):
    return mailbox.run("import", path or mailbox.maildir)


def edit_store(mailbox, change):
    """Changes each line of the dump in place, and restores that."""
    lines = mailbox.records("dump")
    for line in lines:
        change(line)
    mailbox.run("restore", stdin="\n".join(map(json.dumps, lines)))


def gone(mailbox):
    return {line["digest"]["subject"] for line in mailbox.records("dump") if line.get("left")}


def targets(mailbox):
    (status,) = mailbox.records("status")
    return {folder["name"] for folder in status["folders"] if folder["target"]}


@pytest.mark.parametrize("still_there", [[], ["Garden"]])
def test_all_is_as_before_once_missing_mail_is_back(mailbox, still_there):
    fill(mailbox)
    for flags in ("S", None) * 8:
        mailbox.deliver("INBOX", about("Bills"), flags=flags)
    catch_up(mailbox)
    files = probes(mailbox)
    before = examples(mailbox), mailbox.records("classify", *files)

    away = mailbox.maildir.rename(mailbox.home / "away")
    mailbox.folder("INBOX")
    for name in still_there:
        shutil.copytree(away / f".{name}", mailbox.maildir / f".{name}")
    warning = catch_up(mailbox).stderr
    assert still_there or ("mounted" in warning and "Bills" in targets(mailbox))
    shutil.rmtree(mailbox.maildir)
    away.rename(mailbox.maildir)

    catch_up(mailbox)
    mailbox.run("rebuild")
    assert (examples(mailbox), mailbox.records("classify", *files)) == before


def test_times_from_a_fast_clock_stop_nothing(mailbox):
    paths = trained(mailbox, 20)
    mailbox.move(paths["Garden"][0], "Bills")
    paths["Apollo"][0].unlink()
    catch_up(mailbox)
    future = int(time.time()) + 900 * DAY

    def as_under_a_fast_clock(line):
        if line.get("name") == "INBOX":
            line["newest"] = future
        if line.get("left"):
            line["left"] = future
        if line["type"] == "message" and line["label"]["acted"]:
            line["label"]["acted"] = future * 10**6

    edit_store(mailbox, as_under_a_fast_clock)
    assert mailbox.classify(about("Apollo"))["folder"] == "Apollo"
    catch_up(mailbox)
    lines = [line for line in mailbox.records("dump") if line["type"] == "message"]
    assert 0 < max(line["left"] for line in lines) <= time.time()
    assert 0 < max(line["label"]["acted"] for line in lines) <= time.time() * 10**6


def test_a_slow_clock_does_not_date_the_mail(mailbox):
    later = datetime.now(timezone.utc).replace(microsecond=0) + timedelta(days=900)
    path = mailbox.deliver("Bills", message(date=later))
    os.utime(path, (later.timestamp(),) * 2)
    catch_up(mailbox)
    assert [line["arrived"] for line in mailbox.records("dump") if "arrived" in line] == [
        later.timestamp()]


def test_a_mailbox_at_a_new_path_is_the_same_mailbox(mailbox):
    mailbox.deliver("Bills", message("deleted")).rename(mailbox.folder("Bills") / "cur/x:2,S")
    trained(mailbox, 3)
    mailbox.maildir = mailbox.maildir.rename(mailbox.home / "new home")
    (mailbox.folder("Bills") / "cur/x:2,S").unlink()
    mailbox.folder("Garden").rename(mailbox.maildir / ".Allotment")
    catch_up(mailbox)
    assert gone(mailbox) == {"deleted"}
    assert targets(mailbox) == {"Apollo", "Allotment", "Bills"}


def test_importing_a_backup_does_not_replace_the_mailbox(mailbox):
    fill(mailbox, 3)
    backup = shutil.copytree(mailbox.maildir, mailbox.home / "backup")
    mailbox.deliver("Travel", message("newer than the backup"))
    catch_up(mailbox)
    catch_up(mailbox, backup)
    assert gone(mailbox) == set() and "Travel" in targets(mailbox)


@pytest.mark.parametrize("renames", [
    {"Bills": "Paid", "Garden": "Bills"},
    {"Bills": "Garden", "Garden": "Bills"},
    {"Bills": "Garden", "Garden": "Apollo", "Apollo": "Bills"},
])
def test_rules_follow_renames_that_pass_a_name_on(mailbox, renames):
    trained(mailbox, 3)
    for name in renames:
        mailbox.run("rule", "add", name, f"for{name}")
    aside = {name: mailbox.folder(name).rename(mailbox.home / name) for name in renames}
    for name, path in aside.items():
        path.rename(mailbox.maildir / f".{renames[name]}")
    rows = mailbox.records("import", mailbox.maildir)
    assert {row["renamed_from"]: row["folder"] for row in rows if row["renamed_from"]} == renames
    for name in renames:
        assert mailbox.classify(message(body=f"for{name}"))["folder"] == renames[name]
    assert "moved" not in {basis for _, basis in labels(mailbox).values()}


def test_emptying_one_folder_into_another_is_no_rename(mailbox):
    for path in trained(mailbox, 3)["Garden"]:
        mailbox.move(path, "Bills")
    shutil.rmtree(mailbox.folder("Garden"))
    assert "Garden is gone" in catch_up(mailbox).stdout
    assert examples(mailbox)["Bills"] == 6


@pytest.mark.parametrize("knows_sources", [True, False])
def test_after_a_restore_each_source_speaks_only_for_itself(mailbox, knows_sources):
    other = Account(mailbox.home / "other")
    fill(other, 3, ["Garden"])
    fill(mailbox, 3, ["Bills"])
    path = mailbox.deliver("Bills", message("deleted"))
    mailbox.run("import", mailbox.maildir, other.maildir)
    edit_store(mailbox, lambda line: knows_sources or line.pop("sources", None))
    path.unlink()
    catch_up(mailbox)
    assert gone(mailbox) == {"deleted"}
    assert targets(mailbox) == {"Garden", "Bills"}
