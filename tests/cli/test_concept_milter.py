"""The milter and the pictures in mail."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.account import Account
from support.lists import about, lessons
from support.milter import start
from support.pictures import carrying, examples, landscape, receipt, save
from support.processes import children, wait_for

CONCEPT = "X-Whyfolder-Concept"


@pytest.fixture
def bo(mailbox):
    mailbox.run("concept", "teach", "receipt", *examples(
        *(save(mailbox.home / "pictures", draw, range(3)) for draw in (receipt, landscape))))
    return mailbox


def test_pictures_are_looked_at(bo):
    with start(bo) as milter:
        assert milter.send(carrying(receipt(8)), bo.user).header(CONCEPT) == "receipt"
        assert milter.send(carrying(landscape(8)), bo.user).header(CONCEPT) is None


def test_slow_pictures_for_one_user_do_not_delay_another(bo):
    ana = Account(bo.home, "ana@example.org")
    ana.run("learn", "Space", *map(ana.save, lessons("rockets")))
    decoder = bo.home / "whyfolder-decoder"
    decoder.write_text("#!/bin/sh\nexec sleep 60\n")
    decoder.chmod(0o755)
    mail = carrying(receipt(8))

    def decoders():
        return [pid for worker in milter.workers() for pid in children(worker)]

    with (start(bo, env=os.environ | {"WHYFOLDER_HELPERS": str(bo.home)}) as milter,
          ThreadPoolExecutor(12) as threads):
        slow = [threads.submit(milter.send, mail, bo.user) for _ in range(12)]
        wait_for(lambda: len(decoders()) >= 4, "the pictures to be under way")
        held = decoders()
        assert milter.send(about("rockets"), ana.user).header("X-Whyfolder-Status")
        assert set(held) <= set(decoders()), "it was answered only when a picture had been given up"
        decoder.unlink()
        for pid in decoders():
            os.kill(pid, signal.SIGKILL)
        assert all(sent.result().header(CONCEPT) is None for sent in slow)
