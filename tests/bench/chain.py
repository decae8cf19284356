#!/usr/bin/python3
"""Sends the end of a corpus through real Postfix, the milter and Dovecot, as root.

The earlier messages are imported first. Each one sent must arrive once, where `classify` said.
CORPUS holds the messages and labels.tsv: file, Unix time and folder, in order of arrival.
"""

import argparse
import os
import re
import shutil
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "server"), str(TESTS.parent / "contrib")]

from servers import Dovecot, Machine, Milter, Postfix, Store  # noqa: E402
from servers.smtp import SENDER, with_crlf  # noqa: E402
from support.account import Account  # noqa: E402

USER = "owner@example.org"


def import_mail(store: Store, corpus: Path, rows: list[list[str]]) -> None:
    earlier = Account(store.home / "earlier")
    for file, arrived, folder in rows:
        path = shutil.copy(corpus / file, earlier.folder(folder) / f"cur/{arrived}.{file}:2,S")
        os.utime(path, (int(arrived), int(arrived)))
    store.run(USER, "import", earlier.maildir)
    store.run(USER, "filing", "on")


def send(postfix: Postfix, paths: list[Path]) -> None:
    with postfix.session() as session:
        for number, path in enumerate(paths):
            numbered = b"X-Sent: %d\n" % number + path.read_bytes()
            session.sendmail(SENDER, [USER], with_crlf(numbered))
    postfix.settle()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--last", type=int, default=500, help="how many to send (500)")
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    rows = [line.split("\t") for line in (corpus / "labels.tsv").read_text().splitlines()]
    earlier, later = rows[:-options.last], rows[-options.last:]
    paths = [corpus / file for file, _, _ in later]

    with Machine() as machine:
        store = Store(machine)
        import_mail(store, corpus, earlier)
        dovecot = Dovecot(machine, store, [USER])
        dovecot.create(USER, *{folder for _, _, folder in earlier} - {"INBOX"})
        postfix = Postfix(machine, {USER: dovecot})
        milter = Milter(machine, store)
        said = [verdict["folder"] or "INBOX" for verdict in store.records(USER, "classify", *paths)]

        started = time.monotonic()
        send(postfix, paths)
        seconds = time.monotonic() - started
        found = defaultdict(list)
        for copy in dovecot.copies(USER):
            found[int(copy.headers("X-Sent")[0])].append(copy.folder)
        latencies = [float(ms) for ms in
                     re.findall(r"confidence=.*ms=([\d.]+)", milter.log.read_text())]

    astray = [number for number, folder in enumerate(said) if found[number] != [folder]]
    for number in astray:
        print(f"{paths[number].name}: classify said {said[number]}; it is in {found[number]}")
    filed = [folder == row[2] for folder, row in zip(said, later) if folder != "INBOX"]
    print(f"imported {len(earlier)}, sent {len(later)} in {seconds:.1f} s; "
          f"{len(later) - len(astray)} arrived once, where classify said")
    print(f"filed {len(filed)}, of which {sum(filed)} where their owner had put them")
    print(f"the milter judged {len(latencies)}: median {statistics.median(latencies):.1f} ms, "
          f"99th percentile {statistics.quantiles(latencies, n=100)[-1]:.1f} ms")
    return 1 if astray else 0


if __name__ == "__main__":
    sys.exit(main())
