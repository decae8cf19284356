"""A private Postfix with Debian's chrooted services, and the rest of the world as it sees it."""

import os
import re
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from servers.dovecot import Dovecot
from servers.machine import HOST, IDS, Machine, unpacked, wait_for
from servers.smtp import SENDER, MailServer
from support import SOURCE

OUTSIDE_PORT = 2600
SETUP = SOURCE / "contrib/postfix/setup"

MAIN = f"""
compatibility_level = 3.6
myhostname = {HOST}
mydestination = {HOST}
mynetworks = 127.0.0.1/32
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
relayhost = [127.0.0.1]:{OUTSIDE_PORT}
smtp_dns_support_level = disabled
smtpd_peername_lookup = no
maillog_file = /dev/stdout
in_flow_delay = 0
biff = no
recipient_delimiter = +
alias_maps = texthash:/etc/postfix/aliases
alias_database =
virtual_mailbox_domains = example.org
virtual_mailbox_maps = texthash:/etc/postfix/mailboxes
transport_maps = texthash:/etc/postfix/mailboxes
virtual_alias_maps = texthash:/etc/postfix/virtual
"""


def merged(key: str, *texts: str) -> str:
    """The entries of these files, of which only the last with each key is kept."""
    entries = re.findall(rf"(?m)^(?![\s#])(({key}).*\n(?:[ \t]+.*\n)*)", "\n".join([*texts, ""]))
    return "".join({tuple(name.split()): entry for entry, name in entries}.values())


class Outside:
    """Takes all the mail that leaves the site."""

    def __init__(self, machine: Machine, hosts: Sequence[str] = ("127.0.0.1",)) -> None:
        self._directory = machine.directory(machine.root / "outside", "nobody")
        for host in hosts:
            machine.start("outside", "smtp-sink", "-u", "nobody", "-N", "-d", f"{self._directory}/",
                          f"{host}:{OUTSIDE_PORT}", 10, ready=lambda: machine.run(
                              "ss", "-Hltn", "src", f"{host}:{OUTSIDE_PORT}"))

    def take(self) -> list[bytes]:
        """What has come since the last call, each with its envelope in headers on top."""
        messages = []
        for path in self._directory.iterdir():
            messages.append(path.read_bytes())
            path.unlink()
        return messages


class Postfix(MailServer):
    """`mailboxes` says which Dovecot has each address of example.org. `virtual` aliases expand on
    arrival, and `aliases`, for names at HOST, on delivery. `main` and `master` add or replace lines
    of a site's settings as they are before contrib/postfix/setup, which runs if `split`."""

    def __init__(self, machine: Machine, mailboxes: Mapping[str, Dovecot],
                 virtual: Mapping[str, str] = {}, aliases: Mapping[str, str] = {}, main: str = "",
                 master: str = "", split: bool = True) -> None:
        self.machine = machine
        package = unpacked() / "postfix"
        shutil.copytree(package / "etc/postfix", machine.root / "etc/postfix", dirs_exist_ok=True)
        debian = (package / "usr/share/postfix/master.cf.dist").read_text()
        machine.write("etc/postfix/master.cf", merged(r"\S+\s+\S+", debian, master))
        machine.write("etc/postfix/main.cf", merged(r"[^\s=]+", MAIN, main))
        self._write_routes(mailboxes)
        self._write_table("virtual", virtual)
        self._write_table("aliases", aliases)

        spool = machine.directory(machine.root / "var/spool/postfix")
        self.queues = [spool / name for name in ("maildrop", "incoming", "active", "deferred")]
        machine.directory(machine.root / "var/lib/postfix", "postfix")
        machine.directory(spool / "pid")
        for name in ("public", "private", "bounce", "defer", "trace", "flush", "hold", "corrupt",
                     "saved", *(queue.name for queue in self.queues)):
            machine.directory(spool / name, "postfix")
        self._age_settings()
        # Where sendmail(1) leaves mail, and what it then wakes.
        for name, mode in (("maildrop", 0o1730), ("public", 0o2710)):
            os.chown(spool / name, -1, IDS["postdrop"])
            (spool / name).chmod(mode)
        if split:
            machine.run(SETUP)
        else:
            machine.run("install", "-d", "-m", "2750", "-g", "postfix", spool / "whyfolder")
        self.start()

    def _count_in_log(self, text: str) -> int:
        log = self.machine.root / "log/postfix"
        return log.read_text(errors="replace").count(text) if log.exists() else 0

    def start(self) -> None:
        self._age_settings()
        starts = self._count_in_log("daemon started")
        self.daemon = self.machine.start(
            "postfix", "/usr/lib/postfix/sbin/master", "-s",
            ready=lambda: self._count_in_log("daemon started") > starts)

    def stop(self) -> None:
        self.daemon.stop()
        wait_for(lambda: not self.machine.run("ss", "-Hltn", "sport", ":25"), "Postfix to stop")

    def setup(self, *arguments: str, script: Path = SETUP, status: int = 0) -> str:
        """Runs contrib/postfix/setup on the running Postfix, and returns all that it printed."""
        reloads = self._count_in_log("reload -- version")
        said = self.machine.run("sh", "-c", '"$@" 2>&1', "sh", script, *arguments, status=status)
        if status == 0 and script == SETUP:
            wait_for(lambda: self._count_in_log("reload -- version") > reloads, "the reload")
        return said.decode()

    def settings(self) -> list[str]:
        """main.cf and master.cf as postconf reads them, with its warnings."""
        said = self.machine.run("sh", "-c", "exec 2>&1; postconf -n; postconf -M")
        return said.decode().splitlines()

    def route(self, mailboxes: Mapping[str, Dovecot]) -> None:
        """Changes who has which mailbox. A restart, unlike a reload, has a definite end."""
        self.stop()
        self._write_routes(mailboxes)
        self.start()

    def _write_table(self, name: str, table: Mapping[str, str]) -> None:
        self.machine.write(f"etc/postfix/{name}",
                           "".join(f"{key} {value}\n" for key, value in table.items()))

    def _write_routes(self, mailboxes: Mapping[str, Dovecot]) -> None:
        self._write_table("mailboxes", {user: f"lmtp:inet:127.0.0.1:{backend.lmtp_port}"
                                        for user, backend in mailboxes.items()})

    def _age_settings(self) -> None:
        """Postfix waits for a file that has just changed, in case it is still being written."""
        for path in (self.machine.root / "etc/postfix").iterdir():
            os.utime(path, (0, time.time() - 60))

    def submit(self, message: bytes, recipient: str) -> None:
        """Like send(), but through sendmail(1)."""
        self.machine.run("/usr/sbin/sendmail", "-i", "-f", SENDER, recipient, stdin=message)
        self.settle()
