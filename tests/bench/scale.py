#!/usr/bin/python3
"""Times the commands on large mailboxes of 200 folders, made from CORPUS (see chain.py).

The corpus, sorted by folder, is cut into 200 runs, which are the folders. It is repeated as often
as it takes, each time with new dates and ids and with a tenth of the words respelled, so that the
vocabulary keeps growing.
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
from collections.abc import Iterator
from email.utils import formatdate
from itertools import count, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.account import Account  # noqa: E402

FOLDERS = 200
HELD_OUT = 1000
REPEATS = 9
START = 1_500_000_000
MARK = b"\0"


def template(message: bytes) -> bytes:
    """Without what dates and names it, and with a MARK after the words to respell."""
    head, _, body = message.replace(b"\r\n", b"\n").partition(b"\n\n")
    head = re.sub(rb"(?im)^(date|received|message-id):.*\n?(?:[ \t].*\n?)*", b"", head)
    body = re.sub(rb"[A-Za-z]{5,}", lambda word: word[0] + MARK * (zlib.crc32(word[0]) % 10 == 0),
                  body)
    return head.rstrip() + b"\n\n" + body


def mail(corpus: Path) -> Iterator[tuple[str, bytes]]:
    """Folders and messages, without end."""
    rows = [line.split("\t") for line in (corpus / "labels.tsv").read_text().splitlines()]
    rows.sort(key=lambda row: row[2])
    templates = [(f"Folder{place * FOLDERS // len(rows)}", template((corpus / file).read_bytes()))
                 for place, (file, _, _) in enumerate(rows)]
    random.Random(1).shuffle(templates)
    for number in count():
        repeat, place = divmod(number, len(templates))
        folder, text = templates[place]
        head = f"Date: {formatdate(START + 60 * number)}\nMessage-ID: <{number}@example.org>\n"
        yield folder, head.encode() + text.replace(MARK, b"%d" % repeat)


def timed(owner: Account, *args: object) -> tuple[float, float, float]:
    """Seconds by the clock and of the processors, and the peak of memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(owner.command(*args), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{args[0]} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def report(job: str, runs: list[tuple[float, float, float]]) -> None:
    print("  {:22}{:9.3f} s{:9.3f} s of processor{:7.0f} MB".format(
        job, *map(statistics.median, zip(*runs))), flush=True)


def measure(owner: Account, corpus: Path, size: int) -> None:
    stream = mail(corpus)
    for folder, message in islice(stream, size):
        owner.deliver(folder, message)
    new = [(folder, owner.save(message)) for folder, message in islice(stream, HELD_OUT)]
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
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as directory:
            measure(Account(Path(directory)), options.corpus, size)


if __name__ == "__main__":
    main()
