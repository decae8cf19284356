"""contrib/postfix/setup on sites of many shapes, each of which must go on delivering."""

import json
import shutil
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from servers import FORGED, Machine, Milter, Outside, Postfix, Store, about, wait_for
from servers.machine import HOST, IDS
from servers.postfix import OUTSIDE_PORT
from servers.smtp import SENDER, with_crlf
from servers.whyfolder import POSTFIX_SOCKET
from support import SOURCE

ANA, BO = "ana@example.org", "bo@example.org"
GONE = f"gone@{HOST}"  # enrolled, but without an account, so that mail for it bounces
ADDRESS = "192.0.2.25"  # of the pretend machine, besides its loopback addresses
RELEASED_SETUP = SOURCE / "tests/fixtures/0.1/postfix/setup"

# Postfix's own delivery to Maildirs works whichever protocols the site allows.
MAILDIRS = f"""
transport_maps =
virtual_mailbox_base = /var/spool/maildirs
virtual_mailbox_maps = inline:{{ {ANA}=ana/, {BO}=bo/ }}
virtual_uid_maps = static:{IDS["vmail"]}
virtual_gid_maps = static:{IDS["vmail"]}
"""

# Runs inside the machine, and so can reach any of its addresses.
CLIENT = """
import smtplib, sys
host, sender, *recipients = sys.argv[1:]
with smtplib.SMTP(host, 25, "client.example.net") as session:
    session.ehlo()
    if session.has_extn("starttls"):
        session.starttls()
    assert not session.sendmail(sender, recipients, sys.stdin.buffer.read())
"""


@dataclass
class Shape:
    main: str
    master: str = ""
    host: str = "127.0.0.1"
    mark: bytes = b""  # what the site itself adds, once, to mail that comes by SMTP


ONE_ADDRESS = Shape(f"inet_interfaces = {ADDRESS}\nmynetworks = {ADDRESS}", host=ADDRESS)

# As with Amavis, aliases expand only after the filter. Postfix's own client stands in for it.
CONTENT_FILTER = Shape("""
content_filter = scan:[127.0.0.1]:10025
receive_override_options = no_address_mappings
""", """
scan unix - - y - 2 smtp -o smtp_send_xforward_command=yes -o smtp_header_checks=
127.0.0.1:10025 inet n - y - - smtpd -o content_filter= -o smtpd_banner=$myhostname
  -o receive_override_options=no_unknown_recipient_checks,no_header_body_checks,no_milters
  -o { smtpd_data_restrictions = check_client_access static:{PREPEND X-Scanned: yes} }
""", mark=b"X-Scanned: yes")

