"""Mail reads the same however, and wherever, a server stores it."""

import json

from servers import Dovecot, Machine, Store
from servers.dovecot import by_version
from support.mail import message

FORMATS = ["maildir", "mbox", "mdbox", "sdbox"]


def test_each_format_gives_whole_messages():
    mails = [message(f"Number {size}", "word\n" * size + "last") for size in (1, 30, 2000)]
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf")
        dovecot = Dovecot(machine, store, [*FORMATS, "files"], settings=by_version(
            "mail_location = %n:~/mail", "mail_driver = %{user}\nmail_path = ~/mail"))
        for user in FORMATS:
            with dovecot.imap(user) as session:
                for mail in mails:
                    assert session.append("INBOX", None, None, mail)[0] == "OK"
        store.users("add", *FORMATS)
        store.teach("files", "INBOX", mails)

        def digests(user):
            records = map(json.loads, store.run(user, "dump").splitlines())
            return {record["id"]: record["digest"] for record in records if "digest" in record}

        assert len(digests("files")) == len(mails)
        for user in FORMATS:
            assert digests(user) == digests("files"), user


def test_a_file_in_the_systems_spool_is_the_inbox():
    with Machine() as machine:
        store = Store(machine)
        machine.run("mount", "-t", "tmpfs", "none", "/var/mail")
        machine.run("tee", "/var/mail/bo",
                    stdin=b"From ana@example.net Thu Jan  1 00:00:00 2026\n" + message())
        store.run("bo", "import", "/var/mail/bo")
        assert store.run("bo", "folders") == b"INBOX\n"
