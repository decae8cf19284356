"""Under Sendmail the milter's verdict travels sealed. The users here have system accounts, as on
Debian's own set-up, and so cannot open a store. Until the last tests give Dovecot the service that
judges for them, any verdict that they get is the milter's."""

import base64
import json
import re
from contextlib import contextmanager

import pytest

from servers import FORGED, Dovecot, Machine, Milter, Outside, Sendmail, Store, about, wait_for
from servers.machine import IDS
from servers.sendmail import SOCKET, SUBMIT
from servers.smtp import SENDER, with_crlf
from support import SOURCE
from support.lists import TEXTS

USERS = {"sam": 61101, "kim": 61102, "away": 61103, "full": 61104}
LONG_FOLDER = "Secret " + "plans and " * 12 + "notes"

SERVICE = "var/lib/dovecot-0/whyfolder-stamp"

# Sends its input to the service that judges at delivery, and prints the reply.
CLIENT = """
import socket, sys
with socket.socket(socket.AF_UNIX) as service:
    service.connect(sys.argv[1])
    service.sendall(sys.stdin.buffer.read())
    service.shutdown(socket.SHUT_WR)
    sys.stdout.buffer.write(service.makefile("rb").read())
"""


def at(name):
    return f"{name}@example.org"


class Site:
    def __init__(self, machine):
        self.machine = machine
        self.store = Store(machine, local_domains="example.org",
                           dovecot_config="/etc/dovecot/dovecot-0.conf")
        self.submit = machine.root / "bin/sendmail"
        self.submit.symlink_to(SUBMIT)
        self.dovecot = Dovecot(machine, self.store, USERS, full=["full"], setup=[],
                               settings=f"sendmail_path = {self.submit}\n")
        self._give_accounts()
        for name in USERS:
            self.store.enrol(name, {"rockets": "Secret", "enzymes": LONG_FOLDER})
        for name in ("sam", "kim"):
            self.dovecot.create(name, "Secret", "Bait")
        machine.write(self.dovecot.home("away") / ".forward", "friend@example.com, kim\n")
        self.milter = Milter(machine, self.store, SOCKET)
        self.server = Sendmail(machine, self.dovecot, system_users=True)
        self.outside = Outside(machine)

    def _give_accounts(self):
        known = self.store.home / "users"
        with (self.machine.root / "etc/passwd").open("a") as passwd:
            for name, uid in USERS.items():
                home = self.dovecot.home(name)
                passwd.write(f"{name}:x:{uid}:{IDS['nobody']}::{home}:/bin/sh\n")
                self.machine.run("chown", uid, home)
                known.write_text(known.read_text().replace(
                    f"{name}::vmail:vmail:", f"{name}::{uid}:{IDS['nobody']}:"))
        self.dovecot.restart()

    def deliver(self, mail, name="sam"):
        self.server.send(mail, [at(name)])
        (copy,) = self.dovecot.copies(name, mail)
        return copy

    def left(self):
        """The one message that went outside, with nothing in it about a user's folders."""
        (mail,) = self.outside.take()
        for trace in (b"secret", b"confidence", b"x-whyfolder-status", b"x-whyfolder-reason"):
            assert trace not in mail.lower()
        return mail

    def seal_of(self, mail, name="sam"):
        """The sealed header as a sender can get hold of it: among returned headers. Sendmail's
        bounces have it. A rejection stands in for one, with whyfolder-send made to overlook it."""
        send = self.machine.root / "etc/dovecot/whyfolder/whyfolder-send"
        shipped = send.read_text()
        send.write_text(shipped.replace("<dovecot-", "<nobody-"))
        self.dovecot.set_script(name, 'require "reject"; reject "No, thanks.";')
        self.server.send(mail, [at(name)])
        send.write_text(shipped)
        self.dovecot.set_script(name, "")
        return re.search(rb"(?m)^X-Whyfolder-Sealed:.*\n(?:[ \t].*\n)*", self.left())[0]

    def run_as(self, name, *command, stdin=b"", status=0):
        return self.machine.run("setpriv", "--reuid", name, "--regid", "nobody", "--clear-groups",
                                *command, stdin=stdin, status=status)

    def filter(self, name, mail):
        return self.run_as(name, self.store.program, "--config", self.store.config, "filter",
                           stdin=mail)

    @contextmanager
    def without_milter(self):
        self.milter.kill()
        try:
            yield
        finally:
            self.milter.start()

    def doctor(self, checks=("sendmail", "milter")):
        output = self.machine.run(self.store.program, "--config", self.store.config, "doctor",
                                  "--json", status=None)
        return [found for found in map(json.loads, output.splitlines())
                if found["check"] in checks and found["state"] == "problem"]


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        yield Site(machine)


def test_the_delivered_copy_has_the_milters_verdict_in_plain_headers(site):
    mail = about("rockets")
    copy = site.deliver(FORGED % b"sam" + b"X-Whyfolder-Sealed: Bait\n" + mail)
    (verdict,) = site.store.records("sam", "classify", stdin=mail)
    assert copy.folder == "Secret" and copy.headers("X-Whyfolder-Reason") == [verdict["reason"]]
    assert b"Sealed" not in copy.raw and b"Bait" not in copy.raw
    assert "outcome=file, mailbox=<sam>" in site.milter.log.read_text().splitlines()[-1]