SHAPES = {
    "one address": ONE_ADDRESS,
    "IPv6 only": Shape(f"""
inet_protocols = ipv6
inet_interfaces = [::1]
mynetworks = [::1]/128
relayhost = [::1]:{OUTSIDE_PORT}
""", host="::1"),
    "relayhost with SASL": Shape(f"""
smtp_sasl_auth_enable = yes
smtp_sasl_password_maps = static:site:made-up
smtp_sasl_security_options = noanonymous
smtp_sasl_mechanism_filter = plain
smtp_sender_dependent_authentication = yes
smtp_bind_address = {ADDRESS}
smtp_generic_maps = inline:{{ {ANA}=site@example.com }}
smtp_header_checks = regexp:{{ {{/^List-Id:/ IGNORE}} }}
"""),
    "strict restrictions": Shape(f"""
mynetworks =
smtpd_delay_reject = no
smtpd_helo_required = yes
smtpd_restriction_classes = not_us
not_us = check_helo_access inline:{{ {HOST}=REJECT }}
smtpd_helo_restrictions = reject_non_fqdn_helo_hostname, not_us
smtpd_sender_restrictions = check_sender_access inline:{{ <>=REJECT }}
smtpd_relay_restrictions = reject_unauth_destination
smtpd_data_restrictions = reject_unauth_pipelining, reject_multi_recipient_bounce
smtpd_reject_unlisted_sender = yes
smtpd_client_message_rate_limit = 2
smtpd_command_filter = regexp:{{ {{/^XFORWARD/ NONSENSE}} }}
smtpd_discard_ehlo_keywords = silent-discard, 8bitmime, dsn
strict_rfc821_envelopes = yes
strict_7bit_headers = yes
strict_8bitmime = yes
hopcount_limit = 2
message_size_limit = 4000
header_checks = regexp:{{ {{/^Received:.*localhost/ REJECT}},
  {{/^List-Id:/ PREPEND X-Checked: yes}} }}
milter_header_checks = regexp:{{ {{/^X-/ DISCARD}} }}
milter_protocol = 2
""", mark=b"X-Checked: yes"),
    "mandatory TLS": Shape(f"""
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = /etc/site.pem
smtp_tls_security_level = verify
smtp_tls_policy_maps = inline:{{ [127.0.0.1]:{OUTSIDE_PORT}=may }}
"""),
    "postscreen": Shape("""
mynetworks =
postscreen_greet_wait = 1s
postscreen_greet_action = enforce
postscreen_cache_map = internal:cache
""", """
smtp inet n - y - 1 postscreen
smtpd pass - - y - - smtpd
"""),
    "content filter": CONTENT_FILTER,
    "own cleanup services, no chroot": Shape("""
virtual_alias_maps =
site_aliases = texthash:/etc/postfix/virtual
""", """
smtp inet n - n - - smtpd -o virtual_alias_maps=$site_aliases
cleanup unix n - n - 0 cleanup -o virtual_alias_maps=$site_aliases
local-cleanup unix n - n - 0 cleanup -o virtual_alias_maps=$site_aliases
pickup unix n - n 60 1 pickup -o cleanup_service_name=local-cleanup
bounce unix - - n - 0 bounce -o cleanup_service_name=local-cleanup
smtp unix - - n - - smtp -o smtp_header_checks=
"""),
}


class Site:
    def __init__(self, machine):
        self.machine = machine
        self.store = Store(machine, socket=f"unix:{POSTFIX_SOCKET}")
        for user in (ANA, BO, GONE):
            self.store.enrol(user, {"rockets": "Secret"})
        machine.run("ip", "address", "add", ADDRESS, "dev", "lo")
        machine.run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mx",
                    "-keyout", machine.root / "etc/site.pem", "-out", machine.root / "etc/site.pem")
        self.maildirs = machine.directory(machine.root / "var/spool/maildirs", "vmail")
        self.outside = Outside(machine, ["127.0.0.1", "[::1]"])
        self.milter = None

    @contextmanager
    def shaped(self, shape):
        self.shape = shape
        self.postfix = Postfix(
            self.machine, {}, main=MAILDIRS + shape.main, master=shape.master, split=False,
            virtual={"all@example.org": f"{ANA}, {BO}, friend@example.com",
                     "old@example.org": GONE})
        self.milter = self.milter or Milter(self.machine, self.store)
        try:
            yield self.postfix
        finally:
            self.postfix.stop()
            self.machine.run("sh", "-c", "postsuper -d ALL; rm -f /etc/postfix/whyfolder*")
            self.take("ana"), self.take("bo"), self.outside.take()

    def send(self, mail, *recipients):
        self.machine.run("python3", "-c", CLIENT, self.shape.host, SENDER, *recipients,
                         stdin=with_crlf(mail))

    def take(self, name):
        copies = [path.read_bytes() for path in self.maildirs.glob(f"{name}/new/*")]
        shutil.rmtree(self.maildirs / name, ignore_errors=True)
        return copies

    def queued(self):
        return [json.loads(line) for line in self.machine.run("postqueue", "-j").splitlines()]

    def doctor(self):
        """What it says of Postfix, by state. Its probes must be gone, and have reached nobody."""
        before = len(self.queued())
        output = self.machine.run(self.store.program, "--config", self.store.config, "doctor",
                                  "--json", status=None)
        assert len(self.queued()) == before and not self.outside.take() and not self.take("bo")
        findings = {"ok": [], "note": [], "problem": []}
        for found in map(json.loads, output.splitlines()):
            if found["check"] == "postfix":
                findings[found["state"]].append(found["finding"])
        return findings

    def check_delivery(self, sorted_by_us):
        """By SMTP and by sendmail(1), to users, to an outside address, and back in a bounce."""
        forged = FORGED % ANA.encode() if sorted_by_us else b""
        self.send(forged + about("rockets"), "all@example.org", "old@example.org")
        self.postfix.submit(forged + about("rockets", subject="Local"), "all@example.org")
        for name in ("ana", "bo"):
            local, remote = sorted(self.take(name), key=lambda copy: b"Subject: Local" not in copy)
            assert not self.shape.mark or remote.count(self.shape.mark) == 1
            for copy in (local, remote):
                status = f"X-Whyfolder-Status: file; mailbox={name}@example.org;".encode()
                assert copy.count(status) == sorted_by_us
                assert b"Bait" not in copy and b"List-Id:" in copy
                assert b"\nX-Original-To: all@example.org\n" in copy
        left = self.outside.take()
        assert sorted(b"unknown user" in mail for mail in left) == [False, False, True]
        assert not any(trace in mail for mail in left for trace in (b"Whyfolder", b"Secret"))


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        yield Site(machine)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_site_delivers_before_and_after_setup_and_undo_restores_it(site, shape):
    with site.shaped(SHAPES[shape]) as postfix:
        before = postfix.settings()
        site.check_delivery(sorted_by_us=False)
        assert "warning" not in postfix.setup()
        assert not [line for line in postfix.settings() if "warning" in line]
        site.check_delivery(sorted_by_us=True)
        findings = site.doctor()
        assert not findings["problem"] and str(findings["ok"]).count("A probe passed") == 2
        postfix.setup("--undo")
        assert postfix.settings() == before
        assert not list((site.machine.root / "etc/postfix").glob("*whyfolder*"))


