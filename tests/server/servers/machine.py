"""A pretend machine: namespaces of its own, in which the unpacked servers appear to be installed.

Its only network is its own loopback, and all its processes end with it.
"""

import ctypes
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from support import SOURCE
from support.processes import TIMEOUT, wait_for

HOST = "mx.example.org"
IDS = {"root": 0, "postfix": 61001, "postdrop": 61002, "dovecot": 61003, "dovenull": 61004,
       "vmail": 61005, "smmsp": 61006, "smmta": 61007, "mail": 8, "daemon": 1, "nobody": 65534}
PACKAGES = ["postfix", "dovecot-core", "dovecot-imapd", "dovecot-lmtpd", "dovecot-sieve",
            "sendmail-bin", "sendmail-cf", "opendkim", "opendkim-tools", "nginx", "cyrus-common",
            "cyrus-imapd", "sasl2-bin"]
WRITABLE = ["etc/postfix", "etc/dovecot", "etc/mail", "run", "var/lib", "var/spool"]

# The shell stays as process 1, to reap orphans. `cat` ends when the test's process does.
BOOT = """
set -e
ip link set lo up
hostname "$3"
# The newer system calls for mounting refuse an option as long as our list of layers.
export LIBMOUNT_FORCE_MOUNT2=always
mount -t overlay -o "lowerdir=$2:/usr" overlay /usr
mount -t overlay -o "lowerdir=$1/etc:/etc" overlay /etc
for directory in $4; do mount --bind "$1/$directory" "/$directory"; done
echo up
cat
exit
"""

# As it is before the fixtures hide the home directory, and the cache in it.
TESTERS_ENVIRONMENT = dict(os.environ)


@cache
def unpacked() -> Path:
    """The directory that has each server's package unpacked under its name."""
    found = os.environ.get("WHYFOLDER_SERVERS")
    return Path(found or subprocess.check_output([SOURCE / "tests/server/fetch-servers"],
                                                 env=TESTERS_ENVIRONMENT, text=True).strip())


class Daemon:
    """A program that runs in the foreground on a Machine."""

    def __init__(self, entry: "subprocess.Popen[bytes]", log: Path) -> None:
        self._entry = entry
        self.log = log

    def check(self) -> None:
        assert self._entry.poll() is None, f"{self._entry.args!r} ended: {self.log.read_text()}"

    def send(self, number: int) -> None:
        pid = subprocess.check_output(["pgrep", "-P", str(self._entry.pid)])
        os.kill(int(pid), number)
        if number != signal.SIGSTOP:
            self._entry.send_signal(signal.SIGCONT)  # nsenter stops when its child does

    def stop(self, number: int = signal.SIGTERM) -> int:
        if self._entry.poll() is None:
            self.send(number)
        return self.wait()

    def wait(self) -> int:
        while True:
            self._entry.send_signal(signal.SIGCONT)
            with suppress(subprocess.TimeoutExpired):
                return self._entry.wait(1)


