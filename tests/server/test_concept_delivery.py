"""Pictures sort mail, from SMTP to IMAP, and a failing decoder loses none."""

import ctypes
import os
import select
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from servers import Dovecot, Machine, Milter, Postfix, Store, wait_for
from support import BUILD
from support.pictures import carrying, disc, examples, landscape, receipt, save

ANA, BO = "ana@example.org", "bo@example.org"
PIDFD_GETFD = 438


def install_helpers(machine):
    """Copies of this test's own, since the build tree is closed to vmail."""
    helpers = machine.directory(machine.root / "bin/tools")
    for name in ("concept", "decoder", "trainer"):
        os.chmod(shutil.copy(BUILD / f"tools/whyfolder-{name}", helpers), 0o755)
    return helpers


@pytest.fixture(scope="module")
def site():
    with Machine() as machine, pytest.MonkeyPatch.context() as patch:
        store = Store(machine)
        helpers = install_helpers(machine)
        patch.setenv("WHYFOLDER_HELPERS", str(helpers))
        dovecot = Dovecot(machine, store, [ANA, BO])
        dovecot.create(ANA, "Receipts")
        pictures = machine.root / "pictures"
        store.run(ANA, "concept", "teach", "receipt",
                  *examples(save(pictures, receipt, range(3)), save(pictures, landscape, range(3))))
        store.run(ANA, "rule", "add", "Receipts", "image:receipt")
        store.run(ANA, "filing", "on")
        postfix = Postfix(machine, {ANA: dovecot, BO: dovecot}, split=False,
                          main="smtpd_milters = unix:whyfolder/milter.sock\n")
        Milter(machine, store)
        yield SimpleNamespace(dovecot=dovecot, postfix=postfix, helpers=helpers)


def deliver(site, mail, *others):
    site.postfix.send(mail, [ANA, *others])
    (copy,) = site.dovecot.copies(ANA, mail)
    return copy


def decoders(site):
    """The processes that run this test's own copy of the decoder."""
    found = []
    for link in Path("/proc").glob("[0-9]*/exe"):
        with suppress(OSError):
            if link.samefile(site.helpers / "whyfolder-decoder"):
                found.append(int(link.parent.name))
    return found


def has_a_request_waiting(pid):
    process = os.pidfd_open(pid)
    standard_input = ctypes.CDLL(None).syscall(PIDFD_GETFD, process, 0, 0)
    waiting, _, _ = select.select([standard_input], [], [], 0)
    os.close(standard_input)
    os.close(process)
    return waiting


@pytest.mark.parametrize("others", [[], [BO]], ids=["by the milter", "at delivery"])
def test_an_unseen_picture_of_the_kind_files_the_message_and_another_does_not(site, others):
    copy = deliver(site, carrying(receipt(50)), *others)
    assert (copy.folder, copy.headers("X-Whyfolder-Concept")) == ("Receipts", ["receipt"])
    assert "scan.png looks like a receipt" in copy.headers("X-Whyfolder-Reason")[0]
    for picture in (landscape(50), disc(50)):
        copy = deliver(site, carrying(picture), *others)
        assert (copy.folder, copy.headers("X-Whyfolder-Concept")) == ("INBOX", [])


def test_killing_the_decoder_mid_message_loses_nothing_and_another_starts(site):
    assert deliver(site, carrying(receipt(51))).folder == "Receipts"
    (decoder,) = decoders(site)
    assert "Seccomp:\t2" in Path(f"/proc/{decoder}/status").read_text()

    mail = carrying(receipt(52))
    os.kill(decoder, signal.SIGSTOP)
    with ThreadPoolExecutor(1) as thread:
        delivery = thread.submit(deliver, site, mail)
        wait_for(lambda: has_a_request_waiting(decoder), "the picture to reach the decoder")
        os.kill(decoder, signal.SIGKILL)
    copy = delivery.result()
    assert copy.folder == "INBOX" and copy.headers("X-Whyfolder-Status")[0].startswith("inbox;")
    assert copy.raw.replace(b"\r\n", b"\n").endswith(mail.partition(b"\n\n")[2])

    assert deliver(site, carrying(receipt(53))).folder == "Receipts"
    (successor,) = decoders(site)
    assert successor != decoder