def test_a_hop_that_refuses_keeps_the_mail_and_undo_waits_for_it(site):
    refusing = "127.0.0.1:2527/inet/smtpd_client_restrictions"
    with site.shaped(Shape("")) as postfix:
        postfix.setup()
        postfix.stop()
        site.machine.run("postconf", "-P", f"{refusing}=reject",
                         "127.0.0.1:2527/inet/soft_bounce=no")
        postfix.start()
        site.send(about("rockets"), ANA)
        wait_for(lambda: "554" in str(site.queued()), "the mail to be deferred")
        (problem,) = site.doctor()["problem"]
        assert "defers mail" in problem and "Access denied" in problem

        postfix.stop()
        assert "--undo again" in postfix.setup("--undo", status=75)
        site.machine.run("postconf", "-P", f"{refusing}=")
        postfix.start()
        site.machine.run("postqueue", "-f")
        postfix.settle()
        assert len(site.take("ana")) == 1 and not site.outside.take()
        postfix.setup("--undo")
        assert "whyfolder" not in str(postfix.settings())
        site.check_delivery(sorted_by_us=False)


def test_doctor_finds_a_hop_for_bounces_that_is_down_and_a_service_added_later(site):
    with site.shaped(Shape(f"always_bcc = {BO}")) as postfix:
        postfix.setup()
        postfix.stop()
        assert site.doctor()["problem"] == ["Postfix is not running."]
        site.machine.run("postconf", "-MX", "127.0.0.1:2528/inet")
        postfix.start()
        (problem,) = site.doctor()["problem"]
        assert "defers bounces" in problem and "Connection refused" in problem
        site.machine.run("postconf", "-P", "pickup/unix/content_filter=")
        (problem,) = site.doctor()["problem"]
        assert "pickup/unix bypasses" in problem


