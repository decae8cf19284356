"""The milters that milter.py measures whyfolder-milter against."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from support import BUILD, SOURCE
from support.processes import wait_for

START_SECONDS = 600


@contextmanager
def running(*command: object, **popen: Any) -> Iterator[int]:
    """Gives the process's id."""
    with subprocess.Popen(list(map(str, command)), **popen) as process:
        try:
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def idle_milter(home: Path) -> Iterator[tuple[Path, list[int]]]:
    """Gives its socket and its processes."""
    socket = home / "idle.sock"
    with running(BUILD / "tests/bench/idle-milter", f"unix:{socket}") as pid:
        wait_for(socket.exists, "the idle milter")
        yield socket, [pid]


@contextmanager
def rspamd(home: Path, root: Path, lessons: Sequence[Path]) -> Iterator[tuple[Path, list[int]]]:
    """Likewise, once it has learned the first half of `lessons` as ham and the rest as spam. It and
    its Redis are those under `root`, and have a network namespace to themselves."""
    programs, share = root / "usr/bin", root / "usr/share/rspamd"
    libraries = [root / "usr/lib/rspamd", *root.glob("usr/lib/*-linux-*")]
    env = {**os.environ, "LD_LIBRARY_PATH": ":".join(map(str, libraries))}
    variables = {"RUNDIR": home, "DBDIR": home, "SHAREDIR": share, "LUALIBDIR": share / "lualib",
                 "RULESDIR": share / "rules"}
    config = home / "rspamd.conf"
    config.write_text((SOURCE / "tests/bench/rspamd.conf").read_text().replace(
        "$WORKERS", str(os.cpu_count())))
    controller, log = home / "controller.sock", home / "redis.log"
    log.touch()
    with running("unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-",
                 programs / "redis-server", "--bind", "127.0.0.1", "--save", "", "--dir", home,
                 "--logfile", log, env=env) as redis:
        wait_for(lambda: "Ready to accept" in log.read_text(), "Redis")
        with running("nsenter", "--net", "--target", redis, programs / "rspamd", "--no-fork",
                     "--insecure", "--config", config,
                     *(f"--var={name}={value}" for name, value in variables.items()),
                     env=env) as main:
            # It first compiles its list of top-level domains, which can take minutes.
            for _ in range(START_SECONDS):
                if controller.exists():
                    break
                time.sleep(1)
            middle = len(lessons) // 2
            for kind, half in (("ham", lessons[:middle]), ("spam", lessons[middle:])):
                subprocess.run([programs / "rspamc", "--connect", controller, "--timeout", "60",
                                f"learn_{kind}", *half], env=env, stdout=subprocess.DEVNULL)
            yield home / "rspamd.sock", [redis, main]
