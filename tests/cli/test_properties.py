"""What must hold after any sequence of actions, and for any way of saving a message."""

import base64
import codecs
import quopri
import random
import re
import unicodedata

import pytest

from support import LONG
from support.account import Account
from support.faults import twin
from support.mail import message
from support.owner import FILLER, TOPICS, about, fill, probes, trained

FOLDERS = [*TOPICS, "Entwürfe/R&D"]
WORDS = [word for _, words in TOPICS.values() for word in words.split()[:3]] + FILLER[:2]
OPTIONS = [("language", "german"), ("language", "english"), ("boldness", "bold"),
           ("boldness", "cautious"), ("filing", "on"), ("filing", "off")]


class User:
    """Does things at random. Each action returns a command line, which may well be refused."""

    def __init__(self, mailbox, seed):
        self.mailbox = mailbox
        self.chance = random.Random(seed)
        self.pick = self.chance.choice
        for topic in TOPICS:
            mailbox.deliver("INBOX", about(topic, sender="new@example.com"), flags=None)
        trained(mailbox, 4)
        mailbox.run("group", "add", "crew", "ana@example.net", "gus@example.net")
        mailbox.run("keyword", "add", "Garden", "compost")

    def kept(self):
        return self.pick(sorted(self.mailbox.maildir.glob("**/cur/*")))

    def term(self):
        word = self.pick(WORDS)
        return self.pick([word, word, f"subject:{word}", "from:group:crew", "from:ida@example.net"])

    def learn(self):
        new = self.mailbox.save(about(self.pick(list(TOPICS))))
        several = [self.kept() for _ in range(12)]
        return ["learn", self.pick(FOLDERS), *self.pick([[new], [self.kept()], several])]

    def keyword(self):
        verb = self.pick(["add", "add", "stronger", "weaker", "against", "ignore", "remove"])
        folder = [] if verb in ("ignore", "remove") else [self.pick(FOLDERS)]
        return ["keyword", verb, *folder, self.pick([self.term(), "compost"])]

    def rule(self):
        add = ["add", self.pick(FOLDERS), self.term()]
        return ["rule", *self.pick([add, add, ["remove", "1"], ["move", "2", "1"]])]

    def group(self):
        member = self.pick(["ana", "billing", "ida"]) + "@example.net"
        return ["group", self.pick(["add", "remove"]), "crew", member]

    def option(self):
        return self.pick([["set", *self.pick(OPTIONS)],
                          ["filing", self.pick(["on", "off"]), self.pick(FOLDERS)]])

    def method(self):
        return ["method", self.pick(["linear", "bayes", "ripper"])]

    def cotrain(self):
        return ["cotrain"]

    def forget(self):
        return ["forget", self.kept()]

    def tidy(self):
        self.mailbox.move(self.kept(), self.pick([*TOPICS, "Trash"]))
        fill(self.mailbox, 1)
        return ["import", self.mailbox.maildir]

    def actions(self):
        """Every kind, in any order."""
        kinds = [self.learn, self.keyword, self.rule] * 2 + [
            self.group, self.option, self.method, self.cotrain, self.forget, self.tidy]
        return (kind() for kind in self.chance.sample(kinds * (2 if LONG else 1), k=len(kinds)))


@pytest.mark.parametrize("seed", range(40 if LONG else 2))
def test_undo_and_restore_keep_the_verdicts_whatever_came_before(mailbox, seed):
    user = User(mailbox, seed)
    files = probes(mailbox) + [user.kept() for _ in range(4)]
    files = [mailbox.save(path.read_bytes()) for path in files]
    for command in user.actions():
        before = mailbox.records("classify", *files), mailbox.records("history")
        print(*command)
        assert mailbox.run(*command, status=None).returncode in (0, 64)
        if command[0] not in ("import", "forget") and mailbox.records("history") != before[1]:
            undone = twin(mailbox)
            undone.run("undo")
            assert undone.records("classify", *files) == before[0]

    dump = mailbox.run("dump").stdout
    restored = Account(mailbox.home / "restored")
    restored.run("restore", stdin=dump)
    assert restored.run("dump").stdout == dump
    mailbox.run("rebuild")
    assert restored.records("classify", *files) == mailbox.records("classify", *files)


