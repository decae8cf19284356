"""A private Postfix with Debian's chrooted services, and the rest of the world as it sees it."""

import os
import shutil
import time
from collections.abc import Mapping

from servers.dovecot import Dovecot
from servers.machine import HOST, IDS, Machine, unpacked, wait_for
from servers.smtp import SENDER, MailServer
from support import SOURCE

OUTSIDE_PORT = 2600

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


class Outside:
    """Takes all the mail that leaves the site."""

    def __init__(self, machine: Machine) -> None:
        self._directory = machine.directory(machine.root / "outside", "nobody")
        machine.start("outside", "smtp-sink", "-u", "nobody", "-N", "-d", f"{self._directory}/",
                      f"127.0.0.1:{OUTSIDE_PORT}", 10, ready=lambda: machine.listens(OUTSIDE_PORT))

    def take(self) -> list[bytes]:
        """What has come since the last call, each with its envelope in headers on top."""
        messages = []
        for path in self._directory.iterdir():
            messages.append(path.read_bytes())
            path.unlink()
        return messages


class Postfix(MailServer):
    """`mailboxes` says which Dovecot has each address of example.org. `virtual` aliases expand on
    arrival, and `aliases`, for names at HOST, on delivery. `main` and `master` add lines to a
    site's settings as they are before contrib/postfix/setup, which runs if `split`."""

    def __init__(self, machine: Machine, mailboxes: Mapping[str, Dovecot],
                 virtual: Mapping[str, str] = {}, aliases: Mapping[str, str] = {}, main: str = "",
                 master: str = "", split: bool = True) -> None:
        self.machine = machine
        package = unpacked() / "postfix"
        shutil.copytree(package / "etc/postfix", machine.root / "etc/postfix", dirs_exist_ok=True)
        debian = (package / "usr/share/postfix/master.cf.dist").read_text()
        machine.write("etc/postfix/master.cf", debian + master)
        machine.write("etc/postfix/main.cf", MAIN + main)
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
            machine.run(SOURCE / "contrib/postfix/setup")
        else:
            machine.run("install", "-d", "-m", "2750", "-g", "postfix", spool / "whyfolder")
        self._start()

    def _start(self) -> None:
        self._age_settings()
        self.daemon = self.machine.start("postfix", "/usr/lib/postfix/sbin/master", "-s",
                                         ready=lambda: self.machine.listens(25))

    def route(self, mailboxes: Mapping[str, Dovecot]) -> None:
        """Changes who has which mailbox. A restart, unlike a reload, has a definite end."""
        self.daemon.stop()
        wait_for(lambda: not self.machine.listens(25), "Postfix to stop")
        self._write_routes(mailboxes)
        self._start()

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
