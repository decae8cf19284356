#!/usr/bin/python3
"""Times the web pages. CORPUS is a directory of .eml files with a labels.tsv of file, time and
folder; POOL is laid out as POOL/LABEL/picture."""

import argparse
import csv
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from http.cookiejar import CookieJar
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

WHYFOLDER = os.environ.get("WHYFOLDER", Path(__file__).resolve().parents[2] / "tools/whyfolder")
VIEWS = ["global", "global-neighbours", "projected", "projected-neighbours", "certain"]
REPEATS = 5
WAITING = 300


def ticks_of(pid: int) -> int:
    """The processor time of a process and of all its descendants, living or dead."""
    children: dict[int, list[int]] = defaultdict(list)
    ticks = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            children[int(fields[1])].append(int(process.name))
            ticks[int(process.name)] = sum(map(int, fields[11:15]))
    family = [pid]
    for member in family:
        family += children[member]
    return sum(ticks[member] for member in family)


class Timer:
    """A signed-in client that notes what each request cost the server."""

    def __init__(self, pid: int, link: str) -> None:
        self.pid = pid
        self.root = link.partition("sign-in")[0]
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.token = re.findall(r'name="token" value="(\w+)"', self.fetch(link))[0]
        self.costs: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def fetch(self, url: str, form: bytes | None = None) -> str:
        with self.opener.open(url, form) as reply:
            return str(reply.read().decode())

    def processor_seconds(self) -> float:
        """Of the server, its workers and its helpers."""
        return ticks_of(self.pid) / os.sysconf("SC_CLK_TCK")

    def time(self, name: str, link: str, **fields: object) -> str:
        while self.opener.open(self.root + "progress").status == 200:
            time.sleep(0.1)
        form = urlencode({"token": self.token, **fields}, doseq=True).encode() if fields else None
        used, start = self.processor_seconds(), time.monotonic()
        page = self.fetch(self.root + link, form)
        self.costs[name].append((time.monotonic() - start, self.processor_seconds() - used))
        return page

    def change(self, name: str, link: str, **fields: object) -> None:
        preview = self.time(f"{name}: preview", link, **fields)
        after = re.findall(r'name="after" value="(\d+)"', preview)[0]
        self.time(f"{name}: make, and show the page", link, after=after, **fields)

    def report(self) -> None:
        print(f"{'median milliseconds':48} clock  processor")
        for name, costs in self.costs.items():
            clock, processor = (1000 * median(column) for column in zip(*costs))
            print(f"{name:48} {clock:5.0f}  {processor:9.0f}")


def lay_out(corpus: Path, maildir: Path) -> str:
    """Leaves the newest messages unread in the inbox. Returns the largest folder."""
    with (corpus / "labels.tsv").open() as labels:
        rows = [(row[0], row[2]) for row in csv.reader(labels, delimiter="\t")]
    for number, (file, folder) in enumerate(rows):
        for directory in (maildir, maildir / f".{folder}"):
            for part in ("cur", "new"):
                (directory / part).mkdir(parents=True, exist_ok=True)
        waits = number >= len(rows) - WAITING
        shutil.copy(corpus / file, maildir / "new" if waits else directory / f"cur/{file}:2,S")
    return Counter(folder for _, folder in rows).most_common(1)[0][0]


def time_mail(timer: Timer, largest: str, turn: int) -> None:
    message = re.findall(r"message\?id=\w+", timer.time("inbox", "?part=live"))[0]
    timer.time("recent mail", "recent?part=live")
    for query in ("show=unsure", "show=misfiled", "q=meeting", "q=nosuchword"):
        timer.time(f"recent mail, {query}", f"recent?{query}&part=live")
    listing = timer.fetch(f"{timer.root}recent?show=misfiled&part=live")
    misfiled = re.findall(r"message\?id=\w+", listing)
    timer.time("misfiled message", f"{misfiled[turn]}&then=1")
    for style in ("keywords", "rules", "similar"):
        timer.time(f"message, {style}", f"{message}&style={style}")
    for page in ("folders", "trend", "history"):
        timer.time(page, page)
    folder = "folder?" + urlencode({"name": largest})
    timer.time("largest folder", folder)
    for part in ("teaching", "telling", "suggested"):
        timer.time(f"largest folder, part {part}", f"{folder}&part={part}")
    timer.change("keyword", message, do="keyword-add", folder=largest,
                 words=["contract", "price", "friday", "budget", "memo"][turn])
    timer.time("tap: move, and show the inbox", "", do="learn", folder=largest,
               message=message.partition("=")[2])


def time_concept(timer: Timer, turn: int) -> None:
    link = "concept?name=bench"
    pages = [timer.time(f"concept, {view}", f"{link}&view={view}") for view in VIEWS]
    unmarked = re.findall(r'value="(\w+)"><img[^>]*></label>', pages[0])
    timer.change("concept step", link, do="mark-no" if turn % 2 else "mark-yes",
                 picture=unmarked[-3:] if turn % 2 else unmarked[:3])
    timer.time("concept, part quality", f"{link}&part=quality")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("pool", type=Path, nargs="?", metavar="POOL")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        whyfolder = [str(WHYFOLDER), "--store", f"{scratch}/store", "--user", "bo@example.org"]
        largest = lay_out(arguments.corpus, Path(scratch, "mail"))
        subprocess.check_output([*whyfolder, "import", f"{scratch}/mail"])
        if arguments.pool:
            subprocess.check_output([*whyfolder, "concept", "pool", "add", arguments.pool])
        with subprocess.Popen([*whyfolder, "web"], stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                timer = Timer(server.pid, next(line for line in server.stdout
                                               if "http:" in line).strip())
                for turn in range(REPEATS):
                    time_mail(timer, largest, turn)
                for turn in range(2 * REPEATS if arguments.pool else 0):
                    time_concept(timer, turn)
                timer.report()
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
