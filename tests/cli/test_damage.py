"""A store that is overwritten anywhere gives the right answer or is named as damaged."""

import random
import shutil
import subprocess

import pytest

from support import LONG, WHYFOLDER
from support.faults import HEADER, PAGE, data_file, given, make_lmdb_crash, spoil, twin
from support.mail import message
from support.owner import about, probes, trained


def is_refused(account, result, how):
    if result.returncode != 0:
        assert result.returncode == 65, f"{how}: {result.stderr}"
        assert f"the store {data_file(account).parent} is damaged" in result.stderr, how
    return result.returncode != 0


def test_damage_is_named_or_changes_nothing(mailbox):
    paths = trained(mailbox, 4)
    mailbox.run("learn", "Bills", paths["Garden"][0])
    mailbox.run("keyword", "add", "Garden", "mulch")
    mailbox.run("compact")
    mailbox.run("rule", "add", "Bills", "ledger")
    classify = ["classify", "--json", *probes(mailbox)]
    verdicts = mailbox.run(*classify).stdout
    changes = [["learn", "Apollo", paths["Bills"][0]], ["undo"], ["rebuild"], ["compact"]]
    outcomes = []
    for change in changes:
        sound = twin(mailbox)
        sound.run(*change)
        outcomes.append(given(sound))

    rounds, refusals = 600 if LONG else 20, 0
    for seed in range(rounds):
        hurt = twin(mailbox)
        how = spoil(data_file(hurt), random.Random(seed))
        result = hurt.run(*classify, status=None)
        assert is_refused(hurt, result, how) or result.stdout == verdicts, how

        before = data_file(hurt).read_bytes()
        if is_refused(hurt, hurt.run(*changes[seed % len(changes)], status=None), how):
            assert data_file(hurt).read_bytes() == before, how
            refusals += 1
        elif not is_refused(hurt, hurt.run("dump", status=None), how):
            assert given(hurt) == outcomes[seed % len(changes)], how
    print(f"{refusals} of {rounds} changes were refused")
    assert refusals > rounds / 10


@pytest.mark.parametrize("command", [
    ["undo"], ["rule", "remove", "1"], ["rule", "remove", "1", "--dry-run"],
    ["keyword", "remove", "Garden", "quince"], ["group", "remove", "quince"]])
def test_a_damaged_record_is_not_said_to_be_missing(mailbox, command):
    mailbox.run("group", "add", "quince", "ana@example.net")
    mailbox.run("keyword", "add", "Garden", "quince")
    mailbox.run("rule", "add", "Garden", "quince")
    twin(mailbox).run(*command)
    data_file(mailbox).write_bytes(data_file(mailbox).read_bytes().replace(b"quince", b"quinsy"))
    assert is_refused(mailbox, mailbox.run(*command, status=None), command)


def test_damage_to_either_header_is_named_or_changes_nothing(mailbox):
    trained(mailbox, 4)
    mailbox.run("rule", "add", "Bills", "ledger")
    change = ["rule", "add", "Garden", "mulch"]
    sound = data_file(mailbox).read_bytes()
    before = given(mailbox)
    mailbox.run(*change)
    after = given(mailbox)

    # The lowest byte of each field, or in a long run every byte.
    places = range(HEADER) if LONG else sorted({*range(16, HEADER, 8), 20, 44, 46, 92, 94})
    refusals = 0
    for at in (page + place for page in (0, PAGE) for place in places):
        for value in {0, 0xFF, max(sound[at] - 1, 0), sound[at] ^ 4} if LONG else {0, 0xFF}:
            if value == sound[at]:
                continue
            how = f"{value} for {sound[at]} at {at}"
            data_file(mailbox).write_bytes(sound[:at] + bytes([value]) + sound[at + 1:])
            if is_refused(mailbox, mailbox.run("dump", status=None), how):
                refusals += 1
                continue
            assert given(mailbox) == before, how
            if not is_refused(mailbox, mailbox.run(*change, status=None), how):
                assert given(mailbox) == after, how
    assert refusals > len(places)


def test_a_crash_inside_lmdb_ends_a_command_with_the_usual_error(mailbox):
    paths = trained(mailbox, 3)
    shutil.copytree(data_file(mailbox).parent, mailbox.store / "zoe@example.org")
    make_lmdb_crash(mailbox)
    for command in (["status"], ["learn", "Bills", paths["Garden"][0]]):
        result = mailbox.run(*command, status=65)
        assert f"{data_file(mailbox).parent} is damaged (LMDB crashed on it)" in result.stderr
    users = subprocess.run([WHYFOLDER, "--config", mailbox.config, "--store", mailbox.store,
                            "users", "list"], capture_output=True, text=True)
    assert users.returncode == 65 and "zoe@example.org" in users.stdout


def test_one_changed_letter_is_noticed(mailbox):
    mailbox.run("learn", "Bills", stdin=message(body="Pay 100 to Ana. " * 500))
    data_file(mailbox).write_bytes(data_file(mailbox).read_bytes().replace(b"100 to", b"900 to"))
    for command in ("dump", "rebuild", "compact"):
        result = mailbox.run(command, status=65)
        assert "is damaged" in result.stderr and "900 to" not in result.stdout


def test_mail_passes_whatever_overwrote_the_store(mailbox):
    trained(mailbox, 3)
    sound = data_file(mailbox).read_bytes()
    mail = about("Bills")
    for filler in (b"\0", b"\1", b"\2", b"\xff"):
        data_file(mailbox).write_bytes(sound[:2 * PAGE].ljust(len(sound), filler))
        result = mailbox.run("filter", stdin=mail, text=False)
        assert result.stdout == mail and "is damaged (" in result.stderr
