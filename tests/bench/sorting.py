#!/usr/bin/python3
"""Sorting along the timeline: import the mail so far, classify the next hundred, and repeat.

Each CORPUS holds the messages and labels.tsv: file, Unix time and folder, in order of arrival.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.account import Account  # noqa: E402

STEP = 100
BANDS = [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1.01]


@dataclass(frozen=True)
class Mail:
    path: Path
    arrived: int
    belongs: str
    lies: str


@dataclass(frozen=True)
class Result:
    belongs: str
    possible: bool  # its folder already had mail
    guess: str | None
    filed: str | None
    confidence: float


def load(corpus: Path) -> list[Mail]:
    rows = [line.split("\t") for line in (corpus / "labels.tsv").read_text().splitlines()]
    return [Mail(corpus.resolve() / file, int(time), folder, folder) for file, time, folder in rows]


def with_inbox(mails: list[Mail], neglect: float) -> list[Mail]:
    """Keeps the second to fourth largest folders, and leaves a share of their mail unfiled."""
    kept = {name for name, _ in Counter(mail.belongs for mail in mails).most_common(4)[1:]}
    chance = random.Random(1)
    homes = [mail.belongs if mail.belongs in kept else "INBOX" for mail in mails]
    return [replace(mail, belongs=home, lies="INBOX" if chance.random() < neglect else home)
            for mail, home in zip(mails, homes)]


def run(mails: list[Mail], method: str) -> list[Result]:
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as home:
        account, folders = Account(Path(home)), set()
        account.run("method", method)
        for end in range(STEP, len(mails), STEP):
            for mail in mails[end - STEP:end]:
                copy = account.folder(mail.lies) / f"cur/{mail.path.stem}:2,S"
                os.utime(shutil.copyfile(mail.path, copy), (mail.arrived, mail.arrived))
                folders.add(mail.lies)
            account.run("import", account.maildir)
            coming = mails[end:end + STEP]
            verdicts = account.records("classify", *(mail.path for mail in coming))
            results += [Result(mail.belongs, mail.belongs in folders, verdict["guess"],
                               verdict["folder"], verdict["confidence"])
                        for mail, verdict in zip(coming, verdicts)]
    return results


def share(results: list[Result], among: Callable[[Result], object],
          holds: Callable[[Result], object]) -> float:
    return 100 * fmean([bool(holds(result)) for result in results if among(result)] or [0])


def figures(results: list[Result]) -> list[float]:
    return [
        share(results, lambda r: r.possible, lambda r: r.guess == r.belongs),
        share(results, lambda r: True, lambda r: r.filed),
        share(results, lambda r: r.possible and r.belongs != "INBOX",
              lambda r: r.filed == r.belongs),
        share(results, lambda r: r.filed, lambda r: r.filed == r.belongs),
    ]


def print_reliability(results: list[Result]) -> None:
    print(f"\n{'confidence':14}{'messages':>10}{'mean':>10}{'right':>10}")
    for low, high in zip(BANDS, BANDS[1:]):
        band = [result for result in results if low <= result.confidence < high]
        if band:
            mean = 100 * fmean(result.confidence for result in band)
            right = 100 * fmean(result.guess == result.belongs for result in band)
            print(f"{f'{low} to {min(high, 1)}':14}{len(band):10}{mean:10.1f}{right:10.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--neglect", type=float, metavar="SHARE",
                        help="an owner with three folders, who leaves this share in the inbox")
    parser.add_argument("--method", default="linear")
    options = parser.parse_args()

    print(f"{'':14}{'accuracy':>10}{'filed':>10}{'caught':>10}{'precision':>10}")
    rows, everything = [], []
    for corpus in options.corpus:
        mails = load(corpus)
        if options.neglect is not None:
            mails = with_inbox(mails, options.neglect)
        results = run(mails, options.method)
        everything += results
        rows.append(figures(results))
        print(f"{corpus.name:14}" + "".join(f"{figure:10.1f}" for figure in rows[-1]), flush=True)
    print(f"{'mean':14}" + "".join(f"{fmean(column):10.1f}" for column in zip(*rows)))
    print_reliability(everything)


if __name__ == "__main__":
    main()
