"""Follows whyfolder-deploy(7) word for word, and then sends and moves mail.

It changes the machine's mail servers, so only tests/install/run starts it, on a throw-away one.
"""

import imaplib
import mailbox
import re
import smtplib
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timezone
from email.utils import format_datetime, parsedate_to_datetime
from pathlib import Path
from urllib.request import urlopen

from support import spam_site
from support.pictures import carrying, examples, landscape, receipt, save
from support.web import Client

GUIDE = Path("/man/whyfolder-deploy.7")
DEBIAN_12 = Path("/etc/debian_version").read_text().startswith("12.")
TRAINING = Path("/var/vmail/training")
SAMPLE = Path("/contrib/sample")
# Its mail is made that much younger, since nothing is filed into a folder that is long out of use.
SAMPLE_AGE = datetime.now(timezone.utc) - datetime(2025, 12, 10, tzinfo=timezone.utc)
PASSWORD = "made-up"
LAST = ["Enrol and check"]
SYSTEM_USERS = ["Install", "Try it", "Deliver through Dovecot",
                *["System accounts on Debian 12"] * DEBIAN_12]
ONE_MAIL_USER = ["Maildir", "Postfix", "Dovecot", "Learn from moves at once", *LAST]

# The steps that the guide says apply to each kind of site.
STEPS = {
    "postfix": [*SYSTEM_USERS, "From Postfix", "Users without a domain", "Postfix", "Dovecot",
                "Users with system accounts", *LAST],
    "sendmail": [*SYSTEM_USERS, "From Sendmail", "Users without a domain", "Sendmail", "Dovecot",
                 "Users with system accounts", *LAST],
    "virtual": ["Install", *ONE_MAIL_USER],
    "source": ["WITHOUT THE PACKAGES", *ONE_MAIL_USER],
}

VIRTUAL_DOVECOT = """
mail_location = maildir:~/Maildir
passdb {
  driver = passwd-file
  args = /etc/dovecot/users
}
userdb {
  driver = passwd-file
  args = /etc/dovecot/users
}
""" if DEBIAN_12 else """
mail_driver = maildir
mail_path = ~/Maildir
mail_inbox_path =
protocol lmtp {
  auth_username_format = %{user | lower}
}
passdb passwd-file {
  passwd_file_path = /etc/dovecot/users
}
userdb passwd-file {
  passwd_file_path = /etc/dovecot/users
}
"""

# A common site with one mail user, as it is before whyfolder.
VIRTUAL_SITE = f"""
useradd --system --create-home --home-dir /var/vmail vmail
for name in ana bo cy; do
    echo "$name@example.org:{{PLAIN}}{PASSWORD}:vmail:vmail::/var/vmail/$name"
done >/etc/dovecot/users
sed -i 's/^!include auth-system/#&/' /etc/dovecot/conf.d/10-auth.conf
cat >/etc/dovecot/conf.d/90-site.conf <<'END'
{VIRTUAL_DOVECOT}
first_valid_uid = 100
service lmtp {{
  unix_listener /var/spool/postfix/private/dovecot-lmtp {{
    user = postfix
  }}
}}
END
postconf mydestination=localhost virtual_mailbox_domains=example.org \\
    virtual_transport=lmtp:unix:private/dovecot-lmtp
doveadm reload
postfix reload
"""

# Sendmail for example.org, with no name server, on a real machine that may be busy.
SENDMAIL_SITE = r"""
cd /etc/mail
echo example.org >>local-host-names
echo 'hosts files' >service.switch
sed -i -e '/^MAILER_DEFINITIONS/i define(confREFUSE_LA, 999)define(confQUEUE_LA, 999)' \
    -e '/^MAILER_DEFINITIONS/i FEATURE(nocanonify)' sendmail.mc
"""


def shell(script: str, directory: str = "/results") -> str:
    done = subprocess.run(["bash", "-e", "-c", script], stdin=subprocess.DEVNULL, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=directory)
    print(re.sub(r"(?m)^", "# ", script.strip()), done.stdout, sep="\n", end="")
    done.check_returncode()
    return done.stdout


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)


