"""`doctor` on a Dovecot that files spam and trains its filter, with one fault at a time."""

import json
import re
import shutil
import time
from contextlib import contextmanager

import pytest

from servers import Dovecot, Machine, Store
from servers.dovecot import by_version
from support import SOURCE, spam_site

BO = "bo@example.org"
MAIN = "dovecot-0.conf"
OURS = "/etc/dovecot/whyfolder"


class Site:
    def __init__(self, machine):
        self.machine = machine
        self.directory = machine.root / "etc/dovecot"
        scripts = machine.directory(self.directory / "sieve", "vmail")
        for name, script in spam_site.SCRIPTS.items():
            machine.write(scripts / f"{name}.sieve", script)
        machine.write(scripts / "learn", spam_site.trainer("/dev/null"), 0o755)
        machine.write(self.directory / "spam.conf", by_version(*spam_site.settings()))
        for prefix in ("usr", "usr/local"):
            shutil.copytree(SOURCE / "contrib/dovecot",
                            machine.root / prefix / "share/whyfolder/dovecot")
        self.store = Store(machine, dovecot_config=f"/etc/dovecot/{MAIN}")
        self.dovecot = Dovecot(machine, self.store, [BO], setup=["--moves", "--no-milter"],
                               settings="mail_plugins =\n!include spam*.conf")
        self.store.enrol(BO, {"rockets": "Projects/Apollo"})

    def problems(self):
        output = self.machine.run(self.store.program, "--config", self.store.config, "doctor",
                                  "--json", status=None)
        findings = [json.loads(line) for line in output.splitlines()]
        assert {"dovecot", "sieve"} & {found["check"] for found in findings}
        return [f"{found['finding']} FIX {found['fix']}" for found in findings
                if found["state"] == "problem"]

    def mend(self, problem):
        self.machine.run("sh", "-ec", problem.split(" FIX ")[1].removesuffix("; doveadm reload"))

    @contextmanager
    def changed(self, name, old, new):
        """A file with `new` in place of `old`, or at its end, for a while."""
        path = self.directory / name
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new) if old else f"{text}{new}\n")
        try:
            yield
        finally:
            path.write_text(text)


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        yield Site(machine)


def test_a_site_whose_spam_handling_is_whole_has_no_problem(site):
    assert site.problems() == []


def plugin(*lines):
    return by_version("plugin {\n%s\n}", "%s") % "\n".join(lines)


@pytest.mark.parametrize("name, old, new, said", [
    (MAIN, "", "misspelt = yes", "misspelt"),
    ("spam.conf", "", "submission_host = 127.0.0.1:25", "submission_host is set"),
    (MAIN, "", "namespace inbox {\n inbox = yes\n separator = ^\n}", "separator = ^ in"),
    (MAIN, "", by_version("mail_location = maildir:~/Maildir:LAYOUT=fs",
                          "mailbox_list_layout = fs"), "separator = / in"),
    (MAIN, "", by_version("mail_location = mdbox:~/m", "mail_driver = mdbox"), "separator = / in"),
    (MAIN, "", plugin(f"sieve_pipe_bin_dir = {OURS}"),
     f"spam.conf sets sieve_pipe_bin_dir = {spam_site.DIRECTORY}, but ours has replaced it"),
    ("spam.conf", f"bin_dir = {spam_site.DIRECTORY}", f"bin_dir = {OURS}", "spam.sieve runs learn"),
    (MAIN, "", by_version(plugin(f"sieve_after2 = {spam_site.DIRECTORY}/junk.sieve"),
                          f"sieve_script late {{\n type = after\n"
                          f" path = {spam_site.DIRECTORY}/junk.sieve\n}}"),
     "junk.sieve after our script"),
    *by_version([
        (MAIN, "", plugin(f"sieve_before = {OURS}/whyfolder-decide.sieve"),
         f"sieve_before = {spam_site.DIRECTORY}/junk.sieve, but ours has replaced it"),
        (MAIN, "", plugin("imapsieve_mailbox1_name = *",
                          f"imapsieve_mailbox1_after = file:{OURS}/whyfolder-moves.sieve"),
         "imapsieve_mailbox1_name = Junk, but ours has replaced it"),
    ], []),
])
def test_a_wrong_setting_or_displaced_spam_handling_is_found(site, name, old, new, said):
    with site.changed(name, old, new):
        assert said in "\n".join(site.problems())


@pytest.mark.parametrize("name, old, new, said", [
    ("whyfolder/last.conf", "vnd.dovecot.execute", "index", "lacks vnd.dovecot.execute"),
    ("whyfolder/first.conf", "sieve_execute_bin_dir", "#", "sieve_execute_bin_dir is not set"),
    ("whyfolder/whyfolder-stamp", "", "# older", "whyfolder-stamp is not that of this release"),
    ("whyfolder/whyfolder-send", "", "# older", "whyfolder-send is not that of this release"),
    (MAIN, "", "protocol lmtp {\n sendmail_path = /bin/true\n}", "not begin with whyfolder-send"),
    (MAIN, "", "sendmail_path = /bin/true", "sets sendmail_path below"),
    ("spam.conf", "", plugin("sieve_extensions = fileinto editheader"), "extensions lacks comp"),
    ("spam.conf", *by_version(("+editheader", "+editheader -mailbox"),
                              ("editheader = yes", "editheader = yes\n mailbox = no")),
     "sieve_extensions lacks mailbox"),
    (MAIN, f"!include_try {OURS}/", "#", "does not run whyfolder-decide.sieve"),
    *by_version([
        ("spam.conf", "", plugin("sieve_after = /etc/late.sieve"), "not run whyfolder-file.sieve"),
        ("spam.conf", "+vnd.dovecot.pipe", "+vnd.dovecot.pipe +spamtest", "has spamtest"),
    ], []),
])
def test_the_fix_mends_a_set_up_that_no_longer_fits(site, name, old, new, said):
    with site.changed(name, old, new):
        problems = site.problems()
        assert said in problems[0]
        site.mend(problems[0])
        assert site.problems() == []
    site.dovecot.setup()


@pytest.mark.parametrize("name, mode", [("whyfolder-stamp", 0o644), ("whyfolder-spool", 0o700),
                                        ("whyfolder-file.sieve", 0o600),
                                        ("whyfolder-decide.svbin", None)])
def test_the_fix_mends_a_file_that_dovecot_cannot_use(site, name, mode):
    path = site.directory / "whyfolder" / name
    path.chmod(mode) if mode else path.unlink()
    (problem,) = site.problems()
    assert re.search(f"{path.stem}.* FIX ", problem)
    site.mend(problem)
    assert site.problems() == []


def test_trusting_headers_with_no_milter_in_front_is_mended_by_the_fix(site):
    site.dovecot.setup("--milter")
    (problem,) = [problem for problem in site.problems() if "forged headers" in problem]
    site.mend(problem)
    assert site.problems() == []


@contextmanager
def userdb_returning(site, field):
    try:
        with site.changed(site.store.home / "users", "::\n", f"::userdb_{field}\n"):
            time.sleep(1.1)  # Dovecot looks at the file once a second
            yield
    finally:
        time.sleep(1.1)


@pytest.mark.parametrize("name", ["sendmail_path", "submission_host", "sieve_execute_bin_dir"])
def test_a_user_database_that_overrides_our_settings_is_found(site, name):
    with userdb_returning(site, f"{name}=other"):
        (problem,) = site.problems()
        assert f"sets {name} for {BO}" in problem


def test_there_is_room_for_a_script_from_the_user_database(site):
    """Dovecot 2.3 numbers its scripts, and so needs the fix. 2.4 names them, and needs none."""
    name = by_version("sieve_after", "sieve_script/junk/sieve_script_path")
    with userdb_returning(site, f"{name}={spam_site.DIRECTORY}/junk.sieve"):
        found = [f"sets {name} for {BO}" in problem for problem in site.problems()]
        assert found == by_version([True], [])
        site.machine.directory(site.directory / "empty")
        fix = by_version(plugin("sieve_after = /etc/dovecot/empty"), "")
        with site.changed("spam.conf", "", fix):
            site.dovecot.setup()
            assert site.problems() == []
    site.dovecot.setup()
