"""Filing leaves in the inbox what a user's own Sieve script keeps there."""

import itertools
import os

import pytest

from servers import Dovecot, Machine, Store, about
from servers.dovecot import by_version

USERS = [f"user{number}@example.org" for number in range(32)]
REQUIRE = 'require ["body", "copy", "envelope", "fileinto", "imap4flags", "include", "regex"];\n'
BOSS = "Ana Lopez <ana@work.example>"
KEEP_BOSS = 'if address :is "from" "ana@work.example" { keep; stop; }\n'


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        yield Dovecot(machine, store, USERS), iter(USERS)


class User:
    """Mail about rockets would be filed in Space, whoever sends it."""

    def __init__(self, dovecot, name):
        self.dovecot, self.store, self.name = dovecot, dovecot.store, name
        dovecot.create(name, "Space", "Other")
        self.store.enrol(name, {"rockets": "Space"}, filing="off")
        self.run("rule", "add", "Space", "telemetry")

    def run(self, *args, status=0):
        return self.store.run(self.name, *args, status=status).decode()

    def complaints(self, *args, status):
        """Both streams of a command that root runs."""
        return self.store.machine.run("sh", "-c", '"$@" 2>&1', "sh", self.store.program, "--config",
                                      self.store.config, *args, status=status).decode()

    def write(self, script):
        self.dovecot.set_script(self.name, REQUIRE + script)

    def write_file(self, name, script):
        """Writes a file in the user's home, as a person with a shell would."""
        path = self.dovecot.home(self.name) / name
        path.write_text(script)
        self.dovecot.machine.run("chown", "vmail:", path)
        return path

    def folders(self, **headers):
        mail = about("rockets", **headers)
        self.dovecot.lmtp(self.name, mail)
        return [copy.folder for copy in self.dovecot.copies(self.name, mail)]

    def is_filing(self):
        return self.store.records(self.name, "status")[0]["filing"]


@pytest.fixture
def user(site):
    dovecot, names = site
    return User(dovecot, next(names))


# Each test of a script, with mail that passes it. The usual mail about rockets passes none.
KEPT = {
    'address :is "from" "Ana@work.example"': {"sender": BOSS},
    'address :domain :is ["from", "to"] "home.example"': {"to": "al@home.example"},
    'address :localpart :is "cc" "o\'neil"': {"cc": "o'neil@example.net"},
    'address :matches "from" "*@*.school.example"': {"sender": "head@mail.school.example"},
    'header :is "From" "Cy Young <cy@example.net>"': {"sender": "Cy Young <cy@example.net>"},
    'address :contains "from" "@bank.example"': {"sender": "Bank <info@bank.example>"},
    'address :domain :is "from" "xn--bcher-kva.example"': {"sender": "a@xn--bcher-kva.example"},
    'header :contains "from" "jo@shop.example"': {"sender": "Marjo <marjo@shop.example>"},
    'address :contains "to" "mnchen-3ya"': {"to": "a@xn--mnchen-3ya.example"},
    'address :domain :regex "cc" "^club[.]"': {"cc": "a@club.example"},
    'header :is "subject" "Fwd: Hi  there"': {"subject": "Fwd: Hi  there"},
    'header :matches "subject" "K??ln *"': {"subject": "Köln calling"},
    'header :regex "subject" "^wide {3}gap"': {"subject": "Wide   gap"},
    'header :contains "subject" "I ❤\ufe0f it"': {"subject": "I ❤\ufe0f it"},
    'header :contains "list-id" "Announce"': {"list_id": "Announce <rockets.example.net>"},
    'header :contains "list-id" "far.example"': {"list_id": "Long " * 30 + "<far.example>"},
    'header :contains "X-Tests" "TRUSTED"': {"x_tests": "OTHER, " * 30 + "TRUSTED"},
    'header :contains "subject" "50% (a/b) \\"off\\""': {"subject": 'Now 50% (A/B) "off"!'},
    'header :contains "subject" "Grüße"': {"subject": "Viele Grüße"},
    'header :regex "subject" "^ticket [0-9]+"': {"subject": "Ticket 42 is open"},
    'header :contains "list-id" "<dev.example.com>"': {"list_id": "Dev <dev.example.com>"},
    'header :contains "X-Priority" "1"': {"x_priority": "1 (Highest)"},
    'exists "X-Pager"': {"x_pager": "yes"},
    'anyof (header :is "subject" "One", header :is "subject" "Two")': {"subject": "Two"},
    'allof (size :under 1M, not exists "X-No", header :matches "subject" "*a?c*")': {
        "subject": "The abc"},
}


def test_filing_on_stops_and_the_rules_that_it_offers_keep_all_that_the_script_keeps(user):
    actions = itertools.cycle(["keep; stop;", "keep;", "stop;", r'keep :flags "\\Flagged";'])
    user.write("".join(f"if {test} {{ {action} }}\n" for test, action in zip(KEPT, actions)))
    offer = user.run("filing", "on", status=64)
    assert "  whyfolder rule add INBOX 'from:ana@work.example'\n" in offer
    assert not user.is_filing()

    user.run("filing", "on", "--add-rules")
    assert {test: user.folders(**mail) for test, mail in KEPT.items()} == dict.fromkeys(
        KEPT, ["INBOX"])
    assert user.folders() == ["Space"]


def test_an_inner_test_keeps_only_what_passes_the_outer_one_too(user):
    user.write('if address :is "from" "ana@work.example" {\n'
               '  if header :is "subject" "Lunch" { fileinto "Other"; }\n'
               '  elsif header :contains "subject" "urgent" { keep; stop; }\n}')
    user.run("filing", "on", "--add-rules")
    assert user.folders(sender=BOSS, subject="Not so urgent") == ["INBOX"]
    assert user.folders(sender=BOSS) == ["Space"]