class Site:
    def __init__(self, kind: str, guide: Path = GUIDE) -> None:
        self.kind = kind
        self.guide = guide.read_text()
        self.packages = "/results" if guide == GUIDE else str(guide.parent)
        self.virtual = kind in ("virtual", "source", "upgrade")
        self.user = "bo@example.org" if self.virtual else "bo"
        self.apollo = "Projects.Apollo" if self.virtual else "Projects/Apollo"
        self.sent = 0

    def prepare(self) -> None:
        """Gives Bo an account, and the sample mail."""
        Path("/etc/apt/apt.conf.d/answers").write_text(
            'APT::Get::Assume-Yes "true"; APT::Install-Recommends "false"; quiet "2";'
            'Dpkg::Use-Pty "0";')
        shell(VIRTUAL_SITE if self.virtual else f"useradd -m bo; echo bo:{PASSWORD} | chpasswd")
        if self.kind == "sendmail":
            shell(SENDMAIL_SITE)
        if self.kind == "source":
            shell("tar -xf installed.tar -C /")
        if self.kind == "virtual":
            self.add_spam_filter()
        self.fill()

    def add_spam_filter(self) -> None:
        """Its settings are in a file that only root can read, like those with an SQL password."""
        directory = Path(spam_site.DIRECTORY)
        directory.mkdir()
        for name, script in spam_site.SCRIPTS.items():
            (directory / f"{name}.sieve").write_text(script)
        (directory / "learn").write_text(spam_site.trainer(TRAINING))
        Path("/etc/dovecot/local.conf").write_text(spam_site.settings()[not DEBIAN_12])
        shell(f"chmod 600 /etc/dovecot/local.conf; chmod +x {directory}/learn\n"
              f"chown vmail {directory}; doveadm reload")
        with self.imap() as imap:
            imap.create("Junk")

    def fill(self) -> None:
        with self.imap() as imap:
            for path in sorted(filter(Path.is_file, (SAMPLE / "mail").rglob("*"))):
                name = str(path.relative_to(SAMPLE / "mail")).replace(".sbd", "")
                name = name.replace("/", "." if self.virtual else "/")
                for mail in mailbox.mbox(path):
                    imap.create(name)
                    date = parsedate_to_datetime(str(mail["Date"])) + SAMPLE_AGE
                    mail.replace_header("Date", format_datetime(date))
                    arrived = imaplib.Time2Internaldate(date)
                    assert imap.append(name, r"\Seen", arrived, mail.as_bytes())[0] == "OK"

    def imap(self) -> imaplib.IMAP4:
        session = imaplib.IMAP4("127.0.0.1")
        session.login(self.user, PASSWORD)
        return session

    def step(self, title: str) -> None:
        """Runs each block of commands, and adds each other block to the file named before it."""
        print(f"\n-- {title}")
        (text,) = re.findall(rf"(?ms)^\.S[sh] {title}\n(.*?)^\.S[sh] ", self.guide)
        text = re.sub(r"\bbo\b", self.user, text).replace("\\e", "\\")
        if self.kind == "source" and not title.isupper():
            text = text.replace("/usr/share", "/usr/local/share")
            text = text.replace("/etc/whyfolder", "/usr/local/etc/whyfolder")
        for before, block in re.findall(r"(?s)(.*?)\.Bd [^\n]*\n(.*?)\.Ed\n", text):
            if block.startswith("# "):
                shell(re.sub(r"(?m)^# ", "", block), self.packages)
            else:
                with open(re.findall(r"\.Pa (/\S+)", before)[-1], "a") as file:
                    file.write(block)

    def deliver(self, mail: bytes, to: str = "bo@example.org") -> tuple[str, bytes]:
        """Sends a message with a forged verdict on top. Returns its folder and the copy there."""
        self.sent += 1
        forged = (f"X-Whyfolder-Status: file; mailbox={self.user}; confidence=1\n"
                  f"X-Whyfolder-Folder: Hiring\nMessage-ID: <check-{self.sent}@example.net>\n")
        mail = forged.encode() + re.sub(rb"(?im)^(Message-ID|Date):.*\n", b"", mail)
        with smtplib.SMTP("127.0.0.1", local_hostname="localhost") as smtp:
            smtp.sendmail("root@mx.example.org", [to], mail.replace(b"\n", b"\r\n"))
        copies: list[tuple[str, bytes]] = []

        def arrived() -> object:
            with self.imap() as imap:
                for folder in ("INBOX", "Hiring", "Family", "Receipts", "Junk", self.apollo):
                    if imap.select(folder)[0] != "OK":
                        continue
                    for number in self.last_sent(imap):
                        part = imap.fetch(number, "RFC822")[1][0]
                        assert isinstance(part, tuple)
                        copies.append((folder, part[1]))
            # Mail that reaches Dovecot in the middle of a reload is deferred.
            if not copies and self.kind != "sendmail":
                subprocess.run(["postqueue", "-f"])
            return copies

        wait_for(arrived, "the message")
        (copy,) = copies
        print(copy[0], *re.findall(r"X-Whyfolder-.*(?:\n\s.+)*", copy[1].decode()), sep="\n  ")
        return copy

    def last_sent(self, imap: imaplib.IMAP4) -> list[str]:
        found = imap.search(None, "HEADER", "Message-ID", f"<check-{self.sent}@")[1][0]
        return list(found.decode().split())

    def count(self, folder: str, subject: str) -> int:
        with self.imap() as imap:
            assert imap.select(folder)[0] == "OK", folder
            return len(imap.search(None, "SUBJECT", f'"{subject}"')[1][0].split())


