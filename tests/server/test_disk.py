"""A disk that is full or read-only: a clear message, no loss, and all well once it is mended."""

import errno
import shlex
import subprocess
from pathlib import Path

import pytest

from support.faults import PAGE, data_file, state
from support.mail import message
from support.owner import about, fill, probes, trained


class Disk:
    """A small tmpfs in a mount namespace of its own, which ends with the shell that holds it."""

    def __init__(self, directory, shell):
        self._shell = shell
        self._directory = shlex.quote(str(directory))
        self.mount("-t tmpfs -o size=2m tmpfs")
        self.path = Path(f"/proc/{shell.pid}/root{directory}")

    def mount(self, options):
        print(f"mount {options} {self._directory}; echo $?", file=self._shell.stdin, flush=True)
        assert self._shell.stdout.readline() == "0\n"

    def fill(self, but_pages=0):
        with (self.path / "filler").open("ab", buffering=0) as filler:
            with pytest.raises(OSError) as full:
                while True:
                    filler.write(bytes(PAGE))
            assert full.value.errno == errno.ENOSPC
            filler.truncate(filler.tell() - but_pages * PAGE)

    def empty(self):
        (self.path / "filler").unlink()


@pytest.fixture
def disk(mailbox):
    (mailbox.home / "disk").mkdir()
    with subprocess.Popen(["unshare", "--mount", "sh"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as shell:
        disk = Disk(mailbox.home / "disk", shell)
        mailbox.store = disk.path / "store"
        yield disk


def changes(mailbox):
    """Each needs new pages."""
    dump = mailbox.home / "dump"
    dump.write_text(mailbox.run("dump").stdout.replace('"text":"', '"text":"' + "more " * 900))
    fill(mailbox, 10)
    letter = mailbox.save(message(body=" ".join(f"word{number}" for number in range(2000))))
    return [["import", mailbox.maildir], ["learn", "Bills", letter], ["restore", dump],
            ["compact"]]


def says_full(result):
    return "No space left" in result.stderr or "is the disk full?" in result.stderr


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_loses_nothing(mailbox, disk, room):
    trained(mailbox, 4)
    files = probes(mailbox)
    before = state(mailbox, files)
    commands = changes(mailbox)
    disk.fill(room)
    for command in commands:
        assert says_full(mailbox.run(*command, status=74)), command
    assert state(mailbox, files) == before
    assert not data_file(mailbox).with_suffix(".mdb.new").exists()
    disk.empty()
    for command in commands:
        mailbox.run(*command)


def test_a_full_disk_enrols_nobody_by_halves(mailbox, disk):
    disk.fill(1)
    assert says_full(mailbox.run("learn", "Bills", stdin=message(), status=74))
    assert not data_file(mailbox).parent.exists()


def test_no_room_for_a_lock_file_is_not_taken_for_damage(mailbox, disk):
    trained(mailbox, 3)
    data_file(mailbox).with_name("lock.mdb").unlink()
    disk.fill()
    mail = about("Bills")
    assert says_full(mailbox.run("classify", stdin=mail, status=74))
    assert mailbox.run("filter", stdin=mail, text=False).stdout == mail
    disk.empty()
    assert mailbox.classify(mail)["guess"] == "Bills"


def test_a_read_only_disk_still_gives_verdicts_and_a_dump(mailbox, disk):
    trained(mailbox, 4)
    files = probes(mailbox)
    before = state(mailbox, files)
    commands = changes(mailbox)
    disk.mount("-o remount,ro")
    for command in commands:
        result = mailbox.run(*command, status=None)
        assert result.returncode in (74, 77) and "Read-only file system" in result.stderr
    assert state(mailbox, files) == before
