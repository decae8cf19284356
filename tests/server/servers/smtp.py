"""What the mail servers have in common: taking mail by SMTP, and working off a queue."""

import smtplib
import socket
from collections.abc import Iterable, Sequence
from pathlib import Path

from servers.machine import Machine, wait_for

SENDER = "sender@example.net"
STRANGER = "127.0.0.9"  # an address from which the servers do not relay


class Smtp(smtplib.SMTP):
    def __init__(self, machine: Machine, port: int, source: str) -> None:
        self._machine = machine
        self._source = source
        super().__init__("127.0.0.1", port, local_hostname="client.example.net")

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        return self._machine.connect(port, self._source)


def with_crlf(message: bytes) -> bytes:
    return message.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


class MailServer:
    machine: Machine
    queues: Sequence[Path]

    def session(self, port: int = 25, source: str = STRANGER) -> Smtp:
        return Smtp(self.machine, port, source)

    def send(self, message: bytes, recipients: Sequence[str], sender: str = SENDER,
             port: int = 25, options: Iterable[str] = ()) -> None:
        """Returns once the message, and all that it caused, has left the queue."""
        with self.session(port) as session:
            refused = session.sendmail(sender, recipients, with_crlf(message),
                                       rcpt_options=list(options))
        assert not refused
        self.settle()

    def settle(self) -> None:
        def changes() -> list[int]:
            return [queue.stat().st_mtime_ns for queue in self.queues]

        def is_idle() -> bool:
            # A message can slip from a queue not yet looked at to one already passed.
            before = changes()
            return not any(path.is_file() for _ in range(3) for queue in self.queues
                           for path in queue.rglob("*")) and changes() == before

        wait_for(is_idle, "the queue to empty")