def sample(name: str) -> bytes:
    return (SAMPLE / "new" / f"{name}.eml").read_bytes()


def check_installing(site: Site) -> None:
    settings = "find /etc/postfix /etc/dovecot /etc/mail -type f -exec cksum {} + | sort"
    before = subprocess.run(settings, shell=True, capture_output=True).stdout
    site.step(STEPS[site.kind][0])
    assert before and subprocess.run(settings, shell=True, capture_output=True).stdout == before
    assert Path("/var/lib/whyfolder").owner() == ("vmail" if site.virtual else "_whyfolder")
    shell("systemctl is-active whyfolder-milter whyfolder-import.timer")


def check_filing(site: Site) -> None:
    folder, copy = site.deliver(sample("1-launch"))
    assert folder == "INBOX" and b"X-Whyfolder-Status: suggest;" in copy
    site.step("Turn filing on")
    assert site.deliver(sample("1-launch"))[0] == site.apollo
    assert site.deliver(sample("6-unsure"))[0] == "INBOX"


def check_summary(site: Site) -> None:
    """This must be the first import since filing was turned on: only that one adds a summary."""
    assert site.deliver(sample("1-launch"))[0] == site.apollo
    with site.imap() as imap:
        imap.select(site.apollo)
        assert imap.store(site.last_sent(imap)[0], "-FLAGS", r"\Seen")[0] == "OK"
    assert site.count("INBOX", "1 unread message was filed") == 0
    shell("systemctl start whyfolder-import.service")
    assert site.count("INBOX", "1 unread message was filed") == 1


def check_moving(site: Site) -> None:
    assert site.deliver(sample("7-violin"))[0] == "INBOX"
    status = ["whyfolder", "--user", site.user, "status", "--json"]
    if not site.virtual:
        shell("systemctl start whyfolder-import.service")
    with site.imap() as imap:
        imap.select("INBOX")
        assert imap.xatom("MOVE", site.last_sent(imap)[0], "Family")[0] == "OK"
    if not site.virtual:
        shell("systemctl start whyfolder-import.service")
    wait_for(lambda: b'"by_hand":1' in subprocess.check_output(status).replace(b" ", b""), "a move")
    assert site.deliver(sample("8-concert"))[0] == "Family"


def check_alias(site: Site) -> None:
    """The milter sees the alias and not the user, so Dovecot's service must judge this message."""
    shell("echo 'team: bo' >>/etc/aliases; newaliases")
    assert site.deliver(sample("1-launch"), "team@example.org")[0] == site.apollo


def check_seal(site: Site) -> None:
    """Without the stores, the verdict can come only from the header that the milter sealed."""
    shell("cp -a /etc/whyfolder/whyfolder.conf /root; install -d -o _whyfolder /srv/empty\n"
          "sed -i 's|^store = .*|store = /srv/empty|' /etc/whyfolder/whyfolder.conf")
    folder, copy = site.deliver(sample("1-launch"))
    shell("cp -a /root/whyfolder.conf /etc/whyfolder")
    assert folder == site.apollo and b"Sealed" not in copy


def check_spam(site: Site) -> None:
    """The message is one that we would file."""
    assert site.deliver(b"X-Rspamd-Action: add header\n" + sample("1-launch"))[0] == "Junk"
    for source, target in (("Junk", "INBOX"), ("INBOX", "Junk")):
        with site.imap() as imap:
            imap.select(source)
            assert imap.xatom("MOVE", site.last_sent(imap)[0], target)[0] == "OK"
    assert TRAINING.read_text().splitlines()[-2:] == [f"{kind} <check-{site.sent}@example.net>"
                                                      for kind in ("ham", "spam")]


def check_import(site: Site) -> None:
    """Only the import sees a folder that doveadm has made."""
    shell(f"doveadm mailbox create -u {site.user} Unseen\n"
          f"doveadm save -u {site.user} -m Unseen </contrib/sample/new/3-woodpecker.eml\n"
          "systemctl start whyfolder-import.service")
    assert "Unseen" in shell(f"whyfolder --user {site.user} folders")


