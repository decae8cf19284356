"""What is read of invitations, signed mail, winmail.dat and PDFs."""

import pytest

from support import READS_DOCUMENTS
from support.documents import (Signer, attached_pdf, calendar, covering, encrypted, folded, mail,
                               multipart, part, pdf, pdf_of, smime, text, tnef, tnef_file,
                               tnef_message, winmail)

pytestmark = pytest.mark.skipif(not READS_DOCUMENTS, reason="built without a document library")

LETTER = "We walked along the river and talked about the garden for hours. " * 10


@pytest.fixture(scope="module")
def signer(tmp_path_factory):
    return Signer(tmp_path_factory.mktemp("signer"))


@pytest.fixture
def read(mailbox):
    """Reads several messages with one command, and so with one decoder."""
    return lambda *messages: mailbox.records("inspect", *map(mailbox.save, messages))


def texts(digests):
    return [digest["text"] for digest in digests]


def outcomes(digest):
    return [document["outcome"] for document in digest["documents"]]


def test_an_invitation_gives_its_summary_place_and_description(read):
    invitation = calendar(r"DESCRIPTION;LANGUAGE=en:Bring the score\, tenors; first\nand a pen",
                          "SUMMARY:Choir, again", 'LOCATION;ALTREP="http://a.example/":Town hall')
    found = read(mail(part("text/calendar", invitation.encode())),
                 mail(part("application/octet-stream", invitation.encode("utf-8-sig"), "a.ICS")),
                 mail(part("text/calendar", invitation.replace("\r", "").encode())))
    expected = "Choir, again\n\nTown hall\n\nBring the score, tenors; first\nand a pen"
    assert texts(found) == [expected] * 3


def test_invitations_in_any_character_set_may_be_folded_inside_a_character(read):
    # The second byte of the first of these letters is a backslash in Shift_JIS.
    cases = {"shift_jis": "表彰式の予定について", "iso-2022-jp": "表彰式の予定について",
             "utf-8": "Репетиция хора в зале", "windows-1251": "Репетиция хора в зале",
             "iso-8859-1": "Chorprobe für die Tenöre"}
    messages = [mail(part(f"text/calendar; charset={charset}",
                          folded(calendar("SUMMARY:" + summary).encode(charset), 11)))
                for charset, summary in cases.items()]
    wide = mail(part("text/calendar", calendar("SUMMARY:Ten\r\n öre").encode("utf-16")))
    assert texts(read(*messages, wide)) == [*cases.values(), "Tenöre"]


def test_what_an_invitation_repeats_counts_once(read):
    invitation = calendar("SUMMARY:Choir", "DESCRIPTION:" + LETTER).encode()
    body = multipart(text(LETTER.replace(". ", ".\n")), part("text/calendar", invitation),
                     subtype="alternative")
    (digest,) = read(mail(multipart(body, part("application/ics", invitation, "invite.ics"))))
    assert (digest["text"].count("river"), digest["text"].count("Choir")) == (10, 1)


def test_signed_content_is_read_however_it_is_wrapped(read, signer):
    html = part("text/html", b'<p>The <a href="https://pay.example/">invoice</a></p>')
    found = read(mail(smime(signer.sign(html))), mail(smime(signer.sign(html, "-stream"))),
                 mail(smime(signer.sign(smime(signer.sign(html))))),
                 mail(smime(signer.sign(b"The invoice"))),
                 mail(part("binary/data", signer.sign(pdf("The invoice")), "a.pdf.p7m")))
    assert texts(found) == ["The invoice"] * 5
    assert found[0]["link_hosts"] == ["pay.example"]


def test_encrypted_mail_is_not_read(read, signer):
    (digest,) = read(mail(smime(signer.encrypt(text("The invoice")))))
    assert (digest["text"], outcomes(digest)) == ("", ["encrypted"])


