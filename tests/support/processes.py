"""Waiting for processes, and looking at them through /proc."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

TIMEOUT = 60

T = TypeVar("T")


def wait_for(condition: Callable[[], T], what: str) -> T:
    """Returns the condition's first true result. An OSError counts as false."""
    deadline = time.monotonic() + TIMEOUT
    pause = 0.01
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    raise TimeoutError(f"gave up waiting for {what}")


def status(pid: int, field: str) -> str:
    """A line of /proc/PID/status."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(line for line in lines if line.startswith(f"{field}:")).split(":")[1].strip()


def children(pid: int) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if status(int(path.name), "PPid") == str(pid):
                found.append(int(path.name))
    return sorted(found)


def has_ended(pid: int) -> bool:
    try:
        return status(pid, "State").startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def open_files(pid: int) -> list[str]:
    names = []
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            names.append(os.readlink(descriptor))
    return names


def expecting_crashes() -> dict[str, str]:
    """An environment in which a sanitizer does not report the very crash that a test causes."""
    signals = ":handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
    return os.environ | {name: os.environ.get(name, "") + signals
                         for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")}