def test_filter_changes_no_byte_but_our_headers(mailbox):
    trained(mailbox, 3)
    ours = re.compile(rb"^X-Whyfolder-[^\n]*\n(?:[ \t][^\n]*\n)*", re.MULTILINE | re.IGNORECASE)
    others = [b"Subject: caf\xe9", b"X-Whyfolder: near", b"To: a,\n\tb", b"X-Empty:", b"X-N: \0",
              b"Received: " + b"x" * 70000, b"X-Also: X-Whyfolder-Folder: Bait"]
    forged = [b"X-Whyfolder-Folder: Bait", b"x-WHYFOLDER-reason : Bait,\n folded"]
    for seed in range(300 if LONG else 10):
        chance = random.Random(seed)
        ending = chance.choice([b"\n", b"\r\n"])
        lines = [b"From: ana@example.net", *chance.choices(others + forged, k=6)]
        head = chance.choice([b"", b"From ana Mon Jan  1 00:00:00 2024\n"]) + b"\n".join(lines)
        head = (head + b"\n").replace(b"\n", ending)
        rest = ending + b"".join(chance.choices([*forged, b"\n", b"\r", chance.randbytes(99)], k=9))
        output = mailbox.run("filter", stdin=head + rest, text=False).stdout
        assert output.endswith(rest), seed
        new_head = output.removesuffix(rest)
        assert ours.sub(b"", new_head) == ours.sub(b"", head), seed
        assert len(re.findall(rb"^X-Whyfolder-Status", new_head, re.MULTILINE)) == 1, seed
        assert not any(b"Bait" in header for header in ours.findall(new_head)), seed


def saved(subject, body, charset="utf-8", encoding="8bit", form="NFC", raw_subject=False):
    subject, body = (unicodedata.normalize(form, text) for text in (subject, body))
    word = f"=?{charset}?b?{base64.b64encode(subject.encode(charset)).decode()}?="
    encode = {"8bit": bytes, "base64": base64.encodebytes, "quoted-printable": quopri.encodestring}
    return (f"From: zoe@example.com\nTo: bo@example.org\nMessage-ID: <saved@example.com>\n"
            f"Subject: {subject if raw_subject else word}\nMIME-Version: 1.0\n"
            f"Content-Type: text/plain; charset={charset}\n"
            f"Content-Transfer-Encoding: {encoding}\n\n").encode() + encode[encoding](
                body.encode(charset))


def test_a_message_gets_one_verdict_however_it_was_saved(mailbox):
    subject, body = "Crème brûlée", "Für die Soufflés: Gruyère, Äpfel.\nFrom the café, à bientôt.\n"
    for number in range(4):
        mailbox.deliver("Küche", message(subject, body, f"cook{number}@example.net"))
    trained(mailbox, 4)
    plain = saved(subject, body)
    envelope = b"From zoe@example.com Mon Jan  1 00:00:00 2024\n"
    copies = [
        plain, plain.replace(b"\n", b"\r\n"), plain.rstrip(), codecs.BOM_UTF8 + plain,
        envelope + plain.replace(b"\nFrom the", b"\n>From the") + b"\n",
        codecs.BOM_UTF8 + (envelope + plain).replace(b"\n", b"\r\n"),
        saved(subject, "\ufeff" + body), saved(subject, body, raw_subject=True),
        saved(subject, body, form="NFD"), saved(subject, body, form="NFD", raw_subject=True),
        saved(subject, body, "iso-8859-1"), saved(subject, body, "macintosh", "quoted-printable"),
        saved(subject, body, "windows-1252", "base64"), saved(subject, body, "utf-16", "base64"),
        saved(subject, body.replace("\n", "\r\n"), encoding="base64"),
    ]
    files = [mailbox.save(copy) for copy in copies]
    for expected in ("Küche", "Bills"):
        verdicts = [verdict | {"file": None} for verdict in mailbox.records("classify", *files)]
        assert verdicts[0]["guess"] == expected
        assert verdicts == [verdicts[0]] * len(copies)
        mailbox.run("learn", "Bills", files[0])
