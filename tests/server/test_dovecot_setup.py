"""contrib/dovecot/setup on sites that already file spam and train their filter by imapsieve."""

import os

import pytest

from servers import Dovecot, Machine, Store, about, wait_for
from servers.dovecot import by_version, imap_name, message_id
from support import SOURCE, spam_site
from support.spam_site import DIRECTORY, SCRIPTS

BO = "bo@example.org"


class Site:
    """It has not run our set-up yet."""

    def __init__(self, machine, settings):
        self.machine = machine
        self.config = machine.root / "etc/dovecot/dovecot-0.conf"
        self.lessons = machine.write("lessons", "", 0o666)
        directory = machine.directory(machine.root / DIRECTORY[1:], "vmail")
        for name, script in SCRIPTS.items():
            machine.write(directory / f"{name}.sieve", script)
        machine.write(directory / "learn", spam_site.trainer(self.lessons), 0o755)
        self.store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        self.dovecot = Dovecot(machine, self.store, [BO], settings=settings, setup=None)
        self.dovecot.create(BO, "Junk", "Space")
        self.store.enrol(BO, {"rockets": "Space"})

    def setup(self, *options):
        self.dovecot.setup(*options)
        self.dovecot.restart()

    def files(self):
        return {path: path.read_bytes() for path in self.config.parent.rglob("*")
                if path.is_file() and path.suffix != ".svbin"
                and not path.is_symlink()} | {
                    path: "link" for path in self.config.parent.rglob("*") if path.is_symlink()}

    def deliver(self, mail):
        self.dovecot.lmtp(BO, mail)
        (copy,) = self.dovecot.copies(BO, mail)
        return copy.folder

    def move(self, mail, source, target):
        with self.dovecot.imap(BO) as session:
            session.select(imap_name(source))
            (uid,) = session.uid("SEARCH", "HEADER", "Message-ID", f'"{message_id(mail)}"')[1]
            assert session.uid("MOVE", uid, imap_name(target))[0] == "OK"

    def check_spam_handling(self):
        """Spam goes to Junk although it is like the mail in Space, and both moves train."""
        spam = about("rockets", x_rspamd_action="add header")
        assert self.deliver(spam) == "Junk"
        self.lessons.write_text("")
        self.move(spam, "Junk", "INBOX")
        self.move(spam, "INBOX", "Junk")
        assert self.lessons.read_text().splitlines() == [
            f"{kind} {message_id(spam)}" for kind in ("ham", "spam")]

    def check_whyfolder(self):
        assert self.deliver(about("rockets")) == "Space"
        mail = about("sketches")
        self.dovecot.create(BO, "Art")
        self.move(mail, self.deliver(mail), "Art")
        wait_for(lambda: b"Art" in self.store.run(BO, "folders"), "the move to be learned")


@pytest.fixture
def machine():
    with Machine() as machine:
        yield machine


@pytest.mark.parametrize("junk", ["before", "after"])
def test_spam_is_filed_and_trains_before_setup_after_it_and_after_undoing_it(machine, junk):
    site = Site(machine, by_version(*spam_site.settings(junk)))
    site.check_spam_handling()
    original = site.files()

    site.setup("--moves")
    site.check_whyfolder()
    site.check_spam_handling()
    site.dovecot.set_script(BO, 'require "editheader"; addheader "X-Own" "yes";')
    mail = about("rockets")
    site.deliver(mail)
    assert site.dovecot.copies(BO, mail)[0].headers("X-Own") == ["yes"]
    assert "Error" not in site.dovecot.daemon.log.read_text()

    once = site.files()
    site.dovecot.setup()
    assert site.files() == once

    site.setup("--undo")
    assert site.files() == original
    site.check_spam_handling()
    assert site.deliver(about("rockets")) == "INBOX"


def test_a_spam_filter_that_comes_later_works_at_once_and_setup_makes_room_for_us(machine):
    site = Site(machine, "")
    site.setup("--moves")
    *settings, last = site.config.read_text().splitlines(keepends=True)
    site.config.write_text("".join(settings) + by_version(*spam_site.settings()) + last)
    site.dovecot.restart()
    site.check_spam_handling()

    site.setup()
    site.check_spam_handling()
    site.check_whyfolder()


def test_undoing_leaves_a_file_that_the_site_put_among_ours(machine):
    site = Site(machine, "")
    site.dovecot.setup()
    theirs = machine.write("etc/dovecot/whyfolder/learn-spam", "")
    site.dovecot.setup("--undo")
    assert list(theirs.parent.iterdir()) == [theirs]


def test_a_script_that_the_site_gives_only_to_lmtp_stays(machine):
    site = Site(machine, by_version(
        f"protocol lmtp {{\n plugin {{\n sieve_before = {DIRECTORY}/junk.sieve\n}}\n}}",
        f"protocol lmtp {{\n sieve_script junk {{\n type = before\n"
        f"path = {DIRECTORY}/junk.sieve\n}}\n}}"))
    site.setup()
    assert site.deliver(about("rockets", x_rspamd_action="add header")) == "Junk"
    assert site.deliver(about("rockets")) == "Space"


