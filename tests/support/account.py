"""One user's store and Maildir, and the real command to act on them."""

import base64
import itertools
import json
import os
import re
import subprocess

from support import WHYFOLDER

TIMEOUT = 120


def modified_utf7(name):
    """A folder's name as IMAP servers spell it on disk (RFC 3501, 5.1.3)."""
    def shifted(match):
        encoded = base64.b64encode(match[0].encode("utf-16-be"), altchars=b"+,")
        return "&" + encoded.decode().rstrip("=") + "-"

    return re.sub(r"[^ -~]+", shifted, name.replace("&", "&-"))


class Account:
    """Everything lies under `home`. The store does not exist until a command teaches."""

    def __init__(self, home, user="bo@example.org"):
        self.home = home
        self.user = user
        self.store = home / "store"
        self.config = home / "whyfolder.conf"
        self.maildir = home / "Maildir"
        self._serials = itertools.count(1)
        self.folder("INBOX")
        self.config.touch()

    def command(self, *args):
        """The command line that runs whyfolder for this user."""
        options = ["--config", self.config, "--store", self.store, "--user", self.user]
        return [WHYFOLDER, *options, *args]

    def run(self, *args, stdin=b"", status=0, text=True):
        """Runs whyfolder and checks its exit status, unless `status` is None.

        The result's stderr is a string, and so is its stdout unless `text` is false.
        """
        if isinstance(stdin, str):
            stdin = stdin.encode()
        result = subprocess.run(self.command(*args), input=stdin, capture_output=True,
                                cwd=self.home, timeout=TIMEOUT)
        result.stderr = result.stderr.decode(errors="replace")
        assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
        if text:
            result.stdout = result.stdout.decode()
        return result

    def records(self, *args, **options):
        """Runs a command with --json, and returns the objects that it printed."""
        output = self.run(*args, "--json", text=False, **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def classify(self, message):
        (verdict,) = self.records("classify", stdin=message)
        return verdict

    def save(self, message):
        """Writes a message to a file outside the Maildir, and returns its path."""
        path = self.home / f"{next(self._serials)}.eml"
        path.write_bytes(message)
        return path

    def folder(self, name):
        """Returns the Maildir++ directory of a folder such as Projects/Apollo, made if need be."""
        path = self.maildir
        if name != "INBOX":
            path /= "." + modified_utf7(name).replace("/", ".")
        for part in ("cur", "new", "tmp"):
            (path / part).mkdir(parents=True, exist_ok=True)
        return path

    def deliver(self, folder, message, flags="S"):
        """Puts a message into a folder, and returns its path. With flags=None it lies in new/."""
        name = f"{next(self._serials):010}.P{os.getpid()}.tests"
        path = self.folder(folder) / (f"new/{name}" if flags is None else f"cur/{name}:2,{flags}")
        path.write_bytes(message)
        return path

    def move(self, path, folder):
        """Moves a delivered message as a mail client would, and returns its new path."""
        return path.rename(self.folder(folder) / path.parent.name / path.name)

    def find(self, message, folder):
        """The path of the message in that folder, or None."""
        paths = [path for part in ("new", "cur") for path in (self.folder(folder) / part).iterdir()]
        return next((path for path in paths if path.read_bytes() == message), None)
