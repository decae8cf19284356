"""`filter` adds our headers and changes nothing else, whatever goes wrong."""

import email
import email.policy
import random
import re

import pytest

from support.owner import about, trained

OURS = re.compile(rb"^X-Whyfolder-[^\n]*\n(?:\t[^\n]*\n)*", re.MULTILINE)
FORGED = b"x-whyfolder-STATUS : file\nX-Whyfolder-Folder: Apollo\n\tfolded\n"


def filtered(mailbox, mail):
    return mailbox.run("filter", stdin=mail, text=False).stdout


def test_the_headers_carry_the_verdict_of_classify(mailbox):
    trained(mailbox)
    mail = about("Bills")
    for status in ("suggest", "file"):
        headers = email.message_from_bytes(filtered(mailbox, FORGED + mail),
                                           policy=email.policy.default)
        assert headers.get_all("X-Whyfolder-Folder") == ["Bills"]
        assert headers["X-Whyfolder-Status"].startswith(f"{status}; mailbox=bo@example.org;")
        assert headers["X-Whyfolder-Reason"].split() == mailbox.classify(mail)["reason"].split()
        mailbox.run("filing", "on")


@pytest.mark.parametrize("shape", [
    lambda mail: mail,
    lambda mail: mail.replace(b"\n", b"\r\n"),
    lambda mail: b"From ana@example.net Mon Jan  1 00:00:00 2024\n" + mail,
    lambda mail: mail.rstrip(),
    lambda mail: mail + b"\0\xff\r" * 1000,
    lambda mail: mail + b"a long line " * 6_000_000,
    lambda mail: random.Random(1).randbytes(100_000),
    lambda mail: b"",
], ids=["plain", "crlf", "mbox", "no last newline", "binary", "past the limit", "noise", "empty"])
def test_every_other_byte_passes(mailbox, shape):
    trained(mailbox, 3)
    mail = shape(about("Bills"))
    unchanged = OURS.sub(b"", filtered(mailbox, mail)) == mail
    assert unchanged


def test_mail_passes_for_a_user_who_is_not_enrolled(mailbox):
    mail = about("Bills")
    assert filtered(mailbox, FORGED + mail) == mail
    assert not mailbox.store.exists()


def test_mail_passes_with_a_wrong_setting(mailbox):
    mailbox.config.write_text("nonsense = 1\n")
    mail = about("Bills")
    result = mailbox.run("filter", stdin=FORGED + mail, text=False)
    assert result.stdout == mail and "nonsense" in result.stderr


@pytest.mark.parametrize("kept", [0, 100, 20000])
def test_mail_passes_with_a_truncated_store(mailbox, kept):
    trained(mailbox, 3)
    data = mailbox.store / mailbox.user / "data.mdb"
    data.write_bytes(data.read_bytes()[:kept])
    mail = about("Bills")
    result = mailbox.run("filter", stdin=FORGED + mail, text=False)
    assert result.stdout == mail and "damaged" in result.stderr
