#!/usr/bin/python3
"""Measures image concepts through the command line, on pools laid out as POOL/LABEL/picture."""

import argparse
import copy
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

WHYFOLDER = os.environ.get("WHYFOLDER", Path(__file__).resolve().parents[2] / "tools/whyfolder")
SCORERS = ["kernel", "nearest"]
VIEWS = ["certain", "global", "global --neighbors", "projected", "projected --neighbors"]
EXAMPLES_A_SIDE = 10
ROUNDS = 4
PICKS_A_SIDE = 3
CORRECTING_ROUNDS = 5
RARE = 1 / 50


class Result(NamedTuple):
    """Over the pictures that were not taught."""

    average_precision: float
    mean_rank: float
    matches: int
    right_matches: int
    recall: float


def label_of(file: str) -> str:
    return Path(file).parent.name


class Pool:
    """A private store that holds one pool, and one concept at a time."""

    def __init__(self, directory: Path, scratch: Path) -> None:
        self.name = directory.name
        self.home = Path(tempfile.mkdtemp(dir=scratch))
        self.adding = self.timed("pool", "add", str(directory.resolve()))
        self.files = [picture["file"] for picture in self.ask("pool", "list")]

    def without(self, files: list[str]) -> "Pool":
        """A copy of the pool that lacks these pictures."""
        smaller = copy.copy(self)
        smaller.home = Path(tempfile.mkdtemp(dir=self.home))
        shutil.copytree(self.home / "store", smaller.home / "store")
        smaller.ask("pool", "remove", *files)
        smaller.files = [file for file in self.files if file not in files]
        return smaller

    def command(self, *words: str) -> list[str]:
        return [str(WHYFOLDER), "--store", str(self.home / "store"), "--user", "bo@example.org",
                "concept", *words]

    def ask(self, *words: str) -> list[Any]:
        output = subprocess.check_output(self.command(*words, "--json"))
        return [json.loads(line) for line in output.splitlines()]

    def timed(self, *words: str) -> tuple[float, float, float]:
        """Seconds by the clock, seconds of processor time, and the largest process's megabytes."""
        start = time.monotonic()
        child = subprocess.Popen(self.command(*words), stdout=subprocess.DEVNULL, cwd=self.home)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"whyfolder concept {words[0]} failed")
        return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def trials(self, repeats: int) -> Iterator[tuple[str, random.Random]]:
        """Each label so many times, with dice of its own. The concept is deleted after each."""
        for label in sorted(set(map(label_of, self.files))):
            for repeat in range(repeats):
                yield label, random.Random(f"{repeat} {label}")
                self.ask("delete", label)

    def at_random(self, label: str, dice: random.Random, count: int) -> list[str]:
        return [file for wanted in (True, False) for file in dice.sample(
            [file for file in self.files if (label_of(file) == label) == wanted], count)]

    def judge(self, label: str) -> Result:
        rows = [row for row in self.ask("rank", label) if not row["taught"]]
        places = [place for place, row in enumerate(rows, 1) if label_of(row["file"]) == label]
        matched = [label_of(row["file"]) == label for row in rows if row["matches"]]
        return Result(100 * fmean(found / place for found, place in enumerate(places, 1)),
                      1000 * fmean(places) / len(rows),
                      len(matched), sum(matched), 100 * sum(matched) / len(places))


def lesson(label: str, files: Iterable[str]) -> list[str]:
    return ["teach", label, *(f"--{'yes' if label_of(file) == label else 'no'}={file}"
                              for file in files)]


def print_row(title: str, results: list[Result]) -> None:
    """Precision is over all trials' matches together, since a trial may have none."""
    average, rank, matches, right, recall = map(fmean, zip(*results))
    print(f"| {title} | {average:.1f} | {rank:.1f} | {100 * right / matches:.1f} | {recall:.1f} |",
          flush=True)


def print_heading(*first: str) -> None:
    columns = [*first, "Average precision", "Mean rank", "Precision", "Recall"]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")


def scorers(pools: list[Pool], repeats: int) -> None:
    print_heading("Pool", "Scorer")
    for pool in pools:
        for scorer in SCORERS:
            results = []
            for label, dice in pool.trials(repeats):
                pool.ask(*lesson(label, pool.at_random(label, dice, EXAMPLES_A_SIDE)),
                         "--scorer", scorer)
                results.append(pool.judge(label))
            print_row(f"{pool.name} | {scorer}", results)


def picks(shown: list[Any], label: str, dice: random.Random) -> Iterator[str]:
    """What a simulated user labels: a few of each side, the misplaced ones first."""
    for side in ("yes", "no"):
        fresh = [row["file"] for row in shown if row["side"] == side and not row["taught"]]
        dice.shuffle(fresh)
        misplaced = [file for file in fresh if (label_of(file) == label) != (side == "yes")]
        yield from list(dict.fromkeys(misplaced + fresh))[:PICKS_A_SIDE]


def views(pools: list[Pool], repeats: int) -> None:
    print_heading("View")
    for view in VIEWS:
        results = []
        for pool in pools:
            for label, dice in pool.trials(repeats):
                pool.ask(*lesson(label, pool.at_random(label, dice, 1)))
                for _ in range(ROUNDS):
                    shown = pool.ask("overview", label, "--method", *view.split())
                    pool.ask(*lesson(label, picks(shown, label, dice)))
                results.append(pool.judge(label))
        print_row(view, results)


class Tally(NamedTuple):
    """One concept, on the pictures that were not taught."""

    examples: int
    ready: bool
    recall: float
    stray_rate: float  # the share of the other pictures that match
    expected: dict[str, float] | None


