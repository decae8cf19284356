"""How the milter starts, reports to systemd, and stops."""

import fcntl
import os
import signal
import socket
import subprocess
import time

import pytest

from milter_client import commands
from support import MILTER
from support.lists import about, lessons
from support.milter import start
from support.processes import has_ended, wait_for


def attempt(mailbox, *arguments, **options):
    return subprocess.run([MILTER, "--config", mailbox.config, "--store", mailbox.store,
                           "--socket", f"unix:{mailbox.home}/milter.sock", *arguments],
                          capture_output=True, text=True, timeout=60, **options)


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
def test_a_mistake_stops_the_start_and_is_named(mailbox, check, settings, arguments, status,
                                                cause):
    mailbox.config.write_text(settings)
    result = attempt(mailbox, *check, *arguments, cwd=mailbox.home)
    assert result.returncode == status and cause in result.stderr
    assert mailbox.config.exists() and not mailbox.store.exists()


def test_a_live_socket_is_left_alone_and_a_stale_one_replaced(mailbox):
    with start(mailbox) as first:
        second = attempt(mailbox)
        assert second.returncode == 75 and "already listening" in second.stderr
        assert attempt(mailbox, "--check").returncode == 0
        assert first.send(about("rockets"), mailbox.user).added == []
        first.process.kill()
        first.process.wait()
    assert first.socket.exists()
    with start(mailbox) as third:
        assert third.send(about("rockets"), mailbox.user).added == []


def test_a_lock_on_the_sockets_directory_does_not_keep_it_from_starting(mailbox):
    directory = os.open(mailbox.home, os.O_RDONLY)
    try:
        fcntl.flock(directory, fcntl.LOCK_EX)
        with start(mailbox) as milter:
            assert milter.socket.parent == mailbox.home
            assert milter.send(about("rockets"), mailbox.user).added == []
    finally:
        os.close(directory)


@pytest.mark.parametrize("hanging", [0, 1], ids=["the milter", "what starts its workers"])
def test_systemd_hears_from_it_only_while_it_is_well(mailbox, hanging):
    def falls_silent():
        try:
            assert systemd.recv(100) == b"WATCHDOG=1"
        except TimeoutError:
            return True

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(mailbox.home / "notify"))
        systemd.settimeout(60)
        variables = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "100000"}
        with start(mailbox, env=os.environ | variables) as milter:
            assert [systemd.recv(100) for _ in range(3)] == [b"READY=1", *[b"WATCHDOG=1"] * 2]
            process = milter.processes()[hanging]
            os.kill(process, signal.SIGSTOP)
            systemd.settimeout(0.3)
            wait_for(falls_silent, "the reports to stop")
            os.kill(process, signal.SIGCONT)
            systemd.settimeout(60)
            assert systemd.recv(100) == b"WATCHDOG=1"


@pytest.mark.parametrize("killed, status", [(0, -signal.SIGKILL), (1, 74)],
                         ids=["the milter", "what starts its workers"])
def test_its_processes_end_together(mailbox, killed, status):
    mailbox.run("learn", "Space", *map(mailbox.save, lessons("rockets")))
    with start(mailbox) as milter:
        assert milter.send(about("rockets"), mailbox.user).added
        processes = milter.processes()
        os.kill(processes[2], signal.SIGSTOP)
        os.kill(processes[killed], signal.SIGKILL)
        assert milter.process.wait(60) == status
    wait_for(lambda: all(map(has_ended, processes)), "the others to end")


def test_it_outlives_a_hangup_and_stops_promptly_when_told(mailbox):
    with start(mailbox) as milter, milter.connect() as idle, milter.connect() as busy:
        milter.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "SIGHUP" in milter.log.read_text(), "the hangup to be noticed")
        idle.send(about("rockets"), [mailbox.user])

        busy.say(commands(about("rockets"), [mailbox.user]))
        asked = time.monotonic()
        milter.process.terminate()
        wait_for(lambda: "stopped" in milter.log.read_text(), "the milter to stop")
        assert time.monotonic() - asked < 4  # libmilter alone takes up to five seconds
        assert milter.process.wait(60) == 0
    assert not milter.socket.exists()
