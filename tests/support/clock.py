"""Runs programs at a later time, with libfaketime."""

import os
import subprocess
from datetime import datetime, timedelta, timezone

from support.account import TIMEOUT

# ASan's allocator reads the clock while it holds a lock, unless it is told never to give memory
# back. The first such reading starts libfaketime, which allocates a text that names the program.
# With most lengths of the program's path, that allocation would wait for the same lock for ever.
BESIDE_FAKETIME = ":verify_asan_link_order=0:allocator_release_to_os_interval_ms=-1"

_now = datetime.now(timezone.utc)

# The next Monday but one, so that it is always more than a day away.
MONDAY = _now.replace(hour=0, minute=0, second=0) + timedelta(days=14 - _now.weekday())


def clock_at(hours):
    """Variables that set a program's clock to so many hours after the start of MONDAY."""
    library = subprocess.run(["faketime", "-f", "+0", "printenv", "LD_PRELOAD"], check=True,
                             capture_output=True, text=True).stdout.strip()
    ahead = MONDAY + timedelta(hours=hours) - datetime.now(timezone.utc)
    return {"LD_PRELOAD": library, "FAKETIME": f"{ahead.total_seconds():+.0f}", "NO_FAKE_STAT": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + BESIDE_FAKETIME}


def arrive(account, message, flags, time=MONDAY):
    """Puts a message into the inbox as if it had been stored at that time."""
    path = account.save(message)
    os.utime(path, (0, time.timestamp()))
    path.rename(account.maildir / (f"new/{path.stem}" if flags is None else
                                   f"cur/{path.stem}:2,{flags}"))


def show_to_timer(account, settings=""):
    """Puts a new account's Maildir where run_timer() finds it."""
    account.maildir = account.maildir.rename(account.home / account.user)
    account.config.write_text(f"mail_path = {account.home}/%u\n{settings}")


def run_timer(account, hours):
    """Does what a server's timer does at that time, and returns what it printed."""
    done = subprocess.run([*account.command()[:5], "users", "import"], capture_output=True,
                          text=True, env=os.environ | clock_at(hours), timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr
