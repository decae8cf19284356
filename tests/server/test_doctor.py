"""`doctor` on a working site, into which each test puts one fault."""

import json
import os
import shutil
import signal
from contextlib import contextmanager

import pytest

from servers import Dovecot, Machine, Milter, Postfix, Sendmail, Store
from servers.sendmail import SOCKET
from servers.whyfolder import POSTFIX_SOCKET

BO = "bo@example.org"
SETTINGS = "site/whyfolder.conf"
DOVECOT = "etc/dovecot/dovecot-0.conf"


class Site:
    def __init__(self, machine, user, **settings):
        self.machine = machine
        self.store = Store(machine, dovecot_config=f"/{DOVECOT}", **settings)
        self.dovecot = Dovecot(machine, self.store, [user])
        self.store.enrol(user, {"rockets": "Projects/Apollo"})

    def doctor(self, status):
        output = self.machine.run(self.store.program, "--config", self.store.config, "doctor",
                                  "--json", status=status)
        return [json.loads(line) for line in output.splitlines()]

    def problem(self, check):
        """The one problem that this check finds, and its fix."""
        findings = self.doctor(78)
        problems = [f"{found['finding']} FIX {found['fix']}" for found in findings
                    if (found["state"], found["check"]) == ("problem", check)]
        assert len(problems) == 1, findings
        return problems[0]

    @contextmanager
    def changed(self, name, old="", new="", mode=None):
        """A file with `new` in place of `old`, or at its end, for a while."""
        path = self.machine.root / name
        text, status = path.read_text(), path.stat()
        assert old in text
        path.write_text(text.replace(old, new) if old else f"{text}{new}\n")
        path.chmod(mode or status.st_mode)
        # Postfix waits for a file that has just changed.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        try:
            yield
        finally:
            path.write_text(text)
            path.chmod(status.st_mode)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        site = Site(machine, BO, socket=f"unix:{POSTFIX_SOCKET}")
        Postfix(machine, {BO: site.dovecot})
        site.milter = Milter(machine, site.store)
        yield site


def test_a_sound_site_passes_every_check_and_is_not_changed(site):
    def files():
        return {path: path.read_bytes() for top in ("etc", "site")
                for path in (site.machine.root / top).rglob("*")
                if path.is_file() and path.name != "lock.mdb"}

    before = files()
    findings = site.doctor(0)
    assert {(found["check"], found["state"]) for found in findings} == {
        (check, "ok") for check in ("settings", "stores", "dovecot", "sieve", "postfix", "milter")}
    assert files() == before


@pytest.mark.parametrize("name, old, new, check, said", [
    (SETTINGS, "separator = .", "separator = /", "dovecot", "separator = . in"),
    (SETTINGS, POSTFIX_SOCKET, SOCKET, "postfix", f"socket = unix:{POSTFIX_SOCKET}"),
    (SETTINGS, "account = vmail", "account = nobody", "settings", "belongs to vmail"),
    ("etc/postfix/main.cf", "unix:whyfolder/milter.sock", f"unix:{POSTFIX_SOCKET}", "postfix",
     "chrooted"),
    ("etc/postfix/main.cf", "whyfolder-split:[127.0.0.1]:2527", "", "postfix", "content_filter"),
    ("etc/postfix/master.cf", "=$whyfolder_milter", "=", "postfix", "postfix/setup"),
    ("etc/postfix/master.cf", "=whyfolder-cleanup", "=cleanup", "postfix", "forged"),
    ("etc/postfix/main.cf", "smtp_header_checks = regexp:$config_directory/whyfolder_",
     "smtp_header_checks = regexp:/etc/postfix/", "postfix", "folder and reason"),
    ("etc/postfix/main.cf", "transport_maps", "#", "postfix", "deliver through Dovecot"),
    ("etc/postfix/main.cf", "", "virtual_transport = lmtp:unix:private/lmpt", "postfix",
     "/var/spool/postfix/private/lmpt"),
    ("site/users", "::vmail:vmail:", "::nobody:nobody:", "dovecot", "chown -R nobody:"),
    ("site/users", BO, "robert@example.org", "dovecot", f"cannot look up {BO}"),
])
def test_a_wrong_setting_is_found(site, name, old, new, check, said):
    with site.changed(name, old, new):
        if name == "site/users":
            site.dovecot.doveadm("reload")
        problem = site.problem(check)
    if name == "site/users":
        site.dovecot.doveadm("reload")
    assert said in problem


def test_a_file_of_roots_in_a_store_is_mended_by_the_fix(site):
    os.chown(site.store.path / BO / "data.mdb", 0, 0)
    site.machine.run("sh", "-c", site.problem("stores").split(" FIX ")[1])
    site.doctor(0)


def test_a_socket_that_postfix_may_not_use_is_found(site):
    site.machine.run("chmod", "600", POSTFIX_SOCKET)
    problem = site.problem("postfix")
    site.machine.run("chmod", "660", POSTFIX_SOCKET)
    assert "The user postfix may not use" in problem


def test_a_milter_that_is_frozen_or_dead_is_found(site):
    site.milter.freeze()
    frozen = site.problem("milter")
    site.milter.kill()
    dead = site.problem("milter")
    site.milter.start()
    assert "no answer in 10 seconds" in frozen and "Connection refused" in dead


def test_a_milter_with_other_settings_is_found(site):
    shutil.copytree(site.store.path, site.store.home / "moved")
    site.machine.run("chown", "-R", "vmail:", site.store.home / "moved")
    site.machine.run("mv", site.store.home / "moved" / BO, site.store.home / "moved/al@example.org")
    with site.changed(SETTINGS, str(site.store.path), str(site.store.home / "moved")):
        assert "no verdict for al@example.org" in site.problem("milter")


def test_something_else_on_the_socket_is_found(site):
    with site.changed(SETTINGS, POSTFIX_SOCKET, "/run/sink"):
        sink = site.machine.start(
            "sink", "smtp-sink", "-u", "nobody", "-t", "1", "unix:/run/sink", 1,
            ready=(site.machine.root / "run/sink").exists)
        assert "did not remove a forged header" in site.problem("milter")
        sink.stop(signal.SIGKILL)


def test_a_backend_and_then_sendmail():
    with Machine() as machine:
        site = Site(machine, "bo", local_domains="example.org")
        assert any("--no-milter" in (found["fix"] or "") for found in site.doctor(78))

        Milter(machine, site.store, SOCKET)
        Sendmail(machine, site.dovecot)
        assert "sendmail" in {found["check"] for found in site.doctor(0)}
        for old, new, said in (("Xwhyfolder", "Xother", "whyfolder.m4"), ("H?lzP?", "#", "forged"),
                               (SOCKET, "/run/other.sock", SOCKET)):
            with site.changed("etc/mail/sendmail.cf", old, new):
                assert said in site.problem("sendmail")
        with site.changed(SETTINGS, "local_domains", "#"):
            assert "local_domains" in site.problem("milter")
