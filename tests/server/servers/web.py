"""whyfolder web for all of a Machine's users, behind a stand-in for the site's proxy."""

import os
import select
import shutil
import socket
import socketserver
import threading
from contextlib import suppress
from pathlib import Path

from servers.dovecot import Dovecot
from servers.machine import Machine
from servers.whyfolder import Store
from support import WHYFOLDER

PORT = 8642
HELPERS = ["whyfolder-web", "whyfolder-concept", "whyfolder-decoder", "whyfolder-trainer"]


class Proxy(socketserver.ThreadingTCPServer):
    """Passes connections from our own loopback on to the machine's."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, machine: Machine) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.machine = machine
        threading.Thread(target=self.serve_forever, daemon=True).start()
        machine.at_exit += [self.shutdown, self.server_close]

    def finish_request(self, outside: socket.socket, _: object) -> None:  # type: ignore[override]
        with suppress(OSError), self.machine.connect(PORT) as inside:
            while True:
                for source in select.select([outside, inside], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    (inside if source is outside else outside).sendall(data)


class Web:
    """With its own Store and Dovecot, where each user has a password of their own."""

    def __init__(self, machine: Machine, users: list[str], **settings: str) -> None:
        self.url = f"http://127.0.0.1:{Proxy(machine).server_address[1]}/whyfolder/"
        self.store = Store(machine, "site", **{
            "web_url": self.url, "imap_url": "imap://127.0.0.1:1430",
            "dovecot_config": "/etc/dovecot/dovecot-0.conf", **settings})
        self.dovecot = Dovecot(machine, self.store, users, passwords=True)
        programs = Path(self.store.program).parent
        for built in filter(Path.exists, map(WHYFOLDER.with_name, HELPERS)):
            os.chmod(shutil.copy(built, programs), 0o755)
        self.command = ["env", f"WHYFOLDER_HELPERS={programs}", self.store.program,
                        "--config", self.store.config]
        self.daemon = machine.start("web", *self.command, "web", "--server",
                                    ready=lambda: machine.listens(PORT))
        machine.at_exit.append(self._stop)

    def _stop(self) -> None:
        assert self.daemon.stop() == 0

    def concept(self, user: str, *args: object) -> bytes:
        return self.store.machine.run(*self.command, "--user", user, "concept", *args)
