#!/usr/bin/python3
"""Times the commands on CORPUS (see README.md) as it is, and on large mailboxes made from it.

For those the corpus, sorted by folder, is cut into 200 runs, which are the folders. It is repeated
as often as it takes, each time with new dates and ids and with a tenth of the words respelled, so
that the vocabulary keeps growing.
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from email.utils import formatdate
from itertools import count, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.account import Account  # noqa: E402

FOLDERS = 200
HELD_OUT = 1000
REPEATS = 9
START = 1_500_000_000
SECONDS_APART = 1800
MARK = b"\0"

Filed = tuple[str, bytes]  # a folder and a message


def template(message: bytes) -> bytes:
    """Without what dates and names it, and with a MARK after the words to respell."""
    head, _, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
    head = re.sub(rb"(?im)^(date|received|message-id):.*\n?(?:[ \t].*\n?)*", b"", head)
    body = re.sub(rb"[A-Za-z]{5,}", lambda word: word[0] + MARK * (zlib.crc32(word[0]) % 10 == 0),
                  body)
    return head.rstrip() + b"\n\n" + body


def multiplied(mail: list[Filed]) -> Iterator[Filed]:
    """Without end."""
    templates = [(f"Folder{place * FOLDERS // len(mail)}", template(message))
                 for place, (_, message) in enumerate(sorted(mail, key=lambda filed: filed[0]))]
    random.Random(1).shuffle(templates)
    for number in count():
        repeat, place = divmod(number, len(templates))
        folder, text = templates[place]
        date = formatdate(START + SECONDS_APART * number)
        head = f"Date: {date}\nMessage-ID: <{number}@example.org>\n"
        yield folder, head.encode() + text.replace(MARK, b"%d" % repeat)


def timed(owner: Account, *args: object) -> tuple[float, float, float]:
    """Seconds by the clock and of the processors, and the peak of memory in MB. That comes from
    GNU time, since a child of this process would start with our own."""
    peak = owner.home / "peak"
    started = time.perf_counter()
    process = subprocess.Popen(["/usr/bin/time", "-f%M", "-o", peak, *owner.command(*args)],
                               stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{args[0]} failed")
    return seconds, usage.ru_utime + usage.ru_stime, int(peak.read_text()) / 1000


def report(job: str, runs: list[tuple[float, float, float]]) -> None:
    print("  {:22}{:9.3f} s{:9.3f} s of processor{:7.0f} MB".format(
        job, *map(statistics.median, zip(*runs))), flush=True)


def measure(owner: Account, kept: Iterable[Filed], later: Iterable[Filed]) -> None:
    size = len([owner.deliver(folder, message) for folder, message in kept])
    new = [(folder, owner.save(message)) for folder, message in islice(later, HELD_OUT)]
    os.sync()

    print(f"{size} messages")
    report("import", [timed(owner, "import", owner.maildir)])
    stored = (owner.store / owner.user / "data.mdb").stat().st_size
    for job, args in {"import, nothing new": ("import", owner.maildir),
                      "classify one": ("classify", new[0][1]),
                      f"classify {HELD_OUT}": ("classify", *(path for _, path in new)),
                      "status": ("status",), "recent": ("recent",), "trend": ("trend",)}.items():
        report(job, [timed(owner, *args) for _ in range(REPEATS)])
    report("learn one", [timed(owner, "learn", folder, path) for folder, path in new[:REPEATS]])
    print(f"  {stored // size} bytes of store a message")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    rows = [line.split("\t") for line in (options.corpus / "labels.tsv").read_text().splitlines()]
    mail = [(folder, (options.corpus / file).read_bytes()) for file, _, folder in rows]
    with tempfile.TemporaryDirectory() as directory:
        respelled = ((folder, template(text).replace(MARK, b"0")) for folder, text in mail)
        measure(Account(Path(directory)), mail, respelled)
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as directory:
            stream = multiplied(mail)
            measure(Account(Path(directory)), islice(stream, size), stream)


if __name__ == "__main__":
    main()
