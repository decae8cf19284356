"""A TLS relay in front of a real IMAP server. It records what a client sends, and can make the
server seem older, slower or less reliable than it is."""

import re
import select
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

CUT_BEFORE, CUT_AFTER = "cut before the server hears it", "cut before the client hears the answer"

# Given a command without its tag, it returns None to pass it on, one of the two above, or an answer
# to give in the server's place.
Meddler = Callable[[bytes], bytes | str | None]


def certificate(directory: Path, name: str, host: str, days: int = 2,
                purpose: str = "serverAuth") -> Path:
    """Writes NAME.pem, which is signed by itself, and NAME.key."""
    path = directory / f"{name}.pem"
    request = subprocess.run(
        ["openssl", "req", "-new", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
         "-subj", f"/CN={host}", "-keyout", path.with_suffix(".key")],
        check=True, capture_output=True).stdout
    path.with_suffix(".ext").write_text(
        f"subjectAltName=DNS:{host}\nbasicConstraints=CA:TRUE\nextendedKeyUsage={purpose}\n")
    subprocess.run(["openssl", "x509", "-req", "-days", str(days), "-signkey",
                    path.with_suffix(".key"), "-extfile", path.with_suffix(".ext"), "-out", path],
                   input=request, check=True, capture_output=True)
    path.with_suffix(".key").chmod(0o644)
    if days == 0:  # It has to expire by itself, since Debian 13's openssl refuses a negative term.
        time.sleep(2)
    return path


class Relay:
    """Use it in a `with`. `connect` opens a plain connection to the server. With no `pem` the relay
    speaks no TLS. `hidden` are capabilities that the client is not told of."""

    def __init__(self, connect: Callable[[], socket.socket], pem: Path | None,
                 hidden: Iterable[str] = ()) -> None:
        self._connect = connect
        self._tls = None
        if pem:
            self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._tls.load_cert_chain(pem, pem.with_suffix(".key"))
        self.hidden = list(hidden)
        self.meddle: Meddler = lambda command: None
        self.commands: list[bytes] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> "Relay":
        return self

    def __exit__(self, *exception: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def once(self, pattern: bytes, action: Callable[[], bytes | str | None]) -> list[bytes]:
        """Acts on the next command that matches. Returns a list that will hold that command."""
        met: list[bytes] = []

        def meddle(command: bytes) -> bytes | str | None:
            if met or not re.match(pattern, command):
                return None
            met.append(command)
            return action()

        self.meddle = meddle
        return met

    def sent(self, pattern: bytes) -> list[bytes]:
        return [command for command in self.commands if re.match(pattern, command)]

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with suppress(OSError), client, self._connect() as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with self._tls.wrap_socket(client, server_side=True) if self._tls else client as near:
                _Session(self, near, server).run()


class _Session:
    def __init__(self, relay: Relay, client: socket.socket, server: socket.socket) -> None:
        self.relay, self.client, self.server = relay, client, server
        self.unsent = b""  # the start of a line from the client
        self.unheard = b""  # the same from the server
        self.cut_at: bytes | None = None  # the tag whose answer ends the connection

    def run(self) -> None:
        while True:
            waiting = isinstance(self.client, ssl.SSLSocket) and self.client.pending()
            ends = [self.client, self.server]
            for end in [self.client] if waiting else select.select(ends, [], [])[0]:
                data = end.recv(1 << 16)
                if not data or not (self.up(data) if end is self.client else self.down(data)):
                    return

    def up(self, data: bytes) -> bool:
        *lines, self.unsent = (self.unsent + data).split(b"\r\n")
        for line in lines:
            tag, _, command = line.partition(b" ")
            action = None
            if tag.isdigit():
                self.relay.commands.append(command)
                action = self.relay.meddle(command)
            if action == CUT_BEFORE:
                return False
            if action == CUT_AFTER:
                self.cut_at = tag + b" "
            if isinstance(action, bytes):
                self.client.sendall(b"%s %s\r\n" % (tag, action))
            else:
                self.server.sendall(line + b"\r\n")
        return True

    def down(self, data: bytes) -> bool:
        *lines, self.unheard = (self.unheard + data).split(b"\r\n")
        for number, line in enumerate(lines):
            if self.cut_at and line.startswith(self.cut_at):
                return False
            for name in self.relay.hidden if b"CAPABILITY " in line else []:
                lines[number] = re.sub(rb" %s(?![\w=-])" % name.encode(), b"", lines[number])
        self.client.sendall(b"".join(line + b"\r\n" for line in lines))
        return True
