"""A private Dovecot with LMTP, Sieve and IMAP, and the files of contrib/dovecot."""

import email
import email.policy
import imaplib
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from servers.machine import Machine, unpacked
from servers.smtp import with_crlf
from servers.whyfolder import Store
from support import SOURCE, is_sanitized
from support.account import modified_utf7

T = TypeVar("T")

COMMON = """
base_dir = /run/dovecot-{number}
state_dir = /var/lib/dovecot-{number}
instance_name = dovecot-{number}
log_path = /dev/stderr
protocols = imap lmtp
listen = 127.0.0.1
login_trusted_networks = 127.0.0.1
auth_failure_delay = 0
ssl = no
recipient_delimiter = +
postmaster_address = postmaster@example.org
mail_fsync = never
mail_plugins = quota
quota_full_tempfail = no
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
"""

CONFIG_2_3 = COMMON + """
disable_plaintext_auth = no
auth_username_format = {username_format}
mail_location = maildir:~/Maildir
passdb {{
  driver = static
  args = {passwords}
}}
userdb {{
  driver = passwd-file
  args = {home}/users
}}
plugin {{
  quota = maildir
  sieve = file:~/sieve;active=~/own.sieve
}}
"""

CONFIG_2_4 = "dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0" + COMMON + """
auth_allow_cleartext = yes
auth_username_format = {username_format}
mail_driver = maildir
mail_path = ~/Maildir
passdb static {{
  {passwords}
}}
userdb passwd-file {{
  passwd_file_path = {home}/users
}}
quota user {{
}}
sieve_script personal {{
  path = ~/sieve
  active_path = ~/own.sieve
}}
"""

# AddressSanitizer reserves terabytes of addresses.
UNLIMITED = "".join(f"\nservice {name} {{\n  vsz_limit = 1024T\n}}\n" for name in ("imap", "lmtp"))


def by_version(old: T, new: T) -> T:
    """The first for Dovecot 2.3, and the second for 2.4, which spells most settings otherwise."""
    dropped_by_2_4 = unpacked() / "dovecot-core/usr/lib/dovecot/director"
    return old if dropped_by_2_4.exists() else new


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
    """Any password will do. `settings` are the site's own, as they are before
    contrib/dovecot/setup, which runs with the options in `setup` unless that is None. Several on
    one machine each need their own `number` and store. Users' names have no domain if the first has
    none."""

    def __init__(self, machine: Machine, store: Store, users: Iterable[str], number: int = 0,
                 settings: str = "", full: Iterable[str] = (), passwords: bool = False,
                 setup: Iterable[str] | None = ("--moves",)) -> None:
        """The users in `full` are over their quota. With `passwords`, only password_of() does."""
        self.machine = machine
        self.store = store
        self.number = number
        self.imap_port = 1430 + number
        self.lmtp_port = 2400 + number
        self.folders = {user: {"INBOX"} for user in users}
        no_room = by_version("userdb_quota_rule=*:bytes=1",
                             "userdb_quota_storage_size=1 userdb_quota_storage_grace=0")
        machine.write(store.home / "users", "".join(
            f"{user}::vmail:vmail::{machine.directory(self.home(user), 'vmail')}::"
            f"{no_room if user in full else ''}\n" for user in self.folders))

        whole_name = by_version("%Lu", "%{user | lower}")
        bare_name = by_version("%Ln", "%{user | username | lower}")
        own_password = by_version("password=secret-%n", "password = secret-%{user | username}")
        any_password = by_version("nopassword=y", "fields {\n    nopassword = yes\n  }")
        # As the machine sees it. Each further instance has a directory of its own.
        directory = Path("/etc/dovecot", str(number or ""))
        self.config = directory / f"dovecot-{number}.conf"
        machine.directory(machine.root / directory.relative_to("/"))
        machine.write(self.config.relative_to("/"), by_version(CONFIG_2_3, CONFIG_2_4).format(
            number=number, home=store.home, imap_port=self.imap_port, lmtp_port=self.lmtp_port,
            username_format=whole_name if "@" in next(iter(self.folders)) else bare_name,
            passwords=own_password if passwords else any_password)
            + settings + (UNLIMITED if is_sanitized() else "\n"))
        if setup is not None:
            self.setup(*setup)
        self._start()

    def _start(self) -> None:
        self.daemon = self.machine.start(
            f"dovecot-{self.number}", "dovecot", "-F", "-c", self.config,
            ready=lambda: self.machine.listens(self.lmtp_port))

    def restart(self) -> None:
        """Unlike a reload, this has a definite end."""
        self.daemon.stop()
        self._start()

    def setup(self, *options: str, status: int = 0) -> bytes:
        output = self.machine.run(SOURCE / "contrib/dovecot/setup", "--config", self.config,
                                  *options, status=status)
        if is_sanitized():
            self._lift_the_services_limit()
        return output

    def _lift_the_services_limit(self) -> None:
        """Does for the service that `setup --account` adds what UNLIMITED does for Dovecot's."""
        for path in (self.machine.root / self.config.parent.relative_to("/")).rglob("*.conf"):
            text = path.read_text()
            lifted = re.sub(r"(service whyfolder-stamp {[^}]*vsz_limit =) 4G", r"\1 1024T", text)
            if lifted != text:
                path.write_text(lifted)

    def lmtp(self, user: str, message: bytes) -> None:
        """Delivers exactly these lines, with no mail server in front to tidy them."""
        with self.machine.connect(self.lmtp_port) as client, client.makefile("rb") as replies:
            client.sendall(b"LHLO client\r\nMAIL FROM:<sender@example.net>\r\nRCPT TO:<%s>\r\n"
                           b"DATA\r\n%s.\r\nQUIT\r\n" % (user.encode(), with_crlf(message)))
            answer = replies.read()
        assert b" Saved\r\n" in answer, answer

    def lda(self, user: str, message: bytes) -> None:
        self.machine.run("/usr/lib/dovecot/dovecot-lda", "-c", self.config, "-d", user,
                         stdin=message)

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
        self.doveadm("sieve", "put", "-u", user, "-a", "own", stdin=script.encode())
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
