"""What contrib/demo shows. Its argument is the directory in which whyfolder was built."""

import email
import email.policy
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from milter_client import Connection, ProtocolError

SAMPLE = Path(__file__).resolve().parent / "sample"
OWNER = "bo@example.org"
WIDTH = min(shutil.get_terminal_size().columns, 100) - 1
START_SECONDS = 30


class Failure(Exception):
    """A program did not do its part."""


def bold(text: str) -> str:
    return f"\033[1m{text}\033[0m" if sys.stdout.isatty() else text


def say(text: str) -> None:
    print(textwrap.fill(text, WIDTH), end="\n\n")


def heading(text: str) -> None:
    print(bold(text), end="\n\n")


def field(name: str, value: str) -> str:
    return textwrap.fill(value, WIDTH, initial_indent=f"    {name:9}", subsequent_indent=" " * 13,
                         break_on_hyphens=False)


class Site:
    """A store and a milter of our own, in a directory that is thrown away."""

    def __init__(self, build: Path, directory: Path) -> None:
        self.build = build
        self.socket = directory / "milter.sock"
        self.log = directory / "milter.log"
        config = directory / "whyfolder.conf"
        config.touch()
        self.options = ["--config", str(config), "--store", str(directory / "store")]

    def whyfolder(self, *words: str) -> None:
        """Shows a command, runs it, and shows what it printed."""
        print(bold(f"    $ whyfolder {shlex.join(words)}"))
        result = subprocess.run(
            [str(self.build / "tools/whyfolder"), *self.options, "--user", OWNER, *words],
            cwd=SAMPLE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        print(textwrap.indent(result.stdout, "    "))
        if result.returncode != 0:
            raise Failure(f"whyfolder {words[0]} failed")

    @contextmanager
    def milter(self) -> Iterator[Connection]:
        command = [str(self.build / "milter/whyfolder-milter"), *self.options,
                   "--socket", f"unix:{self.socket}"]
        with self.log.open("wb") as log, subprocess.Popen(command, stderr=log) as process:
            try:
                with self.connect(process) as connection:
                    yield connection
            finally:
                process.terminate()

    def connect(self, process: "subprocess.Popen[bytes]") -> Connection:
        deadline = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            try:
                return Connection(self.socket)
            except (FileNotFoundError, ConnectionRefusedError):
                time.sleep(0.05)
        raise Failure(f"the milter did not start:\n{self.log.read_text()}")

    def show_headers(self, milter: Connection, name: str) -> None:
        """Hands the milter one of the new messages, and shows the headers that it adds."""
        for header, value in milter.send((SAMPLE / "new" / name).read_bytes(), [OWNER]).added:
            print(textwrap.indent(f"{header}: {value}".expandtabs(), "    "))
        print()

    def send(self, milter: Connection, name: str) -> None:
        """Does the same, but shows the message and its verdict in short."""
        message = (SAMPLE / "new" / name).read_bytes()
        answer = milter.send(message, [OWNER])
        reason = answer.header("X-Whyfolder-Reason")
        if reason is None:
            raise Failure(f"the milter gave no verdict on {name}:\n{self.log.read_text()}")
        headers = email.message_from_bytes(message, policy=email.policy.default)
        print(field("From", headers["From"]))
        print(field("Subject", headers["Subject"]))
        print(bold(field("Goes to", answer.header("X-Whyfolder-Folder") or "the inbox")))
        print(field("Why", reason), end="\n\n")


def tour(site: Site) -> None:
    heading("1. Learn from the folders that Bo already has")
    say("Bo and all this mail are made up. Importing only reads the mailbox, and no new mail is "
        "moved until its owner turns filing on.")
    site.whyfolder("import", "mail")
    site.whyfolder("filing", "on")

    heading("2. New mail arrives")
    say("The milter now listens on a private socket, and we speak to it as Postfix or Sendmail "
        "would. It changes a message only by adding headers, such as these:")
    with site.milter() as milter:
        site.show_headers(milter, "1-launch.eml")
        say("The mail server then files the message by those headers. Here is what they say of "
            "that message and five more:")
        for path in sorted((SAMPLE / "new").glob("[1-6]-*.eml")):
            site.send(milter, path.name)

        heading("3. Bo corrects it")
        say("Bo's daughter has taken up the violin, which nothing in the mailbox could tell.")
        site.send(milter, "7-violin.eml")
        site.whyfolder("learn", "Family", "new/7-violin.eml")
        say("The milter knows at once, with no restart. The next message from the school:")
        site.send(milter, "8-concert.eml")


def main() -> None:
    # Leaving by an exception stops the milter and removes the directory.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="whyfolder-demo-") as directory:
            tour(Site(Path(sys.argv[1]).resolve(), Path(directory)))
    except (Failure, ProtocolError, OSError) as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit("demo: interrupted")
    say("The milter has stopped and its store is gone. README.md shows how to try whyfolder on "
        "your own mail.")


if __name__ == "__main__":
    main()
