#!/usr/bin/python3
"""Filing is on, so whyfolder has to learn from a mailbox that its own verdicts have shaped.

A simulated owner starts with the oldest part of a CORPUS (see sorting.py) already in their mailbox.
The rest is delivered in rounds. After each round the owner goes through the new mail, and the
mailbox is imported again. No label is ever handed over.
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from sorting import Account, Mail, Result, figures, load

HISTORY = 0.3  # the share of the corpus that is there before filing is switched on
ROUND = 30


@dataclass(frozen=True)
class Owner:
    folders: int = 0  # how many they keep, apart from the largest; 0 for all
    diligence: float = 1  # the chance that they file a message that stayed in the inbox
    vigilance: float = 1  # the chance that they notice and move a misfiled message
    reads_filed: float = 1  # the chance that they open a message that was rightly filed
    archives: bool = False  # what they do not file goes to Archive
    rounds_behind: int = 0  # read mail lies where it was delivered for so many rounds


OWNERS = {
    "tidy": Owner(),
    "behind": Owner(rounds_behind=1),
    "casual": Owner(folders=5, diligence=0.7, vigilance=0.8, reads_filed=0.8),
    "archiver": Owner(folders=5, diligence=0.7, vigilance=0.8, reads_filed=0.8, archives=True),
}


class Life:
    """One owner's mailbox, and what they do in it."""

    def __init__(self, account: Account, owner: Owner, seed: int) -> None:
        self.account, self.owner = account, owner
        self.chance = random.Random(seed)
        self.folders: set[str] = set()

    def path_in(self, folder: str, mail: Mail, read: bool) -> Path:
        self.folders.add(folder)
        return self.account.folder(folder) / f"cur/{mail.path.stem}:2,{'S' if read else ''}"

    def deliver(self, mail: Mail, folder: str, headers: str, read: bool) -> Path:
        path = self.path_in(folder, mail, read)
        path.write_bytes(headers.encode() + mail.path.read_bytes())
        os.utime(path, (mail.arrived, mail.arrived))
        return path

    def headers(self, folder: str | None, confidence: float) -> str:
        details = f"mailbox={self.account.user}; confidence={confidence:.2f}"
        if not folder:
            return f"X-Whyfolder-Status: inbox; {details}\n"
        return f"X-Whyfolder-Status: file; {details}\nX-Whyfolder-Folder: {folder}\n"

    def attend_to(self, mail: Mail, path: Path) -> None:
        """`mail.lies` is where it was delivered."""
        owner, draw = self.owner, self.chance.random()
        if mail.lies == mail.belongs != "INBOX":
            path.rename(self.path_in(mail.lies, mail, draw < owner.reads_filed))
            return
        acts = draw < (owner.diligence if mail.lies == "INBOX" else owner.vigilance)
        folder = mail.belongs if acts else mail.lies
        if folder == "INBOX" and owner.archives:
            folder = "Archive"
        path.rename(self.path_in(folder, mail, True))


def with_few_folders(mails: list[Mail], count: int) -> list[Mail]:
    """The largest folder is left out, since it is mostly a place for everything else."""
    by_size = [name for name, _ in Counter(mail.belongs for mail in mails).most_common()]
    kept = by_size[1:count + 1] if count else by_size
    return [replace(mail, belongs=mail.belongs if mail.belongs in kept else "INBOX", lies="INBOX")
            for mail in mails]


def live(life: Life, mails: list[Mail]) -> list[Result]:
    account, behind = life.account, life.owner.rounds_behind
    history = int(len(mails) * HISTORY)
    for mail in mails[:history]:
        life.attend_to(mail, life.deliver(mail, "INBOX", "", read=False))
    account.run("import", account.maildir)
    account.run("filing", "on")

    results: list[Result] = []
    rounds: list[list[tuple[Mail, Path]]] = []
    for start in range(history, len(mails), ROUND):
        coming = mails[start:start + ROUND]
        verdicts = account.records("classify", *(mail.path for mail in coming))
        rounds.append([])
        for mail, verdict in zip(coming, verdicts, strict=True):
            folder, confidence = verdict["folder"], verdict["confidence"]
            results.append(Result(mail.belongs, mail.belongs in life.folders, verdict["guess"],
                                  folder, confidence))
            mail = replace(mail, lies=folder or "INBOX")
            path = life.deliver(mail, mail.lies, life.headers(folder, confidence), behind > 0)
            rounds[-1].append((mail, path))
        for mail, path in rounds.pop(0) if len(rounds) > behind else []:
            life.attend_to(mail, path)
        account.run("import", account.maildir)
    return results


def measure(corpus: Path, owner: Owner, method: str, seed: int) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        account = Account(Path(home))
        account.run("method", method)
        results = live(Life(account, owner, seed), with_few_folders(load(corpus), owner.folders))
    return figures(results)[2:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--owner", action="append", choices=OWNERS, help="default: all of them")
    parser.add_argument("--method", default="linear")
    parser.add_argument("--seed", type=int, default=1, help="of the owners' lapses")
    options = parser.parse_args()

    print(f"{'':24}{'caught':>10}{'precision':>10}")
    for name in options.owner or OWNERS:
        rows = []
        for corpus in options.corpus:
            rows.append(measure(corpus, OWNERS[name], options.method, options.seed))
            print(f"{name:10}{corpus.name:14}{rows[-1][0]:10.1f}{rows[-1][1]:10.1f}", flush=True)
        print(f"{name:10}{'mean':14}" + "".join(f"{fmean(column):10.1f}" for column in zip(*rows)))


if __name__ == "__main__":
    main()
