"""How the milter starts, gives up its privileges, and stops."""

import grp
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from milter_client import commands
from servers import BareMilter, about, lessons, wait_for
from support import MILTER
from support.account import Account

NOBODY = pwd.getpwnam("nobody")


@pytest.fixture
def site():
    """Unlike pytest's directories, this one is open to other accounts."""
    with tempfile.TemporaryDirectory(prefix="whyfolder-") as directory:
        os.chmod(directory, 0o755)
        yield Account(Path(directory))


def start(site, **options):
    return BareMilter(site.home, "--config", site.config, "--store", site.store, **options)


def attempt(site, *arguments, program=MILTER, **options):
    return subprocess.run([program, "--config", site.config, "--store", site.store, "--socket",
                           f"unix:{site.home}/milter.sock", *arguments], capture_output=True,
                          text=True, timeout=60, **options)


@pytest.mark.parametrize("check", [[], ["--check"]])
@pytest.mark.parametrize("settings, arguments, status, cause", [
    ("sockett = x", [], 78, 'no setting "sockett"; did you mean socket?'),
    ("account = no-such-user", [], 67, 'no user "no-such-user"'),
    ("socket_group = no-such-group", [], 78, 'no group "no-such-group"'),
    ("metrics_file = missing/x.prom", [], 66, "metrics_file"),
    ("", ["--socket", "inet:8890@localhost"], 78, "unix:PATH"),
    ("", ["--socket", "unix:missing/milter.sock"], 66, "cannot make a socket in missing"),
    ("", ["--socket", "unix:whyfolder.conf"], 78, "is not a socket"),
    ("", ["start"], 64, 'unexpected "start"'),
])
def test_a_mistake_stops_the_start_and_is_named(site, check, settings, arguments, status, cause):
    site.config.write_text(settings)
    result = attempt(site, *check, *arguments, cwd=site.home)
    assert result.returncode == status and cause in result.stderr
    assert site.config.exists() and not site.store.exists()


def test_an_unwritable_socket_directory_stops_the_start(site):
    program = shutil.copy(MILTER, site.home)
    os.chmod(program, 0o755)
    site.config.chmod(0o644)
    result = attempt(site, program=program, user="nobody", cwd=site.home)
    assert result.returncode == 77
    assert f"cannot make a socket in {site.home}: Permission denied" in result.stderr


def test_a_live_socket_is_left_alone_and_a_stale_one_replaced(site):
    with start(site) as first:
        second = attempt(site)
        assert second.returncode == 75 and "already listening" in second.stderr
        assert attempt(site, "--check").returncode == 0
        assert first.send(about("rockets"), site.user).added == []
        first.process.kill()
        first.process.wait()
    assert first.socket.exists()
    with start(site) as third:
        assert third.send(about("rockets"), site.user).added == []


def test_root_leaves_all_to_the_service_account(site):
    site.config.write_text("account = nobody\nsocket_group = mail\nsocket_mode = 0620\n")
    private = [site.save(mail) for mail in lessons("rockets")]
    for path in private:
        path.chmod(0o600)
    site.run("learn", "Space", *private)
    assert {path.stat().st_uid for path in (site.store, *site.store.rglob("*"))} == {NOBODY.pw_uid}

    with start(site) as milter:
        assert milter.send(about("rockets"), site.user).header("X-Whyfolder-Folder") == "Space"
        assert set(milter.status("Uid").split()) == {str(NOBODY.pw_uid)}
        assert set(milter.status("Gid").split() + milter.status("Groups").split()) == {
            str(NOBODY.pw_gid)}
        assert int(milter.status("CapPrm"), 16) == 0
        made = milter.socket.stat()
    assert (made.st_uid, made.st_gid, made.st_mode & 0o777) == (
        NOBODY.pw_uid, grp.getgrnam("mail").gr_gid, 0o620)


def test_with_no_account_root_keeps_no_capability(site):
    with start(site) as milter:
        assert int(milter.status("CapPrm"), 16) == 0


def test_systemd_is_told_when_it_is_ready(site):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(site.home / "notify"))
        systemd.settimeout(60)
        with start(site, env=os.environ | {"NOTIFY_SOCKET": systemd.getsockname()}):
            assert systemd.recv(100) == b"READY=1"


def test_it_outlives_a_hangup_and_stops_promptly_when_told(site):
    with start(site) as milter, milter.connect() as idle, milter.connect() as busy:
        milter.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "SIGHUP" in milter.log.read_text(), "the hangup to be noticed")
        idle.send(about("rockets"), [site.user])

        busy.say(commands(about("rockets"), [site.user]))
        asked = time.monotonic()
        milter.process.terminate()
        wait_for(lambda: "stopped" in milter.log.read_text(), "the milter to stop")
        assert time.monotonic() - asked < 4  # libmilter alone takes up to five seconds
        assert milter.process.wait(60) == 0
    assert not milter.socket.exists()