def test_a_limit_on_memory_is_raised_but_never_lowered(machine):
    site = Site(machine, "service imap {\n vsz_limit = 2048T\n}\n")
    site.config.write_text(site.config.read_text().replace("vsz_limit = 1024T", ""))
    site.setup("--moves")
    for name in ("stamp", "spool"):
        machine.write(f"etc/dovecot/whyfolder/whyfolder-{name}",
                      f"#!/bin/sh\ncat >/dev/null; ulimit -v >>{site.lessons}\n", 0o755)
    mail = about("rockets")
    site.move(mail, site.deliver(mail), "Space")
    kilobytes = [int(line) for line in site.lessons.read_text().split()]
    assert kilobytes == [4 << 20, 2048 << 30]


def plugin(line):
    return by_version("plugin {\n %s\n}\n", "%s\n") % line


@pytest.mark.parametrize("settings, said", [
    (plugin(by_version("sieve_after = /etc/dovecot/whyfolder/whyfolder-file.sieve",
                       "sieve_execute_bin_dir = /etc/dovecot/whyfolder")), "name whyfolder"),
    ("submission_host = 127.0.0.1:25", "submission_host is set"),
    ("protocol lda {\n submission_host = 127.0.0.1:25\n}", "submission_host is set"),
    ("protocol !imap {\n sendmail_path = /bin/true\n}", "in front of sendmail_path"),
    *by_version([
        (plugin("sieve_after = /a.sieve\n sieve_after3 = /b.sieve"), "sieve_after3 is set"),
        ("protocol lmtp {\n%s}" % plugin("sieve_before2 = /b.sieve"), "sieve_before2 is set"),
        (plugin("imapsieve_mailbox2_name = Junk"), "imapsieve_mailbox2_name is set"),
    ], []),
])
def test_a_site_that_setup_cannot_serve_is_told_why_and_left_as_it_is(machine, settings, said):
    site = Site(machine, settings)
    original = site.files()
    assert said in machine.run("sh", "-c", '"$@" 2>&1', "sh", SOURCE / "contrib/dovecot/setup",
                               "--config", site.dovecot.config, "--moves", status=1).decode()
    assert site.files() == original


@pytest.mark.parametrize("settings", [
    plugin("sieve_extensions = reject body\n sieve_plugins = sieve_extprograms\n"
           " sieve_global_extensions = vnd.dovecot.pipe"),
    by_version(plugin("sieve_extensions = -variables -imap4flags"),
               "sieve_extensions {\n variables = no\n imap4flags = no\n}\n"),
], ids=["listed", "taken away"])
def test_our_scripts_get_the_extensions_that_the_site_withholds_from_users(machine, settings):
    site = Site(machine, settings)
    site.setup("--moves")
    site.check_whyfolder()
    assert "Error" not in site.dovecot.daemon.log.read_text()
    for extension, runs in (("body", True), ("variables", False)):
        script = site.dovecot.home(BO) / "own.sieve"
        script.write_text(f'require "{extension}"; discard;')
        script.with_suffix(".svbin").unlink(missing_ok=True)
        mail = about("rockets")
        site.dovecot.lmtp(BO, mail)
        assert (site.dovecot.copies(BO, mail) == []) == runs


def test_a_sendmail_path_that_the_site_sets_later_is_used_at_once(machine):
    site = Site(machine, "")
    site.dovecot.setup()
    sendmail = machine.write("bin/later", f"#!/bin/sh\ncat >{site.lessons}\n", 0o755)
    *settings, last = site.config.read_text().splitlines(keepends=True)
    site.config.write_text("".join(settings) + f"sendmail_path = {sendmail}\n" + last)
    site.dovecot.restart()
    site.dovecot.set_script(BO, 'redirect "al@example.com";')
    mail = about("rockets")
    site.dovecot.lmtp(BO, mail)
    assert message_id(mail) in site.lessons.read_text()
    assert "X-Whyfolder" not in site.lessons.read_text()


def test_without_a_milter_no_header_is_trusted_and_setup_remembers_that(machine):
    site = Site(machine, "")
    site.setup("--no-milter")
    site.setup()
    forged = b"X-Whyfolder-Status: file; mailbox=%s; confidence=1\nX-Whyfolder-Folder: Junk\n"
    assert site.deliver(forged % BO.encode() + about("rockets")) == "Space"
    assert site.deliver(forged % BO.encode() + about("rockets").replace(
        b"\n\n", b"\nno header\n\n", 1)) == "INBOX"


def test_a_store_beyond_dovecots_default_memory_limit_is_used_by_lmtp_and_lda(machine):
    site = Site(machine, "")
    site.setup("--no-milter")
    (data,) = site.store.path.glob("*/data.mdb")
    os.truncate(data, 300 << 20)
    assert site.deliver(about("rockets")) == "Space"
    mail = about("rockets")
    site.dovecot.lda(BO, mail)
    assert [copy.folder for copy in site.dovecot.copies(BO, mail)] == ["Space"]
