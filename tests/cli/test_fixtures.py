"""Stores and dumps that earlier versions made open whole. tests/fixtures/make adds one."""

import gzip
import json
import struct
import sys

import pytest

from support import SOURCE, WITH_CONCEPTS
from support.faults import data_file
from support.mail import message
from support.owner import about, examples
from support.pictures import carrying, receipt

KINDS = {"whyfolder", "option", "folder", "group", "keyword", "rule", "forgotten", "message",
         "picture", "concept", "end"}

same_kind_of_machine = pytest.mark.skipif(
    (sys.byteorder, struct.calcsize("P")) != ("little", 8),
    reason="a store, unlike a dump, opens only on the kind of machine that made it")


@pytest.fixture(params=sorted((SOURCE / "tests/fixtures").glob("*/dump.jsonl.gz")),
                ids=lambda path: path.parent.name)
def kept(request):
    return lambda name: gzip.decompress(request.param.with_name(f"{name}.gz").read_bytes())


def holds(new, old):
    """A later version may add fields."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    return new == old


def assert_whole(mailbox, kept):
    old = [json.loads(line) for line in kept("dump.jsonl").splitlines()]
    new = mailbox.records("dump")
    assert {line["type"] for line in old} >= KINDS
    assert [line for line in old[1:] if not any(holds(other, line) for other in new)] == []

    for topic in ("Apollo", "Bills", "Garden"):
        assert mailbox.classify(about(topic, sender="who@example.com"))["guess"] == topic
    assert "rule 1" in mailbox.classify(about("Bills", sender="raj@example.net"))["reason"]
    assert not WITH_CONCEPTS or mailbox.classify(carrying(receipt(1)))["concepts"] == ["receipt"]


def install(mailbox, data):
    data_file(mailbox).parent.mkdir(parents=True)
    data_file(mailbox).write_bytes(data)


def test_an_old_dump_is_restored_whole(mailbox, kept):
    mailbox.run("restore", stdin=kept("dump.jsonl"))
    assert_whole(mailbox, kept)


@same_kind_of_machine
def test_an_old_store_gives_verdicts_at_once_and_is_upgraded_by_any_change(mailbox, kept):
    install(mailbox, kept("data.mdb"))
    assert_whole(mailbox, kept)
    then = json.loads(kept("status.json"))
    assert examples(mailbox) == {each["name"]: each["examples"] for each in then["folders"]}
    assert data_file(mailbox).read_bytes() == kept("data.mdb")

    mailbox.run("set", "boldness", "0.8")
    mailbox.run("undo")
    assert b"0format" + struct.pack("=I", 2) in data_file(mailbox).read_bytes()
    assert_whole(mailbox, kept)

    assert mailbox.records("history")[0]["action"] == "learn Entwürfe/R&D"
    mailbox.run("undo")
    assert not examples(mailbox).get("Entwürfe/R&D")


@same_kind_of_machine
def test_what_expired_mail_taught_release_0_1_survives_the_upgrade(mailbox):
    """In this store, all of the mail in Bills was deleted and has lost its text."""
    install(mailbox, gzip.decompress((SOURCE / "tests/fixtures/0.1/expired.mdb.gz").read_bytes()))
    for command in ("status", "rebuild"):
        mailbox.run(command)
        verdict = mailbox.classify(message("receipt", "balance statement refund",
                                           sender="new@example.com"))
        assert verdict["guess"] == "Bills" and "mentions" in verdict["reason"]
