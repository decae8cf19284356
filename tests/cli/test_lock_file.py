"""Trouble with LMDB's lock file passes by itself, even while the milter keeps the file open."""

import ctypes
import mmap
import os

import pytest

from support.faults import data_file
from support.lists import about, lessons
from support.milter import start
from support.processes import expecting_crashes

READERS_MUTEX = 8  # its place in the lock file


def destroy_mutex(path):
    """As LMDB 0.9.27 to 0.9.31 do on closing, though another process may just be opening."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
        mutex = ctypes.c_char.from_buffer(memory, READERS_MUTEX)
        assert ctypes.CDLL(None).pthread_mutex_destroy(ctypes.byref(mutex)) == 0
        del mutex


def cut_short(path):
    os.truncate(path, 0)


@pytest.mark.parametrize("harm", [destroy_mutex, cut_short])
def test_a_broken_lock_file_is_replaced(mailbox, harm):
    mailbox.run("learn", "Space", *map(mailbox.save, lessons("rockets")))
    lock = data_file(mailbox).with_name("lock.mdb")
    with start(mailbox, env=expecting_crashes()) as milter:
        assert milter.send(about("rockets"), mailbox.user).added
        broken = lock.stat().st_ino
        harm(lock)
        mailbox.run("rule", "add", "Moon", "launch")
        assert lock.stat().st_ino != broken
        assert milter.send(about("rockets"), mailbox.user).header("X-Whyfolder-Folder") == "Moon"
