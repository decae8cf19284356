"""A store that containers share, in which two processes may have the same id."""

import subprocess

from support.faults import data_file
from support.lists import about, lessons
from support.processes import wait_for

CONTAINER = ["unshare", "--pid", "--fork", "--mount-proc"]


def test_the_second_process_with_an_id_is_refused_and_harms_nothing(mailbox):
    def in_container(*command):
        return subprocess.run([*CONTAINER, *command], capture_output=True, text=True, timeout=60)

    def is_locked():
        inode = data_file(mailbox).with_name("lock.mdb").stat().st_ino
        with open("/proc/locks") as locks:
            return f":{inode} 1 1\n" in locks.read()

    mailbox.run("learn", "Space", *map(mailbox.save, lessons("rockets")))
    change = mailbox.command("rule", "add", "Moon", "launch")
    with subprocess.Popen([*CONTAINER, *mailbox.command("classify")], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as first:
        wait_for(is_locked, "process 1 of the first container to open the store")
        second = in_container(*change)
        assert second.returncode == 75 and "open in another container" in second.stderr
        assert in_container("sh", "-c", '"$@" && true', "sh", *change).returncode == 0
        assert first.communicate(about("rockets"))[0].startswith(b"Moon")
    assert in_container(*mailbox.command("status")).returncode == 0
