"""Dovecot and Cyrus as a provider runs them: IMAP with TLS, and nothing of whyfolder's. Each is a
Machine's only mail server, and a user's password is password_of() their name."""

import imaplib
import itertools
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from servers.dovecot import Imap, by_version, password_of
from servers.machine import IDS, Machine
from support.account import modified_utf7
from support.imap_relay import certificate

PLAIN_PORT, TLS_PORT = 143, 993
USERS = [f"user{number}" for number in range(200)]

DOVECOT = """
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
auth_failure_delay = 0
mail_fsync = never
auth_mechanisms = plain xoauth2 oauthbearer
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
namespace inbox {{
  inbox = yes
  separator = /
  mailbox Bin-with-an-odd-name {{
    special_use = \\Trash
  }}
  mailbox "[Gmail]/Tout" {{
    special_use = \\All
  }}
}}
"""

DOVECOT_2_3 = DOVECOT + """
ssl_cert = <{pem}
ssl_key = <{key}
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = password=secret-%n
}}
userdb {{
  driver = static
  args = uid=vmail gid=vmail home={home}/%n
}}
"""

DOVECOT_2_4 = "dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0" + DOVECOT.replace(
    " xoauth2 oauthbearer", "") + """
ssl_server_cert_file = {pem}
ssl_server_key_file = {key}
mail_driver = maildir
mail_path = ~/Maildir
passdb static {{
  password = secret-%{{user | username}}
}}
userdb static {{
  fields {{
    uid = vmail
    gid = vmail
    home = {home}/%{{user | username}}
  }}
}}
"""

# The namespace is Debian's default: folders lie below "INBOX.", and others' mail beside it.
CYRUS = """
configdirectory: {home}/state
defaultpartition: default
partition-default: {home}/mail
sievedir: {home}/sieve
proc_path: {home}/state/proc
mboxname_lockpath: {home}/state/lock
idlesocket: {home}/state/socket/idle
cyrus_user: vmail
altnamespace: no
unixhierarchysep: no
admins: admin
allowplaintext: yes
allowstarttls: yes
failedloginpause: 0
skiplist_unsafe: yes
sasl_pwcheck_method: auxprop
sasl_auxprop_plugin: sasldb
sasl_sasldb_path: {home}/passwords
sasl_mech_list: PLAIN
tls_server_cert: {pem}
tls_server_key: {key}
"""

CYRUS_SERVICES = """
START {{
  recover cmd="{bin}/ctl_cyrusdb -C {config} -r"
}}
SERVICES {{
  imap cmd="{bin}/imapd -C {config}" listen="127.0.0.1:143" prefork=0
  imaps cmd="{bin}/imapd -s -C {config}" listen="127.0.0.1:993" prefork=0
}}
DAEMON {{
  idled cmd="{bin}/idled -C {config}"
}}
"""


class Provider:
    prefix, separator = "", "/"
    takes_tokens = False

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.home = machine.directory(machine.root / "provider", "vmail")
        self.pem = certificate(self.home, "server", "localhost")
        self._users = iter(USERS)

    def _configure(self, name: str, text: str, **more: object) -> Path:
        return self.machine.write(self.home / name, text.format(
            home=self.home, pem=self.pem, key=self.pem.with_suffix(".key"), **more))

    def connect(self) -> socket.socket:
        return self.machine.connect(PLAIN_PORT)

    def new_user(self) -> "Phone":
        return Phone(self, next(self._users))


class HostedDovecot(Provider):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        # Dovecot 2.3 checks a token as it does a password. 2.4 needs an authorization server.
        self.takes_tokens = by_version(True, False)
        config = self._configure("dovecot.conf", by_version(DOVECOT_2_3, DOVECOT_2_4))
        machine.start("dovecot", "dovecot", "-F", "-c", config,
                      ready=lambda: machine.listens(TLS_PORT))


class HostedCyrus(Provider):
    prefix, separator = "INBOX.", "."

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        for name in ("mail", "sieve", "state", "state/db", "state/socket", "state/proc"):
            machine.directory(self.home / name, "vmail")
        config = self._configure("imapd.conf", CYRUS)
        services = self._configure("cyrus.conf", CYRUS_SERVICES, config=config,
                                   bin="/usr/lib/cyrus/bin")
        self._add_password("admin")
        machine.start("cyrus", "/usr/lib/cyrus/bin/master", "-C", config, "-M", services,
                      ready=lambda: machine.listens(TLS_PORT))

    def _add_password(self, user: str) -> None:
        self.machine.run("saslpasswd2", "-c", "-p", "-f", self.home / "passwords", user,
                         stdin=password_of(user).encode())
        os.chown(self.home / "passwords", IDS["vmail"], IDS["vmail"])

    def new_user(self) -> "Phone":
        phone = super().new_user()
        self._add_password(phone.user)
        with Phone(self, "admin").session() as session:
            assert session.create(f"user.{phone.user}")[0] == "OK"
        return phone


class Phone:
    """The user's other mail program. Folders' names have "/" between levels."""

    def __init__(self, provider: Provider, user: str) -> None:
        self.provider = provider
        self.user = user
        self.password = password_of(user)
        self._session: Imap | None = None
        self._times = itertools.count(1_700_000_000, 3600)

    @contextmanager
    def session(self) -> Iterator[Imap]:
        if not self._session:
            self._session = Imap(self.provider.machine, PLAIN_PORT)
            self._session.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._session.login(self.user, self.password)
        yield self._session
        if self._session.state == "SELECTED":
            self._session.unselect()

    def sign_out(self) -> None:
        with self.session() as session:
            session.logout()
        self._session = None

    def name(self, folder: str) -> str:
        levels = modified_utf7(folder).replace("/", self.provider.separator)
        name = folder if folder == "INBOX" else self.provider.prefix + levels
        return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'

    def create(self, *folders: str) -> None:
        with self.session() as session:
            for folder in folders:
                assert session.create(self.name(folder))[0] == "OK"

    def has(self, folder: str) -> bool:
        with self.session() as session:
            return session.status(self.name(folder), "(MESSAGES)")[0] == "OK"

    def add(self, folder: str, message: bytes, flags: str = "", now: bool = False) -> None:
        date = "" if now else imaplib.Time2Internaldate(next(self._times))
        with self.session() as session:
            assert session.append(self.name(folder), flags, date, message)[0] == "OK"

    def mail(self, folder: str) -> list[tuple[str, set[str]]]:
        """The subject and the flags of each message."""
        with self.session() as session:
            if session.select(self.name(folder), readonly=True)[1] == [b"0"]:
                return []
            parts = session.fetch("1:*", "(FLAGS BODY.PEEK[HEADER.FIELDS (SUBJECT)])")[1]
        return [(part[1].decode().partition(":")[2].strip(),
                 {flag.decode() for flag in imaplib.ParseFlags(part[0])} - {"\\Recent"})
                for part in parts if isinstance(part, tuple)]

    def count(self, folder: str, subject: str) -> int:
        """How many copies a mail program would show."""
        return sum(found == subject and "\\Deleted" not in flags
                   for found, flags in self.mail(folder))

    def act(self, folder: str, subject: str, command: str, *args: str) -> None:
        """Gives a UID command to the messages with that subject."""
        with self.session() as session:
            session.select(self.name(folder))
            uids = session.uid("SEARCH", "SUBJECT", f'"{subject}"')[1][0].split()
            assert session.uid(command, b",".join(uids).decode(), *args)[0] == "OK"

    def move(self, folder: str, subject: str, to: str) -> None:
        self.act(folder, subject, "MOVE", self.name(to))