class Machine:
    """`root` has the same path inside and out. Its etc/ and usr/ lie over the real ones, and the
    directories of WRITABLE take the place of the real ones."""

    def __init__(self) -> None:
        assert os.geteuid() == 0, "private servers need root; tests/run sees to that"
        self.root = Path(tempfile.mkdtemp(prefix="whyfolder-"))
        self.root.chmod(0o755)
        self.at_exit: list[Callable[[], object]] = []
        self._daemons: list[Daemon] = []
        self._lay_out()
        layers = [self.root / "usr", *(unpacked() / name / "usr" for name in PACKAGES)]
        layers += unpacked().glob("*libraries/usr")  # those of a later release, if the servers are
        self._init = subprocess.Popen(
            ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc",
             "sh", "-c", BOOT, "sh", self.root, ":".join(map(str, layers)), HOST,
             " ".join(WRITABLE)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._init.stdout and self._init.stdout.readline() == b"up\n", "no namespaces"

    def _lay_out(self) -> None:
        """A directory that a test fills later must be here before the overlays are mounted."""
        for name in (*WRITABLE, "log", "bin", "usr/bin", "usr/sbin", "usr/local/bin",
                     "usr/libexec/whyfolder", "usr/local/etc/whyfolder", "etc/whyfolder",
                     "usr/share/whyfolder", "usr/local/share/whyfolder", "etc/sudoers.d"):
            self.directory(self.root / name)
        self.write("etc/passwd", "".join(f"{name}:x:{number}:{number}::/nonexistent:/bin/sh\n"
                                         for name, number in IDS.items()))
        self.write("etc/group", "".join(f"{name}:x:{number}:\n" for name, number in IDS.items()))
        self.write("etc/hosts", f"127.0.0.1 {HOST} localhost\n")
        self.write("etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"
                                        "services: files\nprotocols: files\naliases: files\n")
        (self.root / "usr/local/bin/whyfolder").symlink_to(self.root / "bin/whyfolder")
        # What installing Postfix would have done.
        for name in ("postdrop", "postqueue"):
            copy = shutil.copy(unpacked() / "postfix/usr/sbin" / name, self.root / "usr/sbin")
            os.chown(copy, 0, IDS["postdrop"])
            os.chmod(copy, 0o2755)

    def __enter__(self) -> "Machine":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            for action in self.at_exit:
                action()
        finally:
            self._init.stdin.close()  # type: ignore[union-attr]
            for daemon in self._daemons:
                daemon.wait()
            self._init.wait()
            if failure:
                print(self.logs())
            shutil.rmtree(self.root)

    def logs(self) -> str:
        """The end of each log."""
        return "\n".join(f"--- {path.name}\n{path.read_text(errors='replace')[-6000:]}"
                         for path in sorted((self.root / "log").iterdir()))

    def directory(self, path: Path, owner: str = "root") -> Path:
        if not path.parent.exists():
            self.directory(path.parent)
        path.mkdir(exist_ok=True)
        path.chmod(0o755)
        os.chown(path, IDS[owner], IDS[owner])
        return path

    def write(self, name: str | Path, text: str, mode: int = 0o644) -> Path:
        """Writes a file under `root`."""
        path = self.root / name
        path.write_text(text)
        path.chmod(mode)
        return path

    def _inside(self, command: tuple[object, ...]) -> list[str]:
        spaces = f"/proc/{self._init.pid}/ns"
        root = f"/proc/{self._init.pid}/root"  # or tests run in a chroot would act outside it
        return ["nsenter", f"--net={spaces}/net", f"--mount={spaces}/mnt", f"--uts={spaces}/uts",
                f"--pid={spaces}/pid_for_children", f"--root={root}", f"--wd={root}",
                *map(str, command)]

    def run(self, *command: object, stdin: bytes = b"", status: int | None = 0) -> bytes:
        """Runs a command as root, checks its exit status, and returns its output."""
        done = subprocess.run(self._inside(command), input=stdin, capture_output=True,
                              timeout=TIMEOUT, umask=0o022)
        assert status in (None, done.returncode), f"{command}: {done.stderr.decode()}"
        return done.stdout

    def start(self, name: str, *command: object, ready: Callable[[], Any]) -> Daemon:
        """Starts a daemon whose output goes to log/NAME, and waits until it is `ready`."""
        log = self.root / "log" / name
        with log.open("ab") as output:
            daemon = Daemon(subprocess.Popen(self._inside(command), stdin=subprocess.DEVNULL,
                                             stdout=output, stderr=output, umask=0o022), log)
        self._daemons.append(daemon)

        def is_up() -> Any:
            daemon.check()
            return ready()

        wait_for(is_up, name)
        return daemon

    def connect(self, port: int, source: str = "127.0.0.1") -> socket.socket:
        """A connection to a port of this machine's loopback."""
        def in_its_network() -> socket.socket:
            with open(f"/proc/{self._init.pid}/ns/net") as network:
                if ctypes.CDLL(None).setns(network.fileno(), 0) != 0:
                    raise RuntimeError("cannot enter the private network")
            return socket.create_connection(("127.0.0.1", port), TIMEOUT, (source, 0))

        with ThreadPoolExecutor(1) as thread:  # only that thread changes network
            return thread.submit(in_its_network).result()

    def listens(self, port: int) -> bool:
        table = Path(f"/proc/{self._init.pid}/net/tcp").read_text()
        return f":{port:04X} 00000000:0000 0A" in table
