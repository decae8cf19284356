"""whyfolder itself on a Machine: its settings and stores, the command, and the milter."""

import json
import os
import shlex
import shutil
import signal
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from servers.machine import Machine
from support import MILTER, WHYFOLDER
from support.lists import lessons

POSTFIX_SOCKET = "/var/spool/postfix/whyfolder/milter.sock"


class Store:
    """One server's settings and stores, under `home`, which the account vmail owns."""

    def __init__(self, machine: Machine, name: str = "site", **settings: str) -> None:
        self.machine = machine
        self.home = machine.directory(machine.root / name)
        self.path = self.home / "store"
        self.program = self._install()
        settings = {"store": str(self.path), "account": "vmail", "separator": ".", **settings}
        self.config = machine.write(self.home / "whyfolder.conf", "".join(
            f"{key} = {value}\n" for key, value in settings.items()))

    def _install(self) -> str:
        """The build tree may be closed to vmail, so the program is copied. Dovecot gives it a bare
        environment but for HOME, which tells whose settings are meant. A service of Dovecot's has
        not even that, and gets the first store's."""
        program = self.machine.root / "bin/program/whyfolder"
        if not program.exists():
            self.machine.directory(program.parent)
            for helper in WHYFOLDER.parent.glob("whyfolder-*"):
                os.chmod(shutil.copy(helper, program.parent), 0o755)
            checks = shlex.join(f"{name}={value}" for name, value in os.environ.items()
                                if name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "G_SLICE", "G_DEBUG"))
            for name, place in (("whyfolder", "bin"), ("whyfolder-spool", "usr/libexec/whyfolder")):
                copy = shutil.copy(WHYFOLDER.with_name(name), program.parent)
                os.chmod(copy, 0o755)
                self.machine.write(f"{place}/{name}", f"#!/bin/sh\n: ${{HOME:={self.home}}}\n"
                                   f"exec env {checks} "
                                   f"WHYFOLDER_HELPERS={program.parent} {copy} "
                                   '--config "${HOME%/mail/*}/whyfolder.conf" "$@"\n', 0o755)
        return str(program)

    def run(self, user: str, *args: object, stdin: bytes = b"", status: int | None = 0) -> bytes:
        """Runs whyfolder as root, as an administrator would."""
        return self.machine.run("env", f"WHYFOLDER_HELPERS={Path(self.program).parent}",
                                self.program, "--config", self.config, "--user", user, *args,
                                stdin=stdin, status=status)

    def users(self, *args: object, status: int | None = 0) -> bytes:
        """Runs a command of the family `users` as root."""
        return self.machine.run(self.program, "--config", self.config, "users", *args,
                                status=status)

    def records(self, user: str, *args: object, stdin: bytes = b"") -> list[Any]:
        output = self.run(user, *args, "--json", stdin=stdin)
        return [json.loads(line) for line in output.splitlines()]

    def teach(self, user: str, folder: str, messages: Iterable[bytes]) -> None:
        files = []
        for number, message in enumerate(messages):
            files.append(self.home / f"lesson-{number}.eml")
            files[-1].write_bytes(message)
        self.run(user, "learn", folder, *files)

    def enrol(self, user: str, folders: Mapping[str, str], filing: str = "on") -> None:
        """Teaches that mail about each topic, as about() writes it, belongs in its folder."""
        for topic, folder in folders.items():
            self.teach(user, folder, lessons(topic))
        self.run(user, "filing", filing)


class Milter:
    """Start it after the mail server has been set up, which makes the socket's directory."""

    def __init__(self, machine: Machine, store: Store, socket: str = POSTFIX_SOCKET) -> None:
        self.machine = machine
        self._command = [MILTER, "--config", store.config, "--socket", f"unix:{socket}"]
        self.log = machine.root / "log/milter"
        self.log.touch()
        self.start()
        machine.at_exit.append(self.stop)

    def start(self) -> None:
        starts = self.log.read_text().count("listening on")
        self._daemon = self.machine.start(
            "milter", *self._command,
            ready=lambda: self.log.read_text().count("listening on") > starts)

    def stop(self) -> None:
        self._daemon.stop()

    def kill(self) -> None:
        self._daemon.stop(signal.SIGKILL)

    def freeze(self) -> None:
        self._daemon.send(signal.SIGSTOP)