def correct(pool: Pool, label: str, dice: random.Random) -> None:
    """From three examples a side, a simulated user marks only pictures on the wrong side."""
    pool.ask(*lesson(label, pool.at_random(label, dice, PICKS_A_SIDE)))
    for _ in range(CORRECTING_ROUNDS):
        misplaced = [row["file"] for row in pool.ask("overview", label) if not row["taught"]
                     and (label_of(row["file"]) == label) != (row["side"] == "yes")]
        if not misplaced:
            return
        pool.ask(*lesson(label, dice.sample(misplaced, min(len(misplaced), 2 * PICKS_A_SIDE))))


def tally(pool: Pool, label: str, letters: dict[str, Path]) -> Tally:
    """Each picture comes in a message of its own, and is judged as mail."""
    (status,) = pool.ask("status", label)
    taught = {row["file"] for row in pool.ask("rank", label) if row["taught"]}
    unseen = [file for file in letters if file not in taught]
    command = [*pool.command()[:-1], "classify", "--json",
               *(str(letters[file]) for file in unseen)]
    verdicts = map(json.loads, subprocess.check_output(command).splitlines())
    matched: dict[bool, list[bool]] = {True: [], False: []}
    for file, verdict in zip(unseen, verdicts, strict=True):
        matched[label_of(file) == label].append(label in verdict["concepts"])
    return Tally(len(taught), status["in_force"], fmean(matched[True]), fmean(matched[False]),
                 status["expected"])


def write_letters(files: list[str], directory: Path) -> dict[str, Path]:
    letters = {}
    for number, file in enumerate(files):
        letter = EmailMessage()
        letter["From"], letter["Subject"] = "ana@example.net", "Here"
        letter.add_attachment(Path(file).read_bytes(), "image", "jpeg", filename="scan.jpg")
        letters[file] = directory / f"{number}.eml"
        letters[file].write_bytes(letter.as_bytes())
    return letters


def print_tallies(title: str, share: float, tallies: list[Tally]) -> None:
    """Precision is that for mail in which this share of the pictures is of the kind."""
    recall = fmean(one.recall for one in tallies)
    hits, strays = share * recall, (1 - share) * fmean(one.stray_rate for one in tallies)
    hoped = {name: sum(one.expected[name] for one in tallies if one.expected)
             for name in ("hits", "misses", "wrong")}
    figures = [100 * part / (part + rest) if part + rest else 0 for part, rest in (
        (hits, strays), (recall, 1 - recall),
        (hoped["hits"], hoped["wrong"]), (hoped["hits"], hoped["misses"]))]
    print(f"| {title} | {fmean(one.examples for one in tallies):.0f} "
          f"| {sum(one.ready for one in tallies)} of {len(tallies)} | "
          + " | ".join(f"{figure:.0f}" for figure in figures) + " |", flush=True)


def matching(pools: list[Pool], repeats: int) -> None:
    tallies: dict[str, list[Tally]] = {"whole": [], "rare": [], "none": []}
    for whole in pools:
        letters = write_letters(whole.files, whole.home)
        for label, dice in whole.trials(repeats):
            kind = [file for file in whole.files if label_of(file) == label]
            others = [file for file in whole.files if label_of(file) != label]
            mail = {file: letters[file] for file in kind + dice.sample(others, len(others) // 3)}
            kept = round(len(others) * RARE / (1 - RARE))
            rare = whole.without(dice.sample(kind, len(kind) - kept))
            examples = whole.at_random(label, dice, EXAMPLES_A_SIDE)
            none = whole.without([file for file in whole.files if file not in examples])
            correct(whole, label, dice)
            correct(rare, label, dice)
            none.ask(*lesson(label, examples))
            for name, pool in (("whole", whole), ("rare", rare), ("none", none)):
                tallies[name].append(tally(pool, label, mail))
    print("| Pool | Examples | Ready | Precision | Recall | Expected precision "
          "| Expected recall |\n" + "| --- " * 7 + "|")
    print_tallies("One in ten is of the kind", 1 / 10, tallies["whole"])
    print_tallies("One in fifty", RARE, tallies["rare"])
    print_tallies("None; one in ten in mail", 1 / 10, tallies["none"])


def speed(pools: list[Pool], repeats: int) -> None:
    print("| Pictures | Job | Seconds | Processor seconds | MB |\n" + "| --- " * 5 + "|")
    for pool in pools:
        jobs = {"pool add": [pool.adding]}
        for options in (["--json"], list[str]()):
            job = " ".join(["teach, overview", *options])
            jobs[job] = []
            for label, dice in pool.trials(repeats):
                taught = pool.timed(*lesson(label, pool.at_random(label, dice, EXAMPLES_A_SIDE)),
                                    *options)
                shown = pool.timed("overview", label, *options)
                jobs[job].append((taught[0] + shown[0], taught[1] + shown[1],
                                  max(taught[2], shown[2])))
        for job, runs in jobs.items():
            seconds, processor, megabytes = map(median, zip(*runs))
            print(f"| {len(pool.files):,} | `{job}` | {seconds:.2f} | {processor:.2f} "
                  f"| {megabytes:.0f} |", flush=True)


def main() -> None:
    measures = {measure.__name__: measure for measure in (matching, scorers, views, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("pools", nargs="+", type=Path, metavar="POOL")
    parser.add_argument("--repeats", type=int, default=2, help="trials of each label")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pools = [Pool(directory, Path(scratch)) for directory in arguments.pools]
        measures[arguments.measure](pools, arguments.repeats)


if __name__ == "__main__":
    main()
