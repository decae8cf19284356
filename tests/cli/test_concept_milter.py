"""The milter and the pictures in mail."""

import os
import signal
from contextlib import ExitStack, suppress

import pytest

from milter_client import commands, packet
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
          ExitStack() as stack):
        *slow, quick = [stack.enter_context(milter.connect()) for _ in range(11)]
        for connection in slow:
            connection.say(commands(mail, [bo.user]))
        quick.say(commands(about("rockets"), [ana.user]))
        # All end at one moment, when libmilter would give them all to one of its threads.
        os.kill(milter.process.pid, signal.SIGSTOP)
        for connection in (*slow, quick):
            connection.socket.sendall(packet(b"E"))
        os.kill(milter.process.pid, signal.SIGCONT)

        wait_for(lambda: "outcome=" in milter.log.read_text(), "the first verdict")
        assert f"mailbox=<{ana.user}>, confidence=" in milter.log.read_text().splitlines()[1]
        decoder.unlink()

        def end_decoders():
            for pid in decoders():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return milter.log.read_text().count("outcome=") == 11

        wait_for(end_decoders, "the other messages to pass")
