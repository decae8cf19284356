"""kill -9 leaves a store as it was or as the command would have, while the milter has it open."""

import random
import subprocess
import time
from collections import Counter

import pytest

from servers import BareMilter
from support import LONG
from support.faults import PAGE, data_file, state, twin
from support.owner import TOPICS, about, fill, probes, trained

COMMANDS = ["import", "learn", "undo", "rebuild", "restore"]


def prepare(mailbox, name, chance, dump):
    """Returns a command line that has something to do."""
    folder, topic = chance.choices(list(TOPICS), k=2)
    lesson = ["learn", folder, mailbox.save(about(topic))]
    if name == "import":
        for path in mailbox.maildir.glob("**/cur/*"):
            if chance.random() < 0.3:
                path.unlink()
        fill(mailbox, 2)
        return [name, mailbox.maildir]
    if name in ("undo", "rebuild"):
        mailbox.run(*lesson)
    return {"learn": lesson, "restore": [name, dump]}.get(name, [name])


def kill(mailbox, command, chance, seconds):
    """A commit is too brief to be hit by chance, so two kills in three wait for its first write
    or for its last, which is to the headers."""
    def headers():
        with data_file(mailbox).open("rb") as file:
            return file.read(2 * PAGE)

    sign = chance.choice([None, headers, lambda: data_file(mailbox).stat().st_mtime_ns])
    untouched = sign and sign()
    with subprocess.Popen(mailbox.command(*command), stdout=subprocess.PIPE) as process:
        while sign and process.poll() is None and sign() == untouched:
            time.sleep(0.0002)
        if sign is not headers:
            time.sleep(chance.uniform(0, seconds / 10 if sign else seconds))
        process.kill()
        said = process.stdout.read()
    assert process.returncode in (0, -9)
    return process.returncode != 0, bool(said) or process.returncode == 0


@pytest.mark.parametrize("seed", range(5 if LONG else 1))
def test_a_killed_command_did_all_or_nothing_and_all_if_it_said_so(mailbox, seed):
    trained(mailbox, 4)
    files = probes(mailbox)
    dump = mailbox.home / "dump"
    dump.write_text(mailbox.run("dump").stdout)
    chance = random.Random(seed)
    kills = Counter()
    with BareMilter(mailbox.home, "--config", mailbox.config, "--store", mailbox.store) as milter:
        while kills.total() < (100 if LONG else 10):
            name = COMMANDS[kills.total() % len(COMMANDS)]
            command = prepare(mailbox, name, chance, dump)
            other = twin(mailbox)
            before = state(other, files)
            start = time.monotonic()
            other.run(*command)
            seconds = time.monotonic() - start
            after = state(other, files)

            assert milter.send(about("Bills"), mailbox.user).added
            killed, acknowledged = kill(mailbox, command, chance, seconds)
            mailbox.run("status")
            # Until the next change, readers beside the milter may not see a killed commit.
            now = state(mailbox if acknowledged else twin(mailbox), files)
            outcome = "done" if now == after else "no effect" if now == before else "cut short"
            assert outcome == "done" or not acknowledged, command
            kills[name, outcome] += killed
            if outcome == "cut short":
                assert name == "import"  # which keeps what it has read, and goes on from there
                mailbox.run(*command)
                assert state(mailbox, files) == after
    print(sorted(kills.items()))