def test_a_script_that_holds_nothing_back_needs_no_rules(user):
    user.write('''# if true { keep; stop; }
        if false /* switched off */ { keep; stop; }
        if header :is "subject" "keep; stop;" { fileinto "Other"; stop; }
        if header :is "subject" "Mine" { fileinto "INBOX"; stop; }
        if header :is "subject" "Star" { addflag "$Star"; keep; stop; }
        if header :is "subject" text:
        }
.
        { discard; stop; } else { keep; }
        if allof (true) { keep; }
        keep;''')
    user.run("filing", "on")
    assert len(user.store.records(user.name, "rule", "list")) == 1
    assert [user.folders(subject=subject) for subject in ("Mine", "Star", "News")] == [
        ["INBOX"], ["INBOX"], ["Space"]]


@pytest.mark.parametrize("test", ['envelope :is "to" "me+x@example.org"',
                                  'header :contains "Received" "relay.example"',
                                  'header :contains "from" "amazon.de"',
                                  'header :contains "from" "Schmi"',
                                  'header :contains "to" "j.doe"',
                                  'body :raw :contains "text/calendar"',
                                  'not address :is "from" "a@example.net"',
                                  'anyof (size :over 1M, header :is "subject" "a")'])
def test_a_test_that_no_rule_can_express_is_named_and_filing_stays_off(user, test):
    user.write(f"if {test} {{ keep; stop; }}")
    assert test in user.run("filing", "on", "--add-rules", status=64)
    assert not user.is_filing()
    user.write(f'if {test} {{ fileinto "INBOX"; stop; }}')
    user.run("filing", "on")


def test_no_other_way_to_turn_filing_on_overrides_the_script_or_one_that_it_includes(user):
    user.dovecot.doveadm("sieve", "put", "-u", user.name, "my friends",
                         stdin=b'if address :is "from" "ana@work.example" { keep; stop; }')
    user.write('include :personal "my friends"; stop;')
    user.store.users("filing", "on", user.name, status=64)
    user.run("set", "filing", "on", status=64)
    assert not user.is_filing()
    user.run("rule", "add", "INBOX", "from:ANA@work.example")
    user.store.users("filing", "on", user.name)


@pytest.mark.parametrize("script", [
    'if address :is "from" "ana@work.example" { include :personal "k"; }',
    'if not address :is "from" "ana@work.example" { fileinto "Other"; } else { keep; stop; }'])
def test_a_keep_that_lies_outside_the_block_of_its_test_gets_a_rule(user, script):
    user.dovecot.doveadm("sieve", "put", "-u", user.name, "k", stdin=b"keep; stop;")
    user.write(script)
    assert "INBOX 'from:ana@work.example'\n" in user.run("filing", "on", status=64)
    user.run("filing", "on", "--add-rules")
    assert user.folders(sender=BOSS) == ["INBOX"]


def test_the_timer_follows_a_script_that_changes_while_filing_is_on(user):
    user.run("filing", "on")
    user.write('if address :is "from" "ana@work.example" { keep; stop; }')
    user.store.users("import", user.name)
    assert user.folders(sender=BOSS) == ["INBOX"]

    user.run("rule", "remove", "1")
    user.store.users("import", user.name)
    assert user.folders(sender=BOSS) == ["Space"]
    findings = user.store.run(user.name, "doctor", status=78).decode()
    assert f"{user.name}: filing moves mail that their own Sieve script keeps" in findings


def test_an_active_script_that_is_a_plain_file_is_read(user):
    user.write_file("own.sieve", KEEP_BOSS)
    user.store.users("filing", "on", user.name, status=64)
    user.store.users("filing", "on", "--add-rules", user.name)
    assert [user.folders(sender=BOSS), user.folders()] == [["INBOX"], ["Space"]]


def test_an_active_script_that_is_a_link_to_elsewhere_is_read(user):
    path = user.write_file("dotfile", KEEP_BOSS)
    path.with_name("own.sieve").symlink_to(path)
    assert "from:ana@work.example" in user.run("filing", "on", status=64)


def test_a_script_is_read_where_the_settings_name_a_file_and_no_directory():
    settings = by_version("plugin {\n  sieve = ~/.dovecot.sieve\n}\n",
                          "sieve_script personal {\n  path = ~/.dovecot.sieve\n}\n")
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        user = User(Dovecot(machine, store, USERS[:1], settings=settings), USERS[0])
        user.write_file(".dovecot.sieve", KEEP_BOSS)
        user.run("filing", "on", "--add-rules")
        assert [user.folders(sender=BOSS), user.folders()] == [["INBOX"], ["Space"]]


def test_a_file_that_the_user_may_not_read_is_not_read_for_them(user):
    secret = user.dovecot.home(user.name) / "only-for-root"
    secret.write_text(KEEP_BOSS)
    secret.chmod(0o640)
    secret.with_name("own.sieve").symlink_to(secret)
    output = user.complaints("--user", user.name, "filing", "on", "--add-rules", status=66)
    assert "Permission denied" in output and "ana@work.example" not in output
    user.store.users("filing", "on", user.name, status=66)
    assert not user.is_filing()
    assert "Permission denied" in user.complaints("users", "import", user.name, status=0)


def test_a_pipe_in_place_of_the_script_is_refused_without_waiting(user):
    os.mkfifo(user.dovecot.home(user.name) / "own.sieve")
    assert "not a regular file" in user.complaints("--user", user.name, "filing", "on", status=66)
