"""PDFs, invitations, S/MIME and winmail.dat, and mail that carries them."""

import base64
import struct
import subprocess
import zlib
from collections.abc import Iterable
from pathlib import Path


def part(kind: str, content: bytes, name: str = "") -> bytes:
    """A MIME entity, which is an attachment if it has a name."""
    disposition = f'Content-Disposition: attachment; filename="{name}"\n' if name else ""
    head = f"Content-Type: {kind}\n{disposition}Content-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.encodebytes(content)


def text(words: str) -> bytes:
    return part("text/plain; charset=utf-8", words.encode())


def multipart(*parts: bytes, subtype: str = "mixed") -> bytes:
    boundary = b"b%d" % zlib.crc32(b"".join(parts))
    return (b"Content-Type: multipart/%s; boundary=%s\n\n" % (subtype.encode(), boundary)
            + b"".join(b"--%s\n%s\n" % (boundary, each) for each in parts) + b"--%s--\n" % boundary)


def mail(entity: bytes) -> bytes:
    return (b"From: office@example.net\nTo: bo@example.org\nSubject: For you\n"
            b"Date: Mon, 4 Mar 2024 10:00:00 +0000\nMessage-ID: <%d@example.net>\n"
            b"MIME-Version: 1.0\n" % zlib.crc32(entity) + entity)


def covering(*attachments: bytes, note: str = "See attached.") -> bytes:
    return mail(multipart(text(note), *attachments))


def pdf_of(pages: Iterable[bytes], size: tuple[int, int] = (595, 842)) -> bytes:
    """A PDF from each page's drawing commands. The font /F is Helvetica, and is not embedded."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"",
               b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"]
    kids = []
    for commands in map(zlib.compress, pages):
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream"
                       % (len(commands), commands))
        objects.append(b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Contents %d 0 R"
                       b"/Resources<</Font<</F 3 0 R>>>>>>" % (*size, len(objects)))
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(kids))
    file, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    count = len(objects) + 1
    return file + (b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
                   % (count, table, count, len(file)))


def typeset(words: str, points: int = 12) -> bytes:
    lines = b"".join(b"<%s> '\n" % line.encode("cp1252").hex().encode()
                     for line in words.splitlines())
    return b"BT /F %d Tf %d TL 50 800 Td\n%sET" % (points, points + 2, lines)


def pdf(*pages: str) -> bytes:
    return pdf_of(map(typeset, pages))


def attached_pdf(*pages: str, name: str = "scan.pdf") -> bytes:
    return part("application/pdf", pdf(*pages), name)


def encrypted(directory: Path, document: bytes, password: str) -> bytes:
    """With an empty password, it is protected only against copying."""
    (directory / "plain.pdf").write_bytes(document)
    return subprocess.check_output(["qpdf", "--encrypt", password, "owner", "256", "--extract=n",
                                    "--", directory / "plain.pdf", "-"])


def calendar(*properties: str) -> str:
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", "METHOD:REQUEST", "BEGIN:VEVENT",
                        "UID:1@example.net", "DTSTART;TZID=Europe/Berlin:20240307T180000",
                        *properties, "BEGIN:VALARM", "DESCRIPTION:REMINDER", "END:VALARM",
                        "END:VEVENT", "END:VCALENDAR", ""])


def folded(lines: bytes, width: int) -> bytes:
    """Folds by bytes, and so in the middle of characters."""
    return b"\r\n".join(b"\r\n ".join(line[at:at + width] for at in range(0, len(line), width))
                        for line in lines.split(b"\r\n"))


class Signer:
    def __init__(self, directory: Path) -> None:
        self.key, self.certificate = directory / "key.pem", directory / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                        "/CN=example.net", "-keyout", self.key, "-out", self.certificate],
                       check=True, capture_output=True)

    def sign(self, content: bytes, *options: str) -> bytes:
        return subprocess.check_output(
            ["openssl", "cms", "-sign", "-nodetach", "-binary", "-outform", "DER", *options,
             "-signer", self.certificate, "-inkey", self.key], input=content)

    def encrypt(self, content: bytes) -> bytes:
        return subprocess.check_output(
            ["openssl", "cms", "-encrypt", "-aes128", "-outform", "DER", self.certificate],
            input=content)


def smime(structure: bytes) -> bytes:
    return part("application/pkcs7-mime", structure, "smime.p7m")


def _attribute(level: int, tag: int, data: bytes) -> bytes:
    return struct.pack("<BII", level, tag, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)


def _properties(values: dict[int, bytes]) -> bytes:
    return struct.pack("<I", len(values)) + b"".join(
        struct.pack("<III", tag, 1, len(value)) + value + bytes(-len(value) % 4)
        for tag, value in values.items())


_NEXT_ATTACHMENT = _attribute(2, 0x69002, struct.pack("<HiHHI", 1, -1, 0, 0, 0))


def tnef_file(title: bytes, content: bytes, long_name: str = "", kind: bytes = b"") -> bytes:
    names = _properties({0x3707001F: (long_name + "\0").encode("utf-16-le"),
                         0x370E001E: kind + b"\0"})
    return (_NEXT_ATTACHMENT + _attribute(2, 0x18010, title + b"\0")
            + _attribute(2, 0x6800F, content)
            + (_attribute(2, 0x69005, names) if long_name else b""))


def tnef_message(subject: bytes, inner: bytes) -> bytes:
    """An attached message, which is TNEF itself."""
    return (_NEXT_ATTACHMENT + _attribute(2, 0x18010, subject + b"\0")
            + _attribute(2, 0x69005, _properties({0x3701000D: bytes(16) + inner})))


def tnef(*attachments: bytes, code_page: int = 1252, html: bytes = b"") -> bytes:
    return (struct.pack("<IH", 0x223E9F78, 1) + _attribute(1, 0x89006, struct.pack("<I", 0x10000))
            + _attribute(1, 0x69007, struct.pack("<II", code_page, 0))
            + (_attribute(1, 0x69003, _properties({0x10130102: html})) if html else b"")
            + b"".join(attachments))


def winmail(stream: bytes) -> bytes:
    return part("application/ms-tnef", stream, "winmail.dat")
