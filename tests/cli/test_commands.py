"""What all commands share: help, mistakes on the command line, and safe output."""

import os
import re

from support import SOURCE
from support.mail import message


def listed(mailbox, *family):
    return re.findall(r"^  ([a-z]+(?: [a-z]+)*)  ", mailbox.run(*family, "--help").stdout, re.M)


def test_every_command_has_help_with_an_example_and_is_in_the_manual(mailbox):
    manual = "".join(page.read_text() for page in (SOURCE / "man").glob("whyfolder*.[18]"))
    names = listed(mailbox)
    assert {"import", "learn", "classify", "restore"} <= set(names)
    for name in names:
        assert re.search(rf"\bCm {name.split()[0]}\b", manual), name
        result = mailbox.run(*name.split(), "--help", status=None)
        if "not installed" in result.stderr or result.stdout.startswith("Usage: whyfolder ["):
            continue  # a family of commands in a program of its own, with tests of its own
        assert re.search(rf"(?s)Example:.*whyfolder (--user \S+ )?{name}", result.stdout), name
        assert max(map(len, result.stdout.splitlines())) <= 80, name
    assert not mailbox.store.exists()


def test_mistakes_are_usage_errors(mailbox):
    assert "did you mean learn" in mailbox.run("lern", status=64).stderr
    assert "FOLDER" in mailbox.run("learn", status=64).stderr
    assert "--jsn" in mailbox.run("status", "--jsn", status=64).stderr
    mailbox.run(status=64)


def test_a_wrong_setting_is_named(mailbox):
    mailbox.config.write_text("langauge = german\n")
    assert "langauge" in mailbox.run("learn", "Bills", stdin=message(), status=78).stderr
    assert not mailbox.store.exists()


def test_json_keeps_argument_order_past_a_missing_file(mailbox):
    files = [str(mailbox.save(message())) for _ in range(600)]
    files[300] = "missing.eml"
    for command in ("classify", "inspect"):
        records = mailbox.records(command, *files, status=66)
        assert [record["file"] for record in records] == files
        assert [record["file"] for record in records if "error" in record] == ["missing.eml"]


def test_control_characters_never_reach_the_terminal(mailbox):
    path = mailbox.home / os.fsdecode(b"a\x1b[2J\xff\n.eml")
    path.write_bytes(b"Subject: =?utf-8?q?=1B]0;x=07=C2=9B?=\nFrom: a@example.net\n\n\x1b[31mred\n")
    mailbox.run("learn", "Bills", path)
    for command in (["inspect", path], ["classify", path], ["history"]):
        assert not re.search("[\x1b\x07\x9b]", mailbox.run(*command).stdout)
    assert len(mailbox.records("inspect", path)) == 1


def test_addresses_with_stray_dots_are_read_and_can_be_named(mailbox):
    mail = (b'From: "j..doe@example.net" <J..Doe@example.net>\n'
            b'To: carol.st.@example.org, legal <.hall@example.org>, "plain"@example.org\n\nHi\n')
    (read,) = mailbox.records("inspect", stdin=mail)
    assert read["from"] == "j..doe@example.net"
    assert read["recipients"] == [".hall@example.org", "carol.st.@example.org", "plain@example.org"]
    mailbox.run("rule", "add", "Doe", "from:j..doe@example.net", "to:carol.st.@example.org")
    assert mailbox.classify(mail)["folder"] == "Doe"
