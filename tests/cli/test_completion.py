"""contrib/bash/whyfolder, in a real bash."""

import re
import shlex

import pytest

from support import BUILD, SOURCE, WITH_CONCEPTS
from support.account import Account
from support.mail import message
from support.terminal import Terminal

HOSTILE = "It's $(touch ran) `touch ran` \"x\"!y"


class Shell:
    def __init__(self, terminal, mailbox):
        self.terminal = terminal
        self.mailbox = mailbox
        self.start = shlex.join(["whyfolder", *map(str, mailbox.command()[1:])])

    def completed(self, typed):
        """The arguments that the line has once Tab has been pressed."""
        self.terminal.type(f"{self.start} {typed}\t\x01printf '<%s>' \x05; echo :$?:\n")
        output = self.terminal.expect(r">:0:").splitlines()[-1]
        return re.findall(r"<([^<>]*)>", output)[len(self.mailbox.command()):]

    def offered(self, typed):
        """All that Tab would offer, which Esc * puts on the line."""
        return set(self.completed(f"{typed}\x1b*\x05 -- --none")[len(typed.split(" ")) - 1:-2])


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    mailbox = Account(tmp_path_factory.mktemp("completion"))
    for folder in ("Projects/Apollo", "Tax: 2026 papers", "Entwürfe", HOSTILE):
        mailbox.run("learn", folder, stdin=message(folder))
    for _ in range(3):
        mailbox.deliver("INBOX", message("Your receipt", sender="noreply@shop.example"))
    mailbox.run("import", mailbox.maildir)
    with Terminal(["bash", "--norc", "-i"], mailbox.home, PS1="ready> ", INPUTRC="/dev/null",
                  HISTFILE="/dev/null", PATH=f"{BUILD / 'tools'}:/usr/bin:/bin") as terminal:
        terminal.type(f"source {shlex.quote(str(SOURCE / 'contrib/bash/whyfolder'))}; echo :$?:\n")
        terminal.expect(":0:.*ready> ")
        yield Shell(terminal, mailbox)


def test_it_offers_just_the_commands_that_there_are(shell):
    table = re.findall(r"&wf_command_([a-z]+)_?([a-z]*)", (SOURCE / "tools/main.c").read_text())
    assert shell.offered("") == {first for first, _ in table}
    assert shell.offered("rule ") == {second for first, second in table if first == "rule"}
    assert shell.completed("doc") == ["doctor"]
    assert shell.completed("concept tea") == ["concept", "teach" if WITH_CONCEPTS else "tea"]


def test_it_offers_a_commands_options_and_their_values(shell):
    assert shell.offered("learn -") == {"--config", "--store", "--user", "--help", "--json",
                                        "--move", "--create",
                                        "--dry-run"}
    assert shell.completed("explain --inst") == ["explain", "--instead"]
    assert shell.completed("explain --instead Pro")[-1] == "Projects/Apollo"
    assert shell.completed("explain --instead=Pro")[-1] == "--instead=Projects/Apollo"
    assert shell.completed("explain --style sim")[-1] == "similar"
    assert shell.offered("filing ") == {"on", "off"}
    assert {"when", "summary", "boldness"} <= shell.offered("set ")
    assert shell.offered("set summary ") == {"daily", "weekly", "off"}


@pytest.mark.parametrize("typed, folder", [
    ("learn Pro", "Projects/Apollo"), ("learn --json Entw", "Entwürfe"),
    ("filing on Entwürfe Tax:\\ 2", "Tax: 2026 papers"), ("rule add 'Tax", "Tax: 2026 papers"),
    ("learn It", HOSTILE), ("learn 'It", HOSTILE), ('learn "It', HOSTILE)])
def test_a_folders_name_arrives_as_it_is(shell, typed, folder):
    assert shell.completed(typed)[-1] == folder
    assert not (shell.mailbox.home / "ran").exists()


def test_it_offers_the_folders_that_are_proposed(shell):
    assert shell.offered("folders ") == {"suggest", "accept"}
    assert shell.completed("folders accept Rec")[-1] == "Receipts"
    assert shell.completed("folders accept --with")[-1] == "--without"


def test_files_are_offered_only_where_a_file_belongs(shell):
    assert shell.completed("learn Entwürfe whyfolder.c")[-1] == "whyfolder.conf"
    assert shell.completed("learn whyfolder.c")[-1] == "whyfolder.c"
