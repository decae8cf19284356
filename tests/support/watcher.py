"""Runs whyfolder watch in the background."""

import os
import signal
import subprocess

from support.clock import clock_at
from support.processes import TIMEOUT, wait_for


class Watcher:
    """It is watching once the `with` block starts, and must end with status 0 after it."""

    def __init__(self, account, *args, hours=None):
        self._log = account.home / "watch.log"
        environment = os.environ | ({} if hours is None else clock_at(hours))
        with self._log.open("w") as log:
            self.process = subprocess.Popen(account.command("watch", *args), env=environment,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def __enter__(self):
        self.expect("Watching")
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            assert self.stop() == 0, self.output()

    def output(self):
        return self._log.read_text()

    def expect(self, text):
        wait_for(lambda: text in self.output() or self.process.poll() is not None, text)
        assert text in self.output()

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(TIMEOUT)
