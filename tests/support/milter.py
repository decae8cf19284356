"""The milter with no mail server in front of it."""

import subprocess
from pathlib import Path
from typing import Any

from milter_client import Answer, Connection
from support import MILTER
from support.account import Account
from support.processes import TIMEOUT, children, open_files, status, wait_for


class BareMilter:
    """Use it in a `with`."""

    def __init__(self, directory: Path, *options: object, **popen: Any) -> None:
        self.socket = directory / "milter.sock"
        self.log = directory / "milter.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [MILTER, *map(str, options), "--socket", f"unix:{self.socket}"], stderr=log,
                **popen)
        wait_for(lambda: self.process.poll() is not None or self.log.read_text(), "the milter")
        assert "listening on" in self.log.read_text(), self.log.read_text()

    def __enter__(self) -> "BareMilter":
        return self

    def __exit__(self, *exception: object) -> None:
        if self.process.returncode is None:
            self.process.terminate()
            assert self.process.wait(TIMEOUT) == 0, self.log.read_text()[-2000:]

    def connect(self, **options: Any) -> Connection:
        return Connection(self.socket, **options)

    def send(self, message: bytes, *recipients: str, queue_id: str = "0") -> Answer:
        with self.connect() as connection:
            return connection.send(message, recipients, queue_id)

    def processes(self) -> list[int]:
        """Its own id, then that of the process that starts its workers, then theirs."""
        (spawner,) = children(self.process.pid)
        return [self.process.pid, spawner, *children(spawner)]

    def workers(self) -> list[int]:
        return self.processes()[2:]

    def status(self, field: str) -> str:
        return status(self.process.pid, field)

    def open_files(self) -> list[str]:
        return open_files(self.process.pid)


def start(account: Account, **popen: Any) -> BareMilter:
    return BareMilter(account.home, "--config", account.config, "--store", account.store, **popen)