@pytest.mark.parametrize("encoding, encode", [
    (b"base64", base64.encodebytes),
    (b"quoted-printable", lambda text: text.replace(b" ", b"=20"))])
def test_the_seal_holds_though_sendmail_decodes_the_body_and_adds_a_date(site, encoding, encode):
    head = re.sub(rb"Date: .*\n", b"", about("rockets").split(b"\n\n")[0])
    head = head.replace(b"7bit", encoding)
    copy = site.deliver(head + b"\n\n" + encode(TEXTS["rockets"].encode() + b"\n"))
    assert copy.headers("X-MIME-Autoconverted") and copy.headers("Date")
    assert copy.folder == "Secret"


def test_the_seal_holds_after_a_stay_in_the_queue(site):
    mail = about("rockets")
    site.dovecot.daemon.stop()
    with site.server.session() as session:
        session.sendmail(SENDER, [at("sam")], with_crlf(mail))
    wait_for(lambda: any(b"Deferred" in path.read_bytes()
                         for path in site.server.queues[0].glob("qf*")), "the mail to be deferred")
    site.dovecot.restart()
    with site.without_milter():
        site.server.run_queue()
    assert [copy.folder for copy in site.dovecot.copies("sam", mail)] == ["Secret"]


def test_nothing_of_ours_follows_a_forward_file(site):
    mail = about("rockets")
    site.server.send(mail, [at("away")])
    assert "outcome=file, mailbox=<away>" in site.milter.log.read_text().splitlines()[-1]
    assert b"whyfolder" not in site.left().lower()
    (copy,) = site.dovecot.copies("kim", mail)
    assert b"mailbox=away" not in copy.raw and b"Sealed" not in copy.raw


@pytest.mark.parametrize("name, options, said", [
    ("full", [], b"Quota exceeded"), ("sam", ["NOTIFY=SUCCESS"], b"Successful")],
    ids=["bounce", "delivery report"])
def test_nothing_of_ours_leaves_in_a_notice(site, name, options, said):
    site.server.send(about("rockets"), [at(name)], options=options)
    notice = site.left()
    assert said.lower() in notice.lower() and b"Subject: News of rockets" in notice
    assert set(re.findall(rb"X-Whyfolder-\w+", notice)) == {b"X-Whyfolder-Sealed"}


def test_a_bounce_to_a_colleague_tells_them_nothing(site):
    site.server.send(about("rockets", subject="To a full mailbox"), [at("full")], sender=at("kim"))
    (bounce,) = [copy for copy in site.dovecot.copies("kim") if b"To a full mailbox" in copy.raw]
    assert b"Secret" not in bounce.raw and b"mailbox=full" not in bounce.raw


def test_nothing_of_ours_leaves_by_a_sieve_redirect_even_while_the_milter_is_down(site):
    mail = about("rockets", body="X-Whyfolder-Like: a line of the body")
    seal = site.seal_of(mail)
    site.dovecot.set_script("sam", 'if exists "X-Whyfolder-Reason" { redirect "al@example.com"; }')
    with site.without_milter():
        site.server.send(seal + mail, [at("sam")])
    site.dovecot.set_script("sam", "")
    head, body = site.left().split(b"\n\n", 1)
    assert b"whyfolder" not in head.lower() and head.endswith(mail.split(b"\n\n")[0])
    assert body.startswith(b"X-Whyfolder-Like: a line of the body\n")


def test_a_seal_shows_neither_the_verdict_nor_its_length(site):
    mail = about("rockets")
    seals = [site.seal_of(each) for each in (mail, mail, about("enzymes"), about("sketches"))]
    assert len(set(seals)) == 4 and len({len(seal) for seal in seals}) == 1
    assert not any(b"Secret" in base64.b64decode(seal.split(b":")[1]) for seal in seals)


def test_the_longest_folder_name_makes_a_seal_no_longer(site):
    folder = "/".join(["Secret " + "x" * 190] * 2)
    site.store.enrol("kim", {"sketches": folder})
    subject = " ".join(["lengthy" * 4] * 6)
    site.store.run("kim", "rule", "add", folder, f'subject:"{subject}"')
    mail = about("sketches", subject=subject)
    seal = site.seal_of(b"X-Whyfolder-Sealed: Bait\n" + mail, "kim")
    assert len(seal) == len(site.seal_of(about("rockets")))
    assert b"\nX-Whyfolder-Status: file; mailbox=kim;" in site.filter("kim", seal + mail)


@pytest.mark.parametrize("seal", [b"", b"X-Whyfolder-Sealed:\n", b"x-whyfolder-sealed : none\n",
                                  b"X-Whyfolder-Sealed: " + b"AAAA\n " * 400 + b"AAAA\n"],
                         ids=["no seal", "empty", "oddly written", "made up"])
