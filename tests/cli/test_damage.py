"""A store that is overwritten in the middle gives the right answer or is named as damaged."""

import random

from support import LONG
from support.faults import PAGE, data_file, given, spoil, twin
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
    mailbox.run("rule", "add", "Bills", "overdue")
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
