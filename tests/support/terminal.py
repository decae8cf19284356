"""An interactive program on a terminal of its own."""

import os
import pty
import re
import select
import shlex
import subprocess
import time

from support.account import TIMEOUT


def install_command(mailbox):
    """Makes a `whyfolder` that works on this mailbox even in a bare environment. Returns a PATH."""
    checks = [f"{name}={value}" for name, value in os.environ.items()
              if name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE", "G_DEBUG")]
    program = mailbox.home / "bin/whyfolder"
    program.parent.mkdir()
    line = shlex.join(["env", *checks, *map(str, mailbox.command())])
    program.write_text(f'#!/bin/sh\nexec {line} "$@"\n')
    program.chmod(0o755)
    return f"{program.parent}:/usr/bin:/bin"


class Terminal:
    """Use it in a `with`."""

    def __init__(self, command, cwd, **environment):
        self._master, slave = pty.openpty()
        self._process = subprocess.Popen(
            ["setsid", "--ctty", *command], stdin=slave, stdout=slave, stderr=slave, cwd=cwd,
            env={**os.environ, "TERM": "vt100", "COLUMNS": "200", "LINES": "50", **environment})
        os.close(slave)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def expect(self, pattern):
        """Reads up to the end of the pattern's next match, and returns all that as text."""
        deadline = time.monotonic() + TIMEOUT
        while not (match := re.search(pattern.encode(), self._unread, re.S)):
            left = max(0, deadline - time.monotonic())
            assert select.select([self._master], [], [], left)[0], (pattern, self._unread)
            self._unread += os.read(self._master, 65536)
        read, self._unread = self._unread[:match.end()], self._unread[match.end():]
        return read.decode(errors="replace")
