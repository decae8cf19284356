#!/usr/bin/env python3
"""Measures whyfolder on an IMAP account: the first import beside mbsync's first download, an import
when nothing has changed, and how soon `watch` files new mail.

    sudo tests/bench/imap.py [--cyrus] [--messages 10000] CORPUS

CORPUS is a directory as for sorting.py. Its messages are used in turn, each time with a new
Message-ID, until there are enough. The server is a private one, reached by its own TLS.
"""

import argparse
import itertools
import re
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "server"), str(TESTS.parent / "contrib")]

import servers.machine  # noqa: E402
from servers.hosted import HostedCyrus, HostedDovecot, Phone  # noqa: E402
from servers.machine import Machine  # noqa: E402
from support import WHYFOLDER  # noqa: E402
from support.mail import message  # noqa: E402

ARRIVALS = 10

MBSYNC = """FSync {fsync}

IMAPStore far
Host localhost
User {user}
Pass {password}
SSLType IMAPS
CertificateFile {pem}

MaildirStore near
Path {home}/copy/
Inbox {home}/copy/INBOX
SubFolders Verbatim

Channel all
Far :far:
Near :near:
Patterns *
Create Near
Sync Pull
SyncState *
"""


def messages(corpus: Path) -> Iterator[tuple[str, bytes]]:
    rows = [line.split("\t") for line in (corpus / "labels.tsv").read_text().splitlines()]
    for number, (name, _, label) in enumerate(itertools.cycle(rows)):
        head, _, body = (corpus / name).read_bytes().replace(b"\0", b"").partition(b"\n\n")
        head = re.sub(rb"(?im)\A(From .*\n)|^Message-ID:.*\n?", b"", head)
        folder = re.sub(r"\W", "", label)
        yield f"F{folder}", b"Message-ID: <%d@bench.example>\n%s\n\n%s" % (number, head, body)


def fill(phone: Phone, corpus: Path, count: int) -> None:
    folders: set[str] = set()
    for number, (folder, text) in enumerate(itertools.islice(messages(corpus), count)):
        if folder not in folders:
            phone.create(folder)
            folders.add(folder)
        if isinstance(phone.provider, HostedCyrus):
            phone.add(folder, text, r"(\Seen)")
        else:  # which is many times quicker
            maildir = phone.provider.home / phone.user / f"Maildir/.{folder}"
            (maildir / f"cur/{number}.bench:2,S").write_bytes(text)


def timed(machine: Machine, *command: object) -> tuple[float, float]:
    """Seconds on the clock, and of the processor. The first process of a namespace of its own
    inherits whyfolder's helpers, and so their time is counted too."""
    reap = "import os, subprocess, sys; subprocess.run(sys.argv[1:], check=True)\n" \
           "try:\n while True: os.wait()\nexcept ChildProcessError: pass"
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    machine.run("unshare", "--pid", "--fork", "--mount-proc", sys.executable, "-S", "-c", reap,
                *command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - start, sum(after[:2]) - sum(before[:2])


def report(name: str, runs: list[tuple[float, float]]) -> None:
    clock, processor = (statistics.median(column) for column in zip(*runs))
    print(f"{name:28} {clock:6.2f} s on the clock {processor:6.2f} s of the processor", flush=True)


def filing_delays(machine: Machine, phone: Phone, whyfolder: list[object], url: str) -> list[float]:
    phone.create("Bills")
    for command in (["import", url], ["rule", "add", "Bills", "from:bank@example.com"],
                    ["filing", "on"]):
        machine.run(*whyfolder, *command)
    log = machine.root / "log/watch"
    machine.start("watch", *whyfolder, "watch", url, ready=log.read_text)
    delays = []
    for number in range(ARRIVALS + 1):
        time.sleep(2)
        start = time.monotonic()
        phone.add("INBOX", message(f"Bill {number}", sender="bank@example.com"), now=True)
        while not phone.count("Bills", f"Bill {number}"):
            if time.monotonic() > start + 60:
                sys.exit("watch did not file a message")
            time.sleep(0.05)
        delays.append(time.monotonic() - start)
    return delays[1:]  # the first may have waited for watch's own import


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cyrus", action="store_true", help="instead of Dovecot")
    parser.add_argument("--messages", type=int, default=10000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--fsync", action="store_true",
                        help="let mbsync wait for the disk after each message, as is its default")
    options = parser.parse_args()
    setattr(servers.machine, "TIMEOUT", 3600)  # the limit for a test is too short here
    with Machine() as machine:
        provider = (HostedCyrus if options.cyrus else HostedDovecot)(machine)
        phone = provider.new_user()
        fill(phone, options.corpus, options.messages)
        url = f"imaps://{phone.user}@localhost"
        theirs, first, again = [], [], []
        for number in range(options.rounds):
            home = machine.directory(machine.root / f"home{number}")
            machine.directory(home / "copy")
            machine.write(machine.directory(home / ".config/whyfolder") / "accounts",
                          f"[{url}]\npassword_command = echo {phone.password}\n"
                          f"ca_file = {provider.pem}\n")
            settings = machine.write(home / "mbsyncrc", MBSYNC.format(
                user=phone.user, password=phone.password, pem=provider.pem, home=home,
                fsync="yes" if options.fsync else "no"))
            whyfolder: list[object] = ["env", "-i", f"HOME={home}", WHYFOLDER]
            theirs.append(timed(machine, "mbsync", "-q", "-c", settings, "all"))
            first.append(timed(machine, *whyfolder, "import", url))
            again.append(timed(machine, *whyfolder, "import", url))
        report("mbsync, first download", theirs)
        report("whyfolder, first import", first)
        report("whyfolder, nothing changed", again)
        delays = filing_delays(machine, phone, whyfolder, url)
        print(f"new mail filed in {statistics.median(delays):.2f} s (median), "
              f"{max(delays):.2f} s at most")


if __name__ == "__main__":
    main()