def check_pictures(site: Site) -> None:
    """The milter judges these messages, so this runs the decoder under the milter's unit."""
    shell("apt install ./whyfolder-concepts_*.deb")
    pictures = Path("/srv/pictures")
    options = examples(save(pictures, receipt, range(3)), save(pictures, landscape, range(3)))
    shell(f"whyfolder --user bo concept teach receipt {' '.join(options)}\n"
          "whyfolder --user bo rule add Receipts image:receipt")
    assert site.deliver(carrying(receipt(7)))[0] == "Receipts"
    assert site.deliver(carrying(landscape(7)))[0] == "INBOX"


def check_web(site: Site) -> None:
    shell("apt install ./whyfolder-web_*.deb; ! systemctl is-active whyfolder-web")
    with open("/etc/whyfolder/whyfolder.conf", "a") as settings:
        settings.write("web_url = http://127.0.0.1:8642/\nimap_url = imap://127.0.0.1\n")
    shell("systemctl enable --now whyfolder-web")

    def asks_for_password() -> bool:
        with suppress(OSError), urlopen("http://127.0.0.1:8642/sign-in") as page:
            return b'type="password"' in page.read()
        return False

    wait_for(asks_for_password, "the web page")
    browser = Client("http://127.0.0.1:8642/")
    browser.sign_in(site.user, PASSWORD)
    assert "Apollo" in browser.get("folders").text

    # Within the unit's limits, doveadm must be able to make a folder and move mail both ways.
    assert site.deliver(b"From: cy@example.net\nSubject: Mainsail\n\nRope.\n")[0] == "INBOX"
    wait_for(lambda: browser.get("recent", q="Mainsail").links("message?"), "the page to catch up")
    browser.settle()
    done = browser.post(browser.find("Mainsail"), do="learn", folder="Boats", create=1)
    assert "Moved to Boats" in done.text, done.text
    assert (site.count("INBOX", "Mainsail"), site.count("Boats", "Mainsail")) == (0, 1)
    browser.post("history", do="undo", number=dict(done.hidden())["number"])
    assert site.count("INBOX", "Mainsail") == 1
    assert shell("systemctl show -P NRestarts whyfolder-web") == "0\n"


def check_unit() -> None:
    assert not shell("systemd-analyze verify --man=no /lib/systemd/system/whyfolder-*")
    shell("systemd-analyze security --threshold=25 whyfolder-milter | tail -n 1; exit $PIPESTATUS")
    shell("systemctl kill --signal=KILL whyfolder-milter")
    wait_for(lambda: subprocess.run(["whyfolder", "doctor"], capture_output=True).returncode == 0,
             "the milter to start again")
    assert shell("systemctl show -P NRestarts whyfolder-milter") == "1\n"

    # The watchdog replaces a milter that hangs, and leaves one that answers alone.
    drop_in = Path("/etc/systemd/system/whyfolder-milter.service.d/soon.conf")
    drop_in.parent.mkdir()
    drop_in.write_text("[Service]\nWatchdogSec=8s\n")
    shell("systemctl daemon-reload; systemctl restart whyfolder-milter; sleep 12")
    restarts = "systemctl show -P NRestarts whyfolder-milter".split()
    assert subprocess.check_output(restarts) == b"0\n"
    shell("kill -STOP $(systemctl show -P MainPID whyfolder-milter)")
    wait_for(lambda: subprocess.check_output(restarts) == b"1\n", "the watchdog")


def main(kind: str) -> None:
    site = Site(kind)
    site.prepare()
    check_installing(site)
    for title in STEPS[kind][1:]:
        site.step(title)
    check_filing(site)
    check_summary(site)
    check_moving(site)
    check_import(site)
    if not site.virtual:
        check_alias(site)
    if kind == "sendmail":
        check_seal(site)
    shell("whyfolder doctor")
    if kind == "virtual":
        check_spam(site)
        check_web(site)
        shell("/usr/share/whyfolder/dovecot/setup --undo")
        check_spam(site)
    if kind == "postfix":
        check_pictures(site)
        check_web(site)
        check_unit()
        shell("dpkg --purge whyfolder-milter; test -e /var/lib/whyfolder/bo/data.mdb")
        assert site.deliver(sample("1-launch"))[0] == "INBOX"


def run(steps: Callable[[str], None]) -> None:
    assert Path("/run/systemd/container").exists(), __doc__
    try:
        steps(sys.argv[1])
    except Exception:
        subprocess.run("journalctl --output=cat | grep -v ^imap | tail -n 40", shell=True)
        subprocess.run("systemctl status --no-pager --lines=15 whyfolder-milter", shell=True)
        raise
    print("All is well.")


if __name__ == "__main__":
    run(main)
