"""The mail server's side of the milter protocol, for the demo, the tests and the benchmarks.

    with Connection("/run/whyfolder/milter.sock") as milter:
        print(milter.send(message, ["bo@example.org"]).header("X-Whyfolder-Folder"))
"""

import re
import socket
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.header import decode_header, make_header
from os import PathLike, fspath

ALL_ACTIONS = 0x1FF
ALL_STEPS = 0x1FFFFF
BODY_CHUNK = 65535

# For each command, the flags of libmilter/mfdef.h by which a milter declines it or its answer.
FLAGS = {
    b"C": (0x001, 0x01000),  # connect
    b"H": (0x002, 0x02000),  # HELO
    b"M": (0x004, 0x04000),  # MAIL
    b"R": (0x008, 0x08000),  # RCPT
    b"T": (0x200, 0x10000),  # DATA
    b"L": (0x020, 0x00080),  # a header
    b"N": (0x040, 0x40000),  # end of headers
    b"B": (0x010, 0x80000),  # a piece of the body
}


class ProtocolError(Exception):
    """The milter hung up, or did something other than let the message pass."""


@dataclass
class Answer:
    """What the milter wants changed. Added values are as it sent them, folds and all."""

    added: list[tuple[str, str]] = field(default_factory=list)
    removed: list[tuple[str, int]] = field(default_factory=list)

    def header(self, name: str) -> str | None:
        """An added header's value, unfolded and decoded."""
        for added, value in self.added:
            if added == name:
                return str(make_header(decode_header(re.sub(r"\n[ \t]", " ", value))))
        return None


def strings(*items: bytes) -> bytes:
    return b"".join(item + b"\0" for item in items)


def packet(command: bytes, data: bytes = b"") -> bytes:
    return struct.pack("!I", len(data) + 1) + command + data


def split_message(message: bytes) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """Headers and body, with the line ends that a mail server gives each."""
    message = message.replace(b"\r\n", b"\n")
    header = re.compile(rb"([!-9;-~]+)[ \t]*: ?(.*(?:\n[ \t].*)*)\n?")
    headers = []
    at = message.find(b"\n") + 1 if message.startswith(b"From ") else 0
    while match := header.match(message, at):
        headers.append((match[1], match[2].replace(b"\0", b"")))
        at = match.end()
    return headers, message[at:].removeprefix(b"\n").replace(b"\n", b"\r\n")


def commands(message: bytes, recipients: Iterable[str]) -> list[tuple[bytes, bytes]]:
    """All that a server says of a message before its end."""
    headers, body = split_message(message)
    return [
        (b"M", strings(b"<sender@example.net>")),
        *((b"R", strings(f"<{recipient}>".encode())) for recipient in recipients),
        (b"T", b""),
        *((b"L", strings(name, value)) for name, value in headers),
        (b"N", b""),
        *((b"B", body[at:at + BODY_CHUNK]) for at in range(0, len(body), BODY_CHUNK)),
    ]


class Connection:
    """One SMTP session's connection to a milter. `steps` are the protocol options on offer."""

    def __init__(self, path: str | PathLike[str], version: int = 6, steps: int = ALL_STEPS,
                 timeout: float = 60) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(timeout)
        self.socket.connect(fspath(path))
        self._reader = self.socket.makefile("rb")
        self.socket.sendall(packet(b"O", struct.pack("!III", version, ALL_ACTIONS, steps)))
        self.steps: int = struct.unpack("!III", self._read()[1][:12])[2]
        self.say([(b"C", strings(b"localhost") + b"4\0\0" + strings(b"127.0.0.1")),
                  (b"H", strings(b"localhost"))])

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._reader.close()
        self.socket.close()

    def _read(self) -> tuple[bytes, bytes]:
        length = self._reader.read(4)
        if len(length) < 4:
            raise ProtocolError("the milter hung up")
        data = self._reader.read(struct.unpack("!I", length)[0])
        return data[:1], data[1:]

    def say(self, said: Iterable[tuple[bytes, bytes]]) -> None:
        """Sends those of the commands that the milter wants, and reads the answers it owes."""
        for command, data in said:
            unwanted, unanswered = FLAGS[command]
            if self.steps & unwanted:
                continue
            self.socket.sendall(packet(command, data))
            if not self.steps & unanswered and (reply := self._read()[0]) != b"c":
                raise ProtocolError(f"the milter answered {command!r} with {reply!r}")

    def abort(self) -> None:
        self.socket.sendall(packet(b"A"))

    def finish(self, queue_id: str = "0000000000") -> Answer:
        """Ends the message that say() has sent."""
        self.socket.sendall(packet(b"D", b"E" + strings(b"i", queue_id.encode())) + packet(b"E"))
        return self.read_answer()

    def read_answer(self) -> Answer:
        answer = Answer()
        while True:
            reply, data = self._read()
            if reply in (b"a", b"c"):
                return answer
            if reply == b"h":
                name, value, _ = data.decode("ascii").split("\0")
                answer.added.append((name, value))
            elif reply == b"m" and data.endswith(b"\0\0"):
                answer.removed.append((data[4:-2].decode(), struct.unpack("!I", data[:4])[0]))
            else:
                raise ProtocolError(f"the milter ended a message with {reply!r}")

    def send(self, message: bytes, recipients: Iterable[str],
             queue_id: str = "0000000000") -> Answer:
        self.say(commands(message, recipients))
        return self.finish(queue_id)
