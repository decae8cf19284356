"""The recipes of contrib/, each in the real procmail, maildrop or mutt."""

import subprocess

import pytest

from support import SOURCE, topics
from support.account import TIMEOUT
from support.mail import message
from support.terminal import Terminal, install_command

ODD = "Entwürfe/$(touch ran) & 'more'"
FORGED = b"X-Whyfolder-Status: file; mailbox=bo@example.org;\nX-Whyfolder-Folder: Garden\n"
AGENTS = {
    "procmail": (["procmail", "-m"], f'INCLUDERC="{SOURCE}/contrib/procmail/whyfolder.rc"'),
    "maildrop": (["maildrop"], f'include "{SOURCE}/contrib/maildrop/whyfolder.mailfilter"'),
}


@pytest.fixture(params=AGENTS)
def deliver(request, mailbox):
    """Delivers a message, and returns the one file that this made or changed."""
    command, include = AGENTS[request.param]
    path = install_command(mailbox)
    mailbox.maildir = mailbox.maildir.rename(mailbox.home / "My mail")
    for folder, term in (("Garden", "tomato"), (ODD, "sketch"), ("Gone", "ferry")):
        mailbox.run("rule", "add", folder, term)
    mailbox.folder("Garden")
    mailbox.folder(ODD)
    mailbox.run("filing", "on")

    def run(mail, top=mailbox.maildir):
        recipe = mailbox.home / "recipe"
        recipe.write_text(f'SHELL="/bin/sh"\nPATH="{path}"\nMAILDIR="{top}"\n'
                          f'DEFAULT="{mailbox.maildir}/"\n{include}\n')
        recipe.chmod(0o600)
        before = set(files())
        subprocess.run([*command, recipe], input=mail, cwd=mailbox.home, timeout=TIMEOUT,
                       check=True)
        ((made, _),) = set(files()) - before
        return made

    def files():
        return [(file, file.stat().st_size) for file in mailbox.home.rglob("*")
                if file.is_file() and mailbox.store not in file.parents]

    return run


def test_mail_is_filed_with_its_reason(mailbox, deliver):
    for word, folder in (("tomato", "Garden"), ("sketch", ODD)):
        copy = deliver(message("Hello", word))
        assert copy.parent == mailbox.folder(folder) / "new"
        assert b"X-Whyfolder-Reason: " in copy.read_bytes()


def test_mail_is_filed_into_an_mbox_file(mailbox, deliver):
    garden = mailbox.home / "mbox/Garden"
    garden.parent.mkdir()
    garden.write_bytes(b"From a@example.net Thu Jan  1 00:00:00 2026\n" + message() + b"\n")
    mail = b"From b@example.net Fri Jan  2 00:00:00 2026\n" + message("Hello", "tomato")
    assert deliver(mail, garden.parent) == garden
    assert garden.read_bytes().count(b"\nFrom ") == 1


def test_other_mail_stays_in_the_inbox(mailbox, deliver):
    inbox = mailbox.maildir / "new"
    assert deliver(FORGED + message("Hello", "lunch")).parent == inbox
    assert deliver(message("Hello", "ferry")).parent == inbox
    mailbox.run("filing", "off")
    assert deliver(message("Hello", "tomato")).parent == inbox


def test_without_whyfolder_no_mail_is_lost_or_filed_by_forgery(mailbox, deliver):
    (mailbox.home / "bin/whyfolder").write_text("#!/bin/sh\nexit 127\n")
    copy = deliver(FORGED + message("Hello", "tomato"))
    assert copy.parent == mailbox.maildir / "new"
    assert b"tomato" in copy.read_bytes()


def test_mutts_keys_explain_teach_and_undo(mailbox):
    topics.imported(mailbox, each=10)
    mail = topics.about("Garden", subject="Seedlings")
    mailbox.deliver("INBOX", mail)
    command = ["mutt", "-n", "-F", SOURCE / "contrib/mutt/whyfolder.muttrc", "-f", mailbox.maildir,
               "-e", f"set folder={mailbox.maildir} spoolfile={mailbox.maildir}"]
    with Terminal(command, mailbox.home, PATH=install_command(mailbox)) as mutt:
        def press(keys):
            mutt.expect("Seedlings")
            mutt.type(keys)
            shown = mutt.expect("Press any key")
            mutt.type(" ")
            return shown

        assert "Garden" in press(",w")
        press(",lTravel\n")
        assert mailbox.classify(mail)["folder"] == "Travel"
        press(",i")
        assert mailbox.classify(mail)["folder"] is None
        press(",u")
        assert mailbox.classify(mail)["folder"] == "Travel"