def test_winmail_gives_its_text_and_attachments(read):
    stream = tnef(tnef_file("Счёт.doc".encode("cp1251"), b"x"),
                  tnef_file(b"MARZ~1.PDF", pdf("Amount due"), long_name='März "24".pdf'),
                  code_page=1251, html="<p>Привет</p>".encode("cp1251"))
    for digest in read(mail(winmail(stream)), mail(part("application/octet-stream", stream))):
        assert digest["text"] == "Привет\n\nAmount due"
        assert digest["attachments"][1:] == [
            {"name": "Счёт.doc", "type": "application/octet-stream"},
            {"name": 'März "24".pdf', "type": "application/pdf"}]


def test_documents_are_found_inside_each_other(read, signer):
    inner = tnef(tnef_message(b"March", tnef(tnef_file(b"bill.pdf", pdf("Amount due")))))
    forwarded = part("message/rfc822", mail(smime(signer.sign(winmail(inner)))))
    (digest,) = read(covering(forwarded))
    assert digest["text"].endswith("Amount due")
    assert [each["kind"] for each in digest["documents"]] == ["smime", "tnef", "tnef", "pdf"]


def test_clear_signed_mail_is_read_inside_winmail(read):
    signed = multipart(text("Amount due"), part("application/pkcs7-signature", b"x"),
                       subtype="signed")
    stream = tnef(tnef_file(b"SMIME.P7M", signed, "smime.p7m", b"multipart/signed"))
    assert texts(read(mail(winmail(stream)))) == ["Amount due"]


def test_nesting_ends_at_the_limit(read):
    stream = tnef(tnef_file(b"bill.pdf", pdf("Amount due")))
    for _ in range(40):
        stream = tnef(tnef_file(b"winmail.dat", stream))
    (digest,) = read(mail(winmail(stream)))
    assert outcomes(digest) == ["read"] * 16 + ["too-many"]


def test_a_pdf_is_known_by_its_bytes_its_type_or_its_name(read):
    bill = pdf("Fällig: 12 €")
    found = read(*(covering(each) for each in (
        part("application/octet-stream", bill), part("text/plain", bill, "bill"),
        part("application/pdf", b"\r\n" + bill), part("binary/data", b"\r\n" + bill, "BILL.PDF"))))
    assert texts(found) == ["See attached.\n\nFällig: 12 €"] * 4


def test_a_pdf_is_read_only_if_the_message_says_little(read):
    notes = (LETTER, "Here.\n> " + LETTER, "Here.\n-- \n" + LETTER)
    found = read(*(covering(attached_pdf("Amount due"), note=note) for note in notes))
    assert ["Amount due" in each for each in texts(found)] == [False, True, True]


def test_only_the_start_of_a_long_pdf_is_read(read):
    pages = [f"page{number}\n" + "many words on every line of it\n" * 50 for number in range(2000)]
    (digest,) = read(covering(attached_pdf(*pages)))
    assert "page1\n" in digest["text"] and len(digest["text"]) < 4200


def test_unreadable_documents_leave_the_rest_of_the_message(read, tmp_path):
    bill = pdf("Amount due")
    (digest,) = read(covering(
        winmail(tnef(tnef_file(b"bill.pdf", bill))[:-20]), smime(b"\x30\x80nonsense"),
        part("text/calendar", b"nonsense"), part("application/pdf", bill[:100]),
        part("application/pdf", b""), part("application/pdf", encrypted(tmp_path, bill, "secret")),
        part("application/pdf", pdf_of([b"0 0 99 99 re f"])),
        part("application/pdf", encrypted(tmp_path, bill, ""))))
    assert outcomes(digest) == ["damaged"] * 5 + ["encrypted", "read", "read"]
    assert digest["text"] == "See attached.\n\nAmount due"


def test_the_id_does_not_depend_on_the_decoder(read, signer, monkeypatch, tmp_path):
    latin = part("text/plain; charset=koi8-r", "Счёт".encode("koi8-r"))
    messages = (covering(attached_pdf("Amount due")),
                mail(smime(signer.sign(latin))).replace(b"For you", b"F\xfcr Sie"))
    with_decoder = read(*messages)
    monkeypatch.setenv("WHYFOLDER_HELPERS", str(tmp_path))
    for one, other in zip(with_decoder, read(*messages), strict=True):
        assert (one["id"], one["subject"]) == (other["id"], other["subject"])
        assert (outcomes(one), outcomes(other)) == (["read"], ["no-decoder"])
