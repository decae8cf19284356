"""kill -9 leaves a store as it was or as the command would have, while the milter has it open."""

import random
import subprocess
import time
from collections import Counter

from servers import BareMilter
from support import LONG
from support.faults import data_file, state, twin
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
    """Half of the kills wait for the commit to begin, which is too brief to be hit by chance."""
    written = data_file(mailbox).stat().st_mtime_ns
    with subprocess.Popen(mailbox.command(*command), stdout=subprocess.PIPE) as process:
        if chance.random() < 0.5:
            while process.poll() is None and data_file(mailbox).stat().st_mtime_ns == written:
                time.sleep(0.0002)
            seconds /= 10
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        said = process.stdout.read()
    assert process.returncode in (0, -9)
    return process.returncode != 0, bool(said) or process.returncode == 0


def test_a_killed_command_did_all_or_nothing_and_all_if_it_said_so(mailbox):
    trained(mailbox, 4)
    files = probes(mailbox)
    dump = mailbox.home / "dump"
    dump.write_text(mailbox.run("dump").stdout)
    chance = random.Random(7)
    kills = Counter()
    with BareMilter(mailbox.home, "--config", mailbox.config, "--store", mailbox.store) as milter:
        while kills.total() < (500 if LONG else 10):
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
            now = state(mailbox, files)
            assert now == after or (now == before and not acknowledged), command
            kills[name, "undone" if now == before else "done"] += killed
    print(sorted(kills.items()))
