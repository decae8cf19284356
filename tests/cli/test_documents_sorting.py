"""Mail is sorted by its documents, and the reason says where a word was or what was not read."""

import json
import os

import pytest

from support import READS_DOCUMENTS
from support.account import Account
from support.documents import (attached_pdf, calendar, covering, encrypted, mail, part, pdf, pdf_of,
                               tnef, tnef_file, typeset, winmail)
from support.milter import start
from support.pictures import carrying, receipt

pytestmark = pytest.mark.skipif(not READS_DOCUMENTS, reason="built without a document library")

BILL = covering(attached_pdf("Invoice 17"))
FOUND = 'Your rule 1 sends it to Bills: it mentions "Invoice" in the attachment "scan.pdf".'


@pytest.fixture
def bo(mailbox):
    mailbox.folder("Bills")
    mailbox.run("import", mailbox.maildir)
    mailbox.run("rule", "add", "Bills", "invoice")
    return mailbox


@pytest.fixture
def decoder(tmp_path, monkeypatch):
    """Puts a shell script in the decoder's place, which notes each start in the file `started`."""
    def install(script):
        path = tmp_path / "whyfolder-decoder"
        path.write_text(f"#!/bin/sh\necho >>{tmp_path}/started\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("WHYFOLDER_HELPERS", str(tmp_path))
        return tmp_path / "started"
    return install


def kept_reason(account, message):
    """The reason for the stored digest, which is what the page goes by. It is asked for without a
    decoder, so that only the store can supply a document's text."""
    with pytest.MonkeyPatch.context() as without:
        without.setenv("WHYFOLDER_HELPERS", os.devnull)
        (digest,) = account.records("inspect", stdin=message)
        return account.records("explain", digest["id"])[0]["reason"]


def test_the_milter_a_command_and_the_store_agree(bo):
    with start(bo) as milter:
        assert milter.send(BILL, bo.user).header("X-Whyfolder-Reason") == FOUND
    assert bo.classify(BILL)["reason"] == FOUND
    bo.deliver("INBOX", BILL)
    bo.run("import", bo.maildir)
    assert kept_reason(bo, BILL) == FOUND

    copy = Account(bo.home / "copy")
    copy.run("restore", stdin=bo.run("dump").stdout)
    assert kept_reason(copy, BILL) == FOUND


def test_the_reason_gives_each_word_its_own_place(bo):
    bo.run("rule", "add", "Choir", "tonight", "rehearsal")
    invitation = part("text/calendar", calendar("SUMMARY:Rehearsal").encode())
    assert bo.classify(covering(invitation, note="Come tonight"))["reason"].endswith(
        'it mentions "tonight" and mentions "Rehearsal" in the invitation.')


def test_bare_notes_are_sorted_by_what_was_learned_of_their_pdfs(mailbox):
    kinds = {"Bills": "invoice amount payable", "Health": "patient diagnosis clinic"}
    for number in range(30):
        for folder, words in kinds.items():
            mailbox.deliver(folder, covering(attached_pdf(f"{words} {number}")))
    mailbox.run("import", mailbox.maildir)
    for folder, words in kinds.items():
        verdict = mailbox.classify(covering(attached_pdf(words)))
        assert verdict["guess"] == folder
        assert '" in the attachment "scan.pdf"' in verdict["reason"]


def test_the_reason_names_what_could_not_be_read(bo):
    locked = part("application/pdf", encrypted(bo.home, pdf("Pay"), "secret"), "pay.pdf")
    verdict = bo.classify(covering(locked, part("application/pdf", b"x"), note="The invoice"))
    assert verdict["folder"] == "Bills"
    assert verdict["reason"].endswith(' The attachment "pay.pdf" could not be read, because it is '
                                      "encrypted. Nor could 1 other document.")


def test_a_decoder_that_hangs_costs_only_the_document(bo, decoder):
    decoder("exec sleep 60")
    with start(bo) as milter:
        answer = milter.send(covering(attached_pdf("Pay"), note="The invoice"), bo.user)
    assert answer.header("X-Whyfolder-Folder") == "Bills"
    assert answer.header("X-Whyfolder-Reason").endswith("the decoder failed or ran out of time.")


def test_a_word_is_not_taken_to_be_absent_from_a_document_that_the_decoder_failed_on(bo, decoder):
    bo.run("rule", "add", "Paid", "attachment:pdf", "not:reminder")
    reminder = covering(attached_pdf("Reminder"))
    assert bo.classify(reminder)["folder"] is None
    assert bo.classify(covering(attached_pdf("Thanks")))["folder"] == "Paid"
    started = decoder("exit 1")
    verdict = bo.classify(reminder)
    assert verdict["folder"] is None and "Your rule 2 was not followed" in verdict["reason"]
    # A site without a decoder never reads documents, and its rules go by the message's own text.
    started.with_name("whyfolder-decoder").unlink()
    assert bo.classify(reminder)["folder"] == "Paid"


def test_other_mail_starts_no_decoder(bo, decoder):
    started = decoder("exit 1")
    bo.classify(covering(part("application/zip", b"PK\3\4 %PDF-1.4", "a.zip")))
    bo.classify(carrying(receipt(1)))
    assert not started.exists()


def test_the_next_import_reads_what_the_decoder_missed(bo, monkeypatch):
    bo.deliver("INBOX", BILL)
    with monkeypatch.context() as without:
        without.setenv("WHYFOLDER_HELPERS", os.devnull)
        bo.run("import", bo.maildir)
    assert kept_reason(bo, BILL).endswith("no working decoder for it is installed.")
    bo.run("import", bo.maildir)
    assert kept_reason(bo, BILL) == FOUND


def test_a_document_that_fails_twice_is_left_alone(bo, decoder):
    started = decoder("exit 1")
    bo.deliver("INBOX", BILL)
    for _ in range(3):
        bo.run("import", bo.maildir)
    assert started.read_text() == "\n\n"


def test_mail_kept_by_the_first_release_gains_its_documents(bo):
    """Its digests had only the message's own text, and neither headers nor documents."""
    bo.deliver("INBOX", BILL)
    bo.run("import", bo.maildir)
    lines = [json.loads(line) for line in bo.run("dump").stdout.splitlines()]
    (digest,) = [line["digest"] for line in lines if "digest" in line]
    del digest["headers"], digest["documents"]
    digest.update(text="See attached.", pictures=[])
    old = Account(bo.home / "old")
    old.run("restore", stdin="".join(json.dumps(line) + "\n" for line in lines))
    assert kept_reason(old, BILL) != FOUND
    old.run("import", bo.maildir)
    assert kept_reason(old, BILL) == FOUND


def test_a_concept_is_taught_with_first_pages_and_matches_them(mailbox):
    """The two kinds differ only in text whose font is not embedded."""
    def slip(number):
        return pdf_of([typeset(f"Item {number} 4.50\n" * (20 + number), 16), b"0 0 595 842 re f"])

    def letter(number):
        return pdf_of([typeset((f"Letter {number} " + "many more words " * 6 + "\n") * 50, 10)])

    options = []
    for option, make in (("--yes", slip), ("--no", letter)):
        for number in range(5):
            path = mailbox.home / f"{make.__name__}{number}.pdf"
            path.write_bytes(make(number))
            options += [option, path]
    mailbox.run("concept", "teach", "slip", *options)

    verdict = mailbox.classify(covering(part("application/octet-stream", slip(6), "a.pdf")))
    assert verdict["reason"].endswith("a.pdf looks like a slip.")
    packed = mail(winmail(tnef(tnef_file(b"a.pdf", slip(7)))))
    assert mailbox.classify(packed)["concepts"] == ["slip"]
    assert mailbox.classify(covering(part("application/pdf", letter(6))))["concepts"] == []
    locked = part("application/pdf", encrypted(mailbox.home, slip(6), "secret"))
    assert mailbox.classify(covering(locked, note="A long letter. " * 50))["reason"].endswith(
        "The first page of a PDF could not be looked at.")

    before = len(mailbox.records("concept", "pool", "list"))
    mailbox.deliver("INBOX", packed)
    mailbox.run("import", mailbox.maildir)
    assert len(mailbox.records("concept", "pool", "list")) == before + 1
