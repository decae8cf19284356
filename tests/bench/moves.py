#!/usr/bin/python3
"""What learning from moves costs an IMAP client, on a real Dovecot, as root.

It moves 500 messages, and uploads many, with contrib's hook and with /bin/true in its place, by
turns. Then it times imports through doveadm. Each CORPUS is a directory of .eml files.
"""

import argparse
import os
import re
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "server"), str(TESTS.parent / "contrib")]

from servers import Dovecot, Machine, Store, wait_for  # noqa: E402
from servers.smtp import with_crlf  # noqa: E402
from support import SOURCE  # noqa: E402

MOVED = 500
HOOKS = {"whyfolder": SOURCE / "contrib/dovecot/whyfolder-spool", "nothing": Path("/bin/true")}
USERS = [f"{name}@example.org" for name in ("mover", *HOOKS)]


class Site:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        # As installed: the program itself, and the site's own settings.
        program = Path(self.store.program).with_name("whyfolder-spool")
        installed = machine.root / "usr/libexec/whyfolder/whyfolder-spool"
        installed.unlink()
        installed.symlink_to(program)
        site_file = re.findall(rb"/([\w/]*etc/whyfolder/whyfolder\.conf)", program.read_bytes())[0]
        machine.write(site_file.decode(), self.store.config.read_text())
        self.dovecot = Dovecot(machine, self.store, USERS)
        self.store.users("add", *USERS)

    def use(self, hook: str) -> None:
        shutil.copy(HOOKS[hook], self.machine.root / "etc/dovecot/whyfolder/whyfolder-spool")

    def cpu(self) -> float:
        """Of Dovecot's processes that have ended, and of those that they waited for."""
        wait_for(lambda: not self.machine.run("pgrep", "-x", "imap", status=None), "the logout")
        stat = self.machine.run("sh", "-c", "cat /proc/$(cat /run/dovecot-0/master.pid)/stat")
        return sum(map(int, stat.split()[15:17])) / os.sysconf("SC_CLK_TCK")

    def measure(self, user: str, action: Callable[[], None]) -> tuple[float, float, float]:
        """The client's wait, Dovecot's CPU time, and the wait until all is learned."""
        cpu, start = self.cpu(), time.monotonic()
        action()
        end = time.monotonic()
        wait_for(lambda: not any((self.store.path / user / name).exists()
                                 for name in ("moves", "moves.taken")), "the learner")
        return end - start, self.cpu() - cpu, time.monotonic() - end

    def upload(self, user: str, mails: list[bytes], folders: int) -> None:
        with self.dovecot.imap(user) as session:
            session.sock.setsockopt(6, 1, 1)  # TCP_NODELAY
            for folder in range(folders):
                session.create(f"Folder{folder}x")
                for mail in mails[folder * len(mails) // folders:][:len(mails) // folders]:
                    assert session.append(f"Folder{folder}x", "", "", mail)[0] == "OK"

    def move(self, turn: int) -> None:
        with self.dovecot.imap(USERS[0]) as session:
            session.create(f"Folder{turn + 1}x")
            session.select(f"Folder{turn}x")
            assert session.uid("MOVE", "1:*", f"Folder{turn + 1}x")[0] == "OK"


def report(what: str, runs: list[tuple[float, float, float]]) -> None:
    waits, cpus, lags = zip(*runs)
    print(f"{what}: client waits {statistics.median(waits):.2f} s (least {min(waits):.2f}), "
          f"CPU {statistics.median(cpus):.2f} s, learned {statistics.median(lags):.1f} s later",
          flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5, help="of moving (5)")
    parser.add_argument("--upload", type=int, default=10000, help="how many to upload (10000)")
    options = parser.parse_args()
    paths = [path for corpus in options.corpus for path in sorted(corpus.glob("*.eml"))]
    mails = [with_crlf(path.read_bytes()) for path in paths[:max(options.upload, MOVED)]]

    with Machine() as machine:
        site = Site(machine)
        site.use("nothing")
        site.upload(USERS[0], mails[:MOVED], 1 if options.rounds else 0)
        runs: dict[str, list[tuple[float, float, float]]] = {hook: [] for hook in HOOKS}
        for turn, hook in enumerate(list(HOOKS) * options.rounds):
            site.use(hook)
            runs[hook].append(site.measure(USERS[0], lambda: site.move(turn)))
        for hook in HOOKS if options.rounds else ():
            report(f"moving {MOVED}, {hook}", runs[hook])

        for hook, user in zip(HOOKS if options.upload else (), USERS[1:]):
            site.use(hook)
            report(f"uploading {len(mails)}, {hook}",
                   [site.measure(user, lambda: site.upload(user, mails, 20))])
            print(site.store.records(user, "status")[0]["messages"], "messages kept", flush=True)
        for _ in range(2):
            start = time.monotonic()
            output = site.store.users("import", USERS[2]).decode().strip()
            print(f"import through doveadm: {time.monotonic() - start:.1f} s; {output}")


if __name__ == "__main__":
    main()
