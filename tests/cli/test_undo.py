"""`history` and `undo`."""

import pytest

from support.mail import message
from support.owner import about, examples, labels, probes, trained

ACTIONS = {
    "a new message": lambda box, paths: ["learn", "Bills", box.save(about("Garden"))],
    "a new folder": lambda box, paths: ["learn", "Fresh", box.save(about("Garden"))],
    "a relabelling": lambda box, paths: ["learn", "Bills", paths["Garden"][0]],
    "a move back": lambda box, paths: ["learn", "INBOX", paths["Garden"][5]],
    "many old messages": lambda box, paths: ["learn", "Bills", *paths["Garden"]],
    "a language": lambda box, paths: ["set", "language", "finnish"],
    "a folder's switch": lambda box, paths: ["filing", "off", "Bills"],
    "the main switch": lambda box, paths: ["filing", "on"],
}


@pytest.mark.parametrize("action", ACTIONS)
def test_undo_is_exact(mailbox, action):
    paths = trained(mailbox)
    mailbox.run("learn", "Garden", paths["Apollo"][3])  # so that a replay would not do
    files = probes(mailbox)

    def state():
        return mailbox.records("classify", *files), mailbox.run("dump").stdout

    before = state()
    mailbox.run(*ACTIONS[action](mailbox, paths))
    assert state() != before
    mailbox.run("import", mailbox.maildir)
    mailbox.run("undo")
    assert state() == before


def test_undo_goes_back_step_by_step(mailbox):
    paths = trained(mailbox)
    files = probes(mailbox)
    states = []
    for folder in ("Bills", "INBOX", "Fresh"):
        states.append(mailbox.records("classify", *files))
        mailbox.run("learn", folder, paths["Garden"][0])
    while states:
        mailbox.run("undo")
        assert mailbox.records("classify", *files) == states.pop()
    assert "nothing to undo" in mailbox.run("undo", status=64).stderr


def test_undo_keeps_what_an_import_has_learned_since(mailbox):
    trained(mailbox)
    mail = about("Garden", subject="late")
    mailbox.run("learn", "Fresh", stdin=mail)
    mailbox.deliver("Garden", mail)
    trained(mailbox, 1)
    mailbox.run("undo")
    mailbox.run("import", mailbox.maildir)
    assert labels(mailbox)["late"] == ("Garden", "lying")
    assert examples(mailbox) == {"INBOX": 13, "Apollo": 13, "Bills": 13, "Garden": 14}


@pytest.mark.parametrize("new_mail", [0, 1])
def test_undoing_the_learning_of_a_forgotten_message_forgets_it_again(mailbox, new_mail):
    path = mailbox.deliver("Bills", message("private", "quetzal"))
    trained(mailbox)
    mailbox.run("forget", path)
    mailbox.run("learn", "Bills", path)
    trained(mailbox, new_mail)
    mailbox.run("undo")
    mailbox.run("import", mailbox.maildir)
    assert "quetzal" not in mailbox.run("dump").stdout
    assert examples(mailbox)["Bills"] == 12 + new_mail


def test_history_lists_the_users_actions_and_no_import(mailbox):
    trained(mailbox)
    mailbox.run("learn", "Bills", stdin=message("Gas meter"))
    mailbox.run("filing", "on")
    mailbox.run("filing", "on")
    trained(mailbox, 1)
    assert [(entry["action"], entry["subject"]) for entry in mailbox.records("history")] == [
        ("set filing on", None), ("learn Bills", "Gas meter")]