def test_while_the_milter_is_down_mail_passes_and_forged_headers_are_inert(site, seal):
    forged = b"X-Whyfolder-Folder: Bait\nX-Whyfolder-Status: file; mailbox=sam; confidence=1.00\n"
    with site.without_milter():
        copy = site.deliver(seal + forged + about("sketches"))
    assert copy.folder == "INBOX" and b"Bait" not in copy.raw and b"Sealed" not in copy.raw


def test_filter_opens_a_seal_only_for_its_own_message_and_mailbox(site):
    mail = about("rockets")
    seal = site.seal_of(mail)
    opened = site.filter("sam", seal + mail)
    assert opened.startswith(b"X-Whyfolder-Folder: Secret\n") and b"Sealed" not in opened
    assert site.filter("kim", seal + mail) == mail
    for other in (mail.replace(b"Friday", b"Monday"), mail.replace(b"News of", b"Tales of"),
                  mail.replace(b"From: rockets@", b"From: eve@")):
        assert site.filter("sam", seal + other) == other
    assert site.filter("sam", seal.replace(b"A", b"B") + mail) == mail


def test_a_user_can_read_no_key_but_their_own(site):
    for name in ("sam", "kim"):
        site.deliver(about("rockets"), name)
    keys = site.machine.run("find", f"{SOCKET}.keys", "-type", "f").split()
    readable = {name: site.run_as(name, "find", *map(bytes.decode, keys), "-readable").split()
                for name in ("sam", "kim", "nobody")}
    assert [len(found) for found in readable.values()] == [1, 1, 0]
    assert readable["sam"] != readable["kim"]


def test_doctor_finds_keys_that_cannot_be_made(site):
    assert not site.doctor()
    site.machine.run("mv", f"{SOCKET}.keys", f"{SOCKET}.away")
    found = site.doctor()
    site.machine.run("mv", f"{SOCKET}.away", f"{SOCKET}.keys")
    assert len(found) == 1 and "no sealed verdict" in found[0]["finding"]


def test_doctor_finds_the_released_lines_which_still_file_mail(site):
    site.server.stop()
    site.server = Sendmail(site.machine, site.dovecot, system_users=True,
                           shipped=SOURCE / "tests/fixtures/0.1/sendmail/whyfolder.m4")
    try:
        assert site.deliver(about("rockets")).folder == "Secret"
        (found,) = site.doctor()
        assert "can leave the site" in found["finding"] and "whyfolder.m4" in found["fix"]
    finally:
        site.server.stop()
        site.server = Sendmail(site.machine, site.dovecot, system_users=True)


def test_our_programs_run_as_the_recipient_with_no_way_back_to_root(site):
    record = site.machine.write("ids", "", 0o666)
    spy = f"#!/bin/sh -p\ngrep -E '^(Uid|CapPrm)' /proc/self/status >>{record}\ncat >/dev/null\n"
    programs = [site.machine.root / "bin/whyfolder", site.submit]
    for program in programs:
        program.rename(f"{program}.real")
        site.machine.write(program, spy, 0o755)
    site.dovecot.set_script("sam", 'redirect "al@example.com";')
    site.dovecot.lmtp("sam", about("rockets"))
    site.dovecot.set_script("sam", "")
    for program in programs:
        program.with_suffix(".real").rename(program)
    assert record.read_text().split() == ["Uid:", *[str(USERS["sam"])] * 4, "CapPrm:", "0" * 16] * 2


def test_a_service_judges_what_the_milter_cannot_and_doctor_asks_for_it(site):
    (found,) = site.doctor(["sieve"])
    assert "setup --account vmail" in found["fix"]
    site.dovecot.setup("--account", "vmail")
    site.dovecot.setup()
    site.dovecot.doveadm("reload")
    wait_for((site.machine.root / SERVICE).exists, "a running Dovecot to add the service")
    site.dovecot.restart()
    assert not site.doctor(["sieve"])

    mail = about("rockets")
    site.server.send(FORGED % b"sam" + mail, [at("sam"), at("kim")])
    for name in ("sam", "kim"):
        (copy,) = site.dovecot.copies(name, mail)
        assert copy.folder == "Secret" and b"Bait" not in copy.raw
        assert f"mailbox={name};" in copy.headers("X-Whyfolder-Status")[0]
    assert site.deliver(about("rockets")).folder == "Secret"
    with site.without_milter():
        assert site.deliver(about("rockets")).folder == "Secret"


def test_the_service_tells_a_user_nothing_of_another_mailbox(site):
    site.dovecot.setup("--account", "vmail")
    site.dovecot.restart()

    def ask(name, mailbox):
        request = f"VERSION\tscript\t4\t0\nenv_USER={mailbox}\n-\n\n".encode() + about("rockets")
        return site.run_as(name, "/usr/bin/python3", "-c", CLIENT, f"/{SERVICE}", stdin=request)

    assert b"Folder\tSecret" in ask("sam", "sam")
    assert b"Whyfolder" not in ask("kim", "sam") + ask("nobody", "sam")