def test_a_sender_that_only_sendmail_accepts_passes_the_hop(site):
    kept = ["-daemon@example.net", f"root@{ADDRESS}", f"root@[{ADDRESS}]", "root@[IPv6:::1]",
            "a-@x--y.example", "cron@my_host", "a+b=c/d@x.example", '"a..b@c"@x.example',
            f"{'a' * 70}@{'b' * 63}.example", "jö@bücher.example", "a@163.com"]
    malformed = ["a@bad..example", "a@.example", "a@-x.example", "a@x.-y.example", "a@x-.example",
                 "a@x.example-", f"a@{'b' * 64}.example", "a@x.example/", "a@x!example",
                 "root@[300.1.1.1]", "root@[1.2.3]", "root@[mx.example]", "a@", "a@x]y", "a@1.2.3",
                 "a@[IPv6:zz]"]
    with site.shaped(Shape("")) as postfix:
        postfix.setup()
        for sender in kept + malformed:
            site.machine.run("sendmail", f"-f{sender}", ANA, stdin=about("rockets"))
        postfix.settle()
        senders = [copy.decode().partition("\n")[0] for copy in site.take("ana")]
        assert sorted(senders) == sorted(
            f"Return-Path: <{sender}>" for sender in kept + [""] * len(malformed))


@pytest.mark.parametrize("shape, copies", [
    (Shape(f"always_bcc = {ANA}"), 1), (CONTENT_FILTER, 1),
    (SHAPES["own cleanup services, no chroot"], 1), (Shape("enable_original_recipient = yes"), 2),
], ids=["always_bcc", "content filter", "own cleanup services", "a copy for each alias"])
def test_a_user_who_is_also_named_by_an_alias_gets_one_copy(site, shape, copies):
    with site.shaped(shape) as postfix:
        postfix.setup()
        site.send(about("rockets"), ANA, "all@example.org")
        site.machine.run("sendmail", "all@example.org", ANA, stdin=about("rockets"))
        postfix.settle()
        assert (len(site.take("ana")), len(site.take("bo"))) == (2 * copies, 2)


def test_a_parameter_of_the_sites_own_is_kept_whatever_its_name(site):
    shape = Shape("whyfolder_staff = ana\nauthorized_mailq_users = $whyfolder_staff")
    with site.shaped(shape) as postfix:
        postfix.setup()
        assert "whyfolder_staff = ana" in postfix.settings()


def test_setup_mends_a_site_that_ran_the_released_script(site):
    with site.shaped(ONE_ADDRESS) as postfix:
        before = postfix.settings()
        postfix.setup(script=RELEASED_SETUP)
        (problem,) = site.doctor()["problem"]
        assert "version 0.1" in problem
        postfix.setup()
        assert not site.doctor()["problem"]
        site.check_delivery(sorted_by_us=True)
        postfix.setup("--undo")
        assert postfix.settings() == before


@pytest.mark.parametrize("main, master, said", [
    ("", "2528 inet n - y - - smtpd", "already uses port 2528"),
    ("master_service_disable = inet", "", "master_service_disable"),
    ("content_filter = scan:[192.0.2.26]:10024", "", "takes mail back"),
    ("", "relay unix - - y - - smtp -o { smtp_header_checks = static:OK, static:OK }", "spaces"),
], ids=["port in use", "no listeners", "filter with no way back", "value with spaces"])
def test_setup_refuses_a_site_where_the_hop_cannot_work(site, main, master, said):
    with site.shaped(Shape(main, master)) as postfix:
        before = postfix.settings()
        assert said in postfix.setup(status=78)
        assert postfix.settings() == before


def test_files_saved_without_a_last_line_end_keep_their_last_setting(site):
    with site.shaped(Shape("")) as postfix:
        before = postfix.settings()
        site.machine.run("sh", "-c", "cd /etc/postfix && truncate -s -1 main.cf master.cf && "
                                     "touch -d '1 minute ago' main.cf master.cf")
        postfix.setup()
        edited = ("pickup", "cleanup", "bounce", "defer", "trace")
        assert set(before) <= set(postfix.settings()) | {
            line for line in before if line.startswith(edited)}


def test_other_ports_can_be_chosen_and_are_kept(site):
    with site.shaped(Shape("")) as postfix:
        assert "another program" in postfix.setup("--port", str(OUTSIDE_PORT), status=78)
        postfix.setup("--port", "3000")
        postfix.setup()
        assert site.machine.listens(3001) and not site.machine.listens(2527)
        site.check_delivery(sorted_by_us=True)
