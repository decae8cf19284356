#!/usr/bin/python3
"""How soon `whyfolder watch` files new mail in a Maildir, and what watching costs.

    tests/bench/watch.py MAIL-SET

All but the last messages of the set lie in their folders. The last then arrive one by one.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ARRIVING = 100
GAP_SECONDS = 0.3
PATIENCE_SECONDS = 10

BUILD = Path(os.environ.get("WHYFOLDER_BUILD", Path(__file__).resolve().parents[2]))


def make_folder(path: Path) -> Path:
    for part in ("cur", "new", "tmp"):
        (path / part).mkdir(parents=True, exist_ok=True)
    return path


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def seconds_until_filed(maildir: Path, mail: Path) -> float:
    draft, path = maildir / "tmp" / mail.stem, maildir / "new" / mail.stem
    draft.write_bytes(mail.read_bytes())
    began = time.monotonic()
    draft.rename(path)
    while path.exists():
        assert time.monotonic() - began < PATIENCE_SECONDS, f"{mail} was not filed"
        time.sleep(0.002)
    return time.monotonic() - began


def measure(mail_set: Path, home: Path) -> None:
    rows = [line.split("\t") for line in (mail_set / "labels.tsv").read_text().splitlines()]
    maildir = make_folder(home / "Maildir")
    for name, _, folder in rows[:-ARRIVING]:
        path = make_folder(maildir / f".{folder}") / "cur" / f"{name}:2,S"
        path.write_bytes((mail_set / name).read_bytes())
    command = [str(BUILD / "tools/whyfolder"), "--config", "/dev/null",
               "--store", str(home / "store")]
    # A rule catches all mail, so that each arrival can be timed. Each is still scored.
    for args in ["import", str(maildir)], ["rule", "add", rows[-1][2], "/./"], ["filing", "on"]:
        subprocess.run([*command, *args], check=True, stdout=subprocess.DEVNULL)

    with subprocess.Popen([*command, "watch"], stdout=subprocess.PIPE) as watcher:
        try:
            assert watcher.stdout and watcher.stdout.readline().startswith(b"Watching")
            waits = []
            for name, _, _ in rows[-ARRIVING:]:
                time.sleep(GAP_SECONDS)
                waits.append(seconds_until_filed(maildir, mail_set / name))
            used = processor_seconds(watcher.pid)
        finally:
            watcher.terminate()
    print(f"{len(rows)} messages: filed after {statistics.median(waits):.2f} s at the median and "
          f"{max(waits):.2f} s at most; {used:.1f} processor seconds for {ARRIVING} arrivals")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        measure(Path(sys.argv[1]), Path(directory))
