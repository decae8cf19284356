"""A private Dovecot with LMTP, Sieve and IMAP, and the files of contrib/dovecot."""

import email
import email.policy
import imaplib
import re
import shutil
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from servers.machine import Machine
from servers.whyfolder import Store, is_sanitized
from support import SOURCE
from support.account import modified_utf7

CONFIG = """
base_dir = /run/dovecot-{number}
state_dir = /var/lib/dovecot-{number}
instance_name = dovecot-{number}
log_path = /dev/stderr
protocols = imap lmtp
listen = 127.0.0.1
login_trusted_networks = 127.0.0.1
auth_failure_delay = 0
ssl = no
disable_plaintext_auth = no
auth_username_format = {username_format}
recipient_delimiter = +
postmaster_address = postmaster@example.org
mail_location = maildir:~/Maildir
mail_fsync = never
mail_plugins = quota
quota_full_tempfail = no
passdb {{
  driver = static
  args = {passwords}
}}
userdb {{
  driver = passwd-file
  args = {home}/users
}}
service imap-login {{
  inet_listener imap {{
    port = {imap_port}
  }}
}}
service lmtp {{
  inet_listener lmtp {{
    port = {lmtp_port}
  }}
}}
plugin {{
  quota = maildir
  sieve = file:~/own.sieve
}}
{before}
!include /etc/dovecot/whyfolder/*.conf
{after}
"""

# AddressSanitizer reserves terabytes of addresses.
UNLIMITED = "".join(f"\nservice {name} {{\n  vsz_limit = 0\n}}\n" for name in ("imap", "lmtp"))


def message_id(message: bytes) -> str:
    return re.findall(rb"(?im)^Message-ID:\s*(\S+)", message)[0].decode()


def password_of(user: str) -> str:
    return "secret-" + user.partition("@")[0]


@dataclass
class Copy:
    """A delivered message. `folder` has "/" between levels."""

    folder: str
    raw: bytes
    flags: tuple[bytes, ...] = ()

    def headers(self, name: str) -> list[str]:
        parsed = email.message_from_bytes(self.raw, policy=email.policy.default)
        return [" ".join(str(value).split()) for value in parsed.get_all(name, [])]


class Imap(imaplib.IMAP4):
    def __init__(self, machine: Machine, port: int) -> None:
        self._machine = machine
        super().__init__("127.0.0.1", port)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._machine.connect(self.port)


def imap_name(folder: str) -> str:
    """A folder's name as an IMAP command takes it."""
    name = modified_utf7(folder).replace("/", ".")
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


class Dovecot:
    """Any password will do. `before` and `after` are settings on either side of contrib's.
    Several on one machine each need their own `number` and store. Users' names have no domain if
    the first has none."""

    def __init__(self, machine: Machine, store: Store, users: Iterable[str], number: int = 0,
                 before: str = "", after: str = "", full: Iterable[str] = (),
                 passwords: bool = False) -> None:
        """The users in `full` are over their quota. With `passwords`, only password_of() does."""
        self.machine = machine
        self.store = store
        self.imap_port = 1430 + number
        self.lmtp_port = 2400 + number
        self.folders = {user: {"INBOX"} for user in users}
        machine.write(store.home / "users", "".join(
            f"{user}::vmail:vmail::{machine.directory(self.home(user), 'vmail')}::"
            f"{'userdb_quota_rule=*:bytes=1' if user in full else ''}\n" for user in self.folders))
        self.config = machine.write(f"etc/dovecot/dovecot-{number}.conf", CONFIG.format(
            number=number, home=store.home, imap_port=self.imap_port, lmtp_port=self.lmtp_port,
            username_format="%Lu" if "@" in next(iter(self.folders)) else "%Ln",
            passwords="password=secret-%n" if passwords else "nopassword=y",
            before=before, after=after + (UNLIMITED if is_sanitized() else "")))

        scripts = machine.root / "etc/dovecot/whyfolder"
        if not scripts.exists():
            shutil.copytree(SOURCE / "contrib/dovecot", scripts)
            machine.run("chmod", "-R", "a+rX", scripts)
            machine.run("sievec", "-c", self.config, "/etc/dovecot/whyfolder")
        self.daemon = machine.start(f"dovecot-{number}", "dovecot", "-F", "-c", self.config,
                                    ready=lambda: machine.listens(self.lmtp_port))

    def home(self, user: str) -> Path:
        return self.store.home / "mail" / user

    def doveadm(self, *args: object, stdin: bytes = b"") -> bytes:
        return self.machine.run("doveadm", "-c", self.config, *args, stdin=stdin)

    def imap(self, user: str) -> Imap:
        """A session, logged in; use it in a `with`."""
        session = Imap(self.machine, self.imap_port)
        session.login(user, password_of(user))
        return session

    def create(self, user: str, *folders: str) -> None:
        with self.imap(user) as session:
            for folder in folders:
                assert session.create(imap_name(folder))[0] == "OK"
        self.folders[user].update(folders)

    def set_script(self, user: str, script: str) -> None:
        """Gives the user a Sieve script of their own."""
        self.machine.write(self.home(user) / "own.sieve", script)
        (self.home(user) / "own.svbin").unlink(missing_ok=True)

    def copies(self, user: str, message: bytes | None = None) -> list[Copy]:
        """By IMAP, every copy of the message that the user has; with None, all their mail."""
        search = ("HEADER", "Message-ID", f'"{message_id(message)}"') if message else ("ALL",)
        found = []
        with self.imap(user) as session:
            made = {imap_name(folder).strip('"') for folder in self.folders[user]}
            for line in session.list()[1]:
                assert isinstance(line, bytes)
                name = line.decode().split(' "." ')[1].strip('"')
                assert name in made or b"\\Noselect" in line, f"the folder {name} has appeared"
            for folder in sorted(self.folders[user]):
                session.select(imap_name(folder), readonly=True)
                if numbers := session.search(None, *search)[1][0].split():
                    parts = session.fetch(b",".join(numbers).decode(), "(FLAGS BODY.PEEK[])")[1]
                    found += [Copy(folder, part[1], imaplib.ParseFlags(part[0]))
                              for part in parts if isinstance(part, tuple)]
        return found
