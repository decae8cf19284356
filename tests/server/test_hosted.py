"""An account on someone else's IMAP server: real Dovecot and real Cyrus, mostly behind a relay
that hides their extensions and cuts their connections."""

import base64
import os
import re
import signal
import subprocess

import pytest

from servers.hosted import HostedCyrus, HostedDovecot
from servers.machine import Machine
from support import BUILD, MILTER, WHYFOLDER
from support.imap_relay import CUT_AFTER, CUT_BEFORE, Relay, certificate
from support.mail import message
from support.newcomer import post
from support.processes import wait_for
from support.terminal import Terminal
from support.topics import TOPICS, about
from support.web import Client

EX_USAGE, EX_NOPERM, EX_CONFIG = os.EX_USAGE, os.EX_NOPERM, os.EX_CONFIG
ANCIENT = ["MOVE", "UIDPLUS", "CONDSTORE", "IDLE", "NAMESPACE", "SASL-IR", "AUTH=PLAIN",
           "SPECIAL-USE", "LIST-EXTENDED", "ACL"]
TEXTS = rb"UID FETCH .*BODY\.PEEK\[\]"


@pytest.fixture(scope="module")
def dovecot():
    with Machine() as machine:
        yield HostedDovecot(machine)


@pytest.fixture(scope="module")
def cyrus():
    with Machine() as machine:
        yield HostedCyrus(machine)


@pytest.fixture
def provider(request):
    return request.getfixturevalue(getattr(request, "param", "dovecot"))


on_both = pytest.mark.parametrize("provider", ["dovecot", "cyrus"], indirect=True)


class Hosted:
    """A user who has whyfolder at home, and their mail behind `relay`."""

    def __init__(self, mailbox, provider, relay):
        self.mailbox, self.relay = mailbox, relay
        self.run, self.records = mailbox.run, mailbox.records
        self.phone = provider.new_user()
        self.url = f"imaps://{self.phone.user}@localhost:{relay.port}"
        self.settings = {"password_command": f"echo {self.phone.password}",
                         "ca_file": provider.pem}
        self.configure()

    def configure(self, url=None, **changes):
        path = self.mailbox.home / ".config/whyfolder/accounts"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"[{url or self.url}]\n" + "".join(
            f"{key} = {value}\n" for key, value in {**self.settings, **changes}.items() if value))

    def imported(self):
        return {row["folder"]: row for row in self.records("import", self.url)}

    def with_bills(self, *subjects):
        """A rule sends these messages in the inbox to Bills."""
        self.phone.create("Bills")
        self.phone.add("Bills", message("Old bill", sender="bank@example.com"), r"(\Seen)")
        self.imported()
        self.run("rule", "add", "Bills", "from:bank@example.com")
        for subject in subjects:
            self.phone.add("INBOX", message(subject, sender="bank@example.com"))

    def places(self, subject):
        return self.phone.count("INBOX", subject), self.phone.count("Bills", subject)


@pytest.fixture
def hosted(mailbox, provider):
    with Relay(provider.connect, provider.pem) as relay:
        yield Hosted(mailbox, provider, relay)


def test_addresses_that_cannot_be_used_say_why(mailbox):
    for url, cause in (("imaps://bo:hunter2@localhost", "must not hold a password"),
                       ("imaps://localhost", "no user"), ("imaps://bo@", "no valid server"),
                       ("imaps://bo@localhost/INBOX", "no folder"),
                       ("imaps://bo%0a@localhost", "cannot be read")):
        said = mailbox.run("import", url, status=EX_USAGE).stderr
        assert cause in said and "hunter2" not in said
    assert "imaps://" in mailbox.run("import", "bo@example.org", status=os.EX_NOINPUT).stderr


@on_both
@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_the_servers_own_tls_and_starttls(hosted, provider, scheme):
    hosted.phone.add("INBOX", message())
    url = f"{scheme}://{hosted.phone.user}@localhost"
    hosted.configure(url)
    assert b"INBOX" in provider.machine.run(*hosted.mailbox.command("import", url))
    hosted.configure(url, ca_file=None)
    provider.machine.run(*hosted.mailbox.command("import", url), status=EX_NOPERM)
    trusting = f'mount --bind {provider.pem} /etc/ssl/certs/ca-certificates.crt && exec "$@"'
    provider.machine.run("unshare", "--mount", "sh", "-c", trusting, "sh",
                         *hosted.mailbox.command("import", url))


@pytest.mark.parametrize("issued, trusted, cause", [
    (["localhost"], False, "no authority"), (["other.example"], True, "another name"),
    (["localhost", 0], True, "expired"),
    (["localhost", 2, "clientAuth"], True, "not issued for a server")])
def test_a_bad_certificate_gets_no_command(hosted, provider, tmp_path, issued, trusted, cause):
    pem = certificate(tmp_path, "bad", *issued)
    with Relay(provider.connect, pem) as relay:
        url = f"imaps://{hosted.phone.user}@localhost:{relay.port}"
        hosted.configure(url, ca_file=pem if trusted else provider.pem)
        assert cause in hosted.run("import", url, status=EX_NOPERM).stderr
        assert relay.commands == []


@pytest.mark.parametrize("hidden, answer, cause", [
    (["STARTTLS"], None, "nothing in the clear"), ([], b"NO Not today", "Not today"),
    ([], b"OK Begin\r\n* OK More", "in the clear after STARTTLS")])
def test_without_starttls_no_password_is_sent(hosted, provider, hidden, answer, cause):
    with Relay(provider.connect, None, hidden) as relay:
        relay.once(b"STARTTLS", lambda: answer)
        url = f"imap://{hosted.phone.user}@localhost:{relay.port}"
        hosted.configure(url)
        done = hosted.run("import", url, status=None)
        assert done.returncode != 0 and cause in done.stderr
        assert set(relay.commands) <= {b"CAPABILITY", b"STARTTLS"}


@on_both
def test_a_wrong_password_is_tried_once(hosted):
    hosted.configure(password_command="echo hunter2")
    said = hosted.run("import", hosted.url, status=EX_NOPERM).stderr
    assert "was refused" in said and "hunter2" not in said
    assert len(hosted.relay.sent(b"AUTHENTICATE")) == 1


def test_a_refusal_is_not_obeyed_if_it_says_try_again_nor_shown_if_it_quotes_us(hosted):
    hosted.relay.meddle = lambda command: (
        b"NO [AUTHENTICATIONFAILED] Please try again: " + command[:-2]
        if command.startswith(b"AUTHENTICATE") else None)
    said = hosted.run("import", hosted.url, status=EX_NOPERM).stderr
    assert "Please try again: AUTHENTICATE PLAIN ...)" in said
    assert len(hosted.relay.sent(b"AUTHENTICATE")) == 1


def test_the_password_is_asked_for_once_unseen_and_kept_nowhere(hosted):
    hosted.with_bills("Gas")
    hosted.run("sort", "--move")
    hosted.configure(password_command=None)
    script = '"$@"; echo "status $?"; cat'
    with Terminal(["sh", "-c", script, "sh", *hosted.mailbox.command("undo")], "/") as terminal:
        terminal.expect(f"Password for {hosted.phone.user} at localhost: ")
        hosted.relay.once(b"UID MOVE", lambda: CUT_BEFORE)
        terminal.type(hosted.phone.password + "\n")
        assert hosted.phone.password not in terminal.expect("status 0")
    assert hosted.places("Gas") == (1, 0)
    for path in hosted.mailbox.home.rglob("*"):
        assert not path.is_file() or hosted.phone.password.encode() not in path.read_bytes()

    done = subprocess.run(hosted.mailbox.command("sort"), start_new_session=True, text=True,
                          capture_output=True)
    assert done.returncode == EX_CONFIG and "password_command" in done.stderr


def test_recent_and_explain_know_of_mail_that_has_just_come(hosted):
    hosted.with_bills()
    hosted.phone.create("Junk", "Trash")
    hosted.phone.add("INBOX", message("Theremin"), now=True)
    hosted.phone.add("Junk", message("Ocarina"), now=True)
    (found,) = hosted.records("recent", "--search", "theremin")
    assert found["lies_in"] == "INBOX"
    hosted.phone.move("INBOX", "Theremin", "Trash")
    assert hosted.records("explain", found["id"])[0]["whereabouts"]["lies_in"] == "Trash"
    hosted.relay.commands.clear()
    assert hosted.records("recent", "--search", "ocarina")[0]["presence"] == "junk"
    assert len(hosted.relay.sent(b"NAMESPACE")) == len(hosted.relay.sent(b'EXAMINE "Bills"')) == 1


def test_recent_asks_for_the_password_only_at_a_terminal_and_can_do_without(hosted):
    hosted.with_bills("Gas")
    hosted.configure(password_command=None)
    hosted.relay.commands.clear()
    script = '"$@" | cat; "$@"; "$@"; cat'
    command = hosted.mailbox.command("recent", "--search", "gas")
    with Terminal(["sh", "-c", script, "sh", *command], "/") as terminal:
        said = terminal.expect("No such mail")
        assert "as of the last import" in said and "password_command" in said
        terminal.expect("Password for")
        terminal.type("\n")
        assert "no password was typed" in terminal.expect("Password for")
        terminal.type(hosted.phone.password + "\n")
        terminal.expect("Subject: Gas")
    assert len(hosted.relay.sent(b"AUTHENTICATE")) == 1


@pytest.mark.parametrize("named", [True, False], ids=["named", "last imported"])
def test_the_web_page_moves_mail_with_the_password_typed_once(hosted, named):
    hosted.with_bills()
    hosted.phone.add("INBOX", message("Zucchini"), now=True)
    hosted.configure(password_command=None)
    hosted.relay.commands.clear()
    with Terminal(hosted.mailbox.command("web", *[hosted.url] * named), "/") as terminal:
        terminal.expect("Password for")
        terminal.type(hosted.phone.password + "\n")
        site, entrance = re.findall(r"(http:\S+/)(sign-in\S+)", terminal.expect(r"token=\S+\s"))[0]
        web = Client(site)
        web.get(entrance)
        web.settle()
        page = web.post("", do="learn", message=web.find("Zucchini").split("=")[1], folder="Bills")
        assert "Moved to Bills" in page.text and hosted.places("Zucchini") == (0, 1)
        assert len(hosted.relay.sent(b"AUTHENTICATE")) == 1

        # The password is changed elsewhere, and is then tried once more and no oftener.
        hosted.relay.meddle = lambda command: {b"CAPA": None, b"AUTH": b"NO Wrong"}.get(
            command[:4], CUT_BEFORE)
        wait_for(lambda: "refused to let you sign in" in web.get("recent").text, "a second try")
        assert len(hosted.relay.sent(b"AUTHENTICATE")) == 2


def test_the_web_page_starts_while_the_server_is_away(hosted):
    hosted.with_bills()
    hosted.relay.meddle = lambda command: CUT_BEFORE
    with Terminal(hosted.mailbox.command("web"), "/") as terminal:
        terminal.expect("the page cannot move mail")
        site, entrance = re.findall(r"(http:\S+/)(sign-in\S+)", terminal.expect(r"token=\S+\s"))[0]
        web = Client(site)
        web.get(entrance)
        assert "Bills" in web.get("folders").text


@pytest.mark.parametrize("hidden, mechanism", [([], b"XOAUTH2"),
                                               (["AUTH=XOAUTH2"], b"OAUTHBEARER")])
def test_a_token_comes_from_its_command(hosted, hidden, mechanism):
    if not hosted.phone.provider.takes_tokens:
        hosted.configure(password_command=None, token_command="echo token")
        assert "takes no OAuth2 token" in hosted.run("import", hosted.url, status=EX_CONFIG).stderr
        return
    hosted.relay.hidden = hidden
    hosted.configure(password_command=None, token_command="echo stale")
    assert "token of" in hosted.run("import", hosted.url, status=EX_NOPERM).stderr
    hosted.configure(password_command=None, token_command=f"echo {hosted.phone.password}")
    hosted.imported()
    _, used, sent = hosted.relay.sent(b"AUTHENTICATE")[-1].split()
    assert used == mechanism and b"auth=Bearer secret-" in base64.b64decode(sent)


def test_an_administrator_signs_in_for_a_user(mailbox, cyrus):
    with Relay(cyrus.connect, cyrus.pem) as relay:
        hosted = Hosted(mailbox, cyrus, relay)
        hosted.phone.add("INBOX", message())
        hosted.configure(f"imaps://localhost:{relay.port}", master_user="admin",
                         password_command="echo secret-admin")
        assert hosted.imported()["INBOX"]["messages"] == 1


def test_a_command_is_never_for_another_server(hosted):
    hosted.configure("whyfolder")
    assert "under its account's address" in hosted.run("import", hosted.url,
                                                       status=EX_CONFIG).stderr
    assert hosted.relay.commands == []


@on_both
@pytest.mark.parametrize("hidden", [[], ANCIENT], ids=["modern", "ancient"])
def test_import_sort_undo_and_a_move_on_the_phone(hosted, hidden):
    phone, relay = hosted.phone, hosted.relay
    relay.hidden = hidden
    # Without NAMESPACE, nothing says that Cyrus's "INBOX." is no part of a folder's name.
    top = "INBOX/" if hidden and phone.provider.prefix else ""
    travel = "Reisen 2" if phone.provider.prefix else 'Reisen "2"'  # Cyrus allows no quotes
    folders = dict(zip(TOPICS, ("Gärten/R&D", travel, "音楽")))
    phone.create(*folders.values())
    for seed in range(12):
        for topic, folder in folders.items():
            phone.add(folder, about(topic, seed), r"(\Seen)" if seed else "")
    phone.add("INBOX", about("Music", 50, subject="Violin"), r"(\Answered)")
    phone.add("INBOX", message("Mine"), r"(\Deleted)")

    assert "36" in hosted.run("evaluate", hosted.url).stdout
    assert len(relay.sent(TEXTS)) == 4  # one for each folder
    rows = hosted.imported()
    assert [rows[top + folder]["learned"] for folder in folders.values()] == [12, 12, 12]
    assert [flags for _, flags in phone.mail("音楽")[:2]] == [set(), {"\\Seen"}]
    assert not relay.sent(b"SELECT")

    relay.commands.clear()
    hosted.imported()
    assert not relay.sent(rb"UID FETCH .*BODY" if hidden else rb"UID FETCH")

    hosted.run("rule", "add", top + "音楽", "violin")
    hosted.run("sort", "--move")
    assert phone.mail("音楽")[-1] == ("Violin", {"\\Answered"})
    assert phone.count("INBOX", "Violin") == 0
    assert hosted.imported()[top + "音楽"]["filed"] == 1
    hosted.run("undo")
    assert (phone.count("INBOX", "Violin"), phone.count("音楽", "Violin")) == (1, 0)
    assert ("Mine", {"\\Deleted"}) in phone.mail("INBOX")
    assert "You had moved" not in hosted.run("import", hosted.url).stdout

    phone.move("INBOX", "Violin", "Gärten/R&D")
    relay.commands.clear()
    assert "You had moved 1 message." in hosted.run("import", hosted.url).stdout
    assert not relay.sent(TEXTS)


@on_both
def test_learn_creates_a_folder_and_undo_removes_it(hosted):
    mail = message("Gas")
    hosted.phone.add("INBOX", mail, now=True)
    hosted.imported()
    hosted.run("learn", "--move", "--create", "Büro", hosted.mailbox.save(mail))
    assert hosted.phone.mail("Büro") == [("Gas", set())]
    hosted.run("undo")
    assert hosted.phone.mail("INBOX") == [("Gas", set())]
    assert list(hosted.imported()) == ["INBOX"]


def test_whatever_switches_filing_on_says_that_it_takes_watch(hosted):
    for _ in range(3):
        hosted.phone.add("INBOX", post(), now=True)
    hosted.imported()
    for command in (("folders", "accept", "--all"), ("filing", "on"), ("status",)):
        assert 'only while "whyfolder watch" runs' in " ".join(hosted.run(*command).stdout.split())


def test_a_name_that_the_server_refuses_is_the_users_to_change(hosted):
    hosted.with_bills()
    said = hosted.run("rule", "add", "--create", "example.com", "from:example.com", status=EX_USAGE)
    assert "cannot create example.com: localhost says" in said.stderr


def test_mail_that_comes_to_a_folder_as_it_is_removed_is_kept(hosted):
    hosted.imported()
    hosted.run("rule", "add", "--create", "Bills", "gas")
    met = hosted.relay.once(b"RENAME", lambda: hosted.phone.add("Bills", message("Late")))
    hosted.run("undo")
    assert met and hosted.phone.count("Bills", "Late") == 1


def test_special_use_flags_and_gmails_all_mail(hosted):
    phone = hosted.phone
    phone.create("Bin-with-an-odd-name", "[Gmail]/Tout", "Label")
    phone.add("Bin-with-an-odd-name", message())
    for folder in ("INBOX", "Label"):
        phone.add(folder, message(folder), r"(\Seen)")
        phone.act(folder, folder, "COPY", phone.name("[Gmail]/Tout"))
    phone.add("[Gmail]/Tout", message("Archived"), r"(\Seen)")
    rows = hosted.imported()
    assert rows["Bin-with-an-odd-name"]["skipped"] and "[Gmail]" not in rows
    assert rows["[Gmail]/Tout"]["messages"] == 1 and not rows["[Gmail]/Tout"]["target"]
    assert rows["Label"]["learned"] == 1


def test_shared_folders_are_not_filed_into(mailbox, cyrus):
    with Relay(cyrus.connect, cyrus.pem) as relay:
        hosted, other = Hosted(mailbox, cyrus, relay), cyrus.new_user()
        hosted.phone.create("Team", "Mine")
        other.create("Theirs")
        for phone, folder, reader in ((hosted.phone, "Team", other), (hosted.phone, "Mine", None),
                                      (other, "Theirs", hosted.phone)):
            phone.add(folder, message())
            if reader:
                with phone.session() as session:
                    assert session.setacl(phone.name(folder), reader.user, "lr")[0] == "OK"
        rows = hosted.imported()
        assert {name: row["target"] for name, row in rows.items()} == {
            "INBOX": False, "Mine": True, "Team": False}


@pytest.mark.parametrize("hidden, command, cut", [
    ([], b"UID MOVE", CUT_BEFORE), ([], b"UID MOVE", CUT_AFTER),
    *((["MOVE"], command, cut) for command in (b"UID COPY", b"UID STORE", b"UID EXPUNGE")
      for cut in (CUT_BEFORE, CUT_AFTER)),
    (["MOVE", "UIDPLUS"], b"UID COPY", CUT_AFTER)])
def test_a_cut_connection_loses_and_doubles_nothing(hosted, hidden, command, cut):
    hosted.relay.hidden = hidden
    hosted.with_bills("Gas", "Water")
    met = hosted.relay.once(command, lambda: cut)
    assert [bool(row["moved_to"]) for row in hosted.records("sort", "--move")] == [True, True]
    assert met and hosted.places("Gas") == hosted.places("Water") == (0, 1)
    assert "UIDPLUS" in hidden or hosted.phone.mail("INBOX") == []
    assert hosted.imported()["Bills"]["filed"] == 2


@pytest.mark.parametrize("command", [b"UID COPY", b"UID STORE", b"UID EXPUNGE"])
def test_the_next_command_finishes_the_move_of_one_that_was_killed(hosted, command):
    hosted.relay.hidden = ["MOVE"]
    hosted.with_bills("Gas")

    def kill():
        os.killpg(process.pid, signal.SIGKILL)
        return CUT_BEFORE

    hosted.relay.once(command, kill)
    process = subprocess.Popen(hosted.mailbox.command("sort", "--move"), start_new_session=True)
    assert process.wait() == -signal.SIGKILL
    moved = command != b"UID COPY"
    assert hosted.imported()["Bills"]["filed"] == moved
    assert hosted.places("Gas") == (not moved, moved)
    assert len(hosted.phone.mail("INBOX")) == (not moved)


@pytest.mark.parametrize("provider, hidden, moment", [
    *((provider, hidden, moment) for provider in ("dovecot", "cyrus") for hidden, moment in (
        ([], b"UID MOVE"), (["MOVE"], b"UID COPY"), (["MOVE"], None), (["MOVE"], b"UID STORE"))),
    ("dovecot", ANCIENT, None), ("cyrus", ["MOVE", "CONDSTORE"], b"UID STORE")],
    indirect=["provider"])
def test_a_second_device_wins(hosted, hidden, moment):
    hosted.relay.hidden = hidden
    hosted.with_bills("Gas", "Water")
    hosted.phone.create("Other")
    moved = []

    def meddle(command):
        just_after_copying = hosted.relay.sent(b"UID COPY")[:1] not in ([], [command])
        if not moved and (command.startswith(moment) if moment else just_after_copying):
            moved.append(hosted.phone.move("INBOX", "Gas", "Other"))

    hosted.relay.meddle = meddle
    rows = hosted.records("sort", "--move")
    assert {row["subject"]: bool(row["moved_to"]) for row in rows} == {"Gas": False, "Water": True}
    assert hosted.places("Gas") == (0, 0) and hosted.phone.count("Other", "Gas") == 1
    assert hosted.places("Water") == (0, 1)


@on_both
def test_a_mark_just_before_ours_wins_but_another_flag_does_not(hosted):
    def meddle():
        hosted.phone.act("INBOX", "Gas", "STORE", "+FLAGS", r"(\Deleted)")
        hosted.phone.act("INBOX", "Water", "STORE", "+FLAGS", r"(\Seen)")

    hosted.relay.hidden = ["MOVE"]
    hosted.with_bills("Gas", "Water")
    hosted.relay.once(b"UID STORE", meddle)
    hosted.run("sort", "--move")
    assert hosted.phone.mail("INBOX") == [("Gas", {"\\Deleted"})]
    assert hosted.places("Gas") == (0, 0) and hosted.places("Water") == (0, 1)


def test_after_a_cut_our_copy_goes_only_if_the_other_device_has_one(hosted):
    def meddle():
        hosted.phone.move("INBOX", "Gas", "Other")
        hosted.phone.act("INBOX", "Water", "STORE", "+FLAGS", r"(\Deleted)")
        hosted.phone.act("INBOX", "Water", "EXPUNGE")
        return CUT_BEFORE

    hosted.relay.hidden = ["MOVE"]
    hosted.phone.create("Other")
    hosted.with_bills("Gas", "Water")
    hosted.phone.act("INBOX", "Water", "COPY", "Other")
    hosted.imported()
    hosted.relay.once(b"UID STORE", meddle)
    hosted.run("sort", "--move")
    assert hosted.places("Gas") == (0, 0) and hosted.phone.count("Other", "Gas") == 1
    assert hosted.places("Water") == (0, 1)


@pytest.mark.parametrize("folder", ["Junk", "Gelöschte Elemente", "Bin-with-an-odd-name"])
def test_after_a_cut_a_discarded_copy_does_not_take_the_place_of_ours(hosted, folder):
    hosted.relay.hidden = ["MOVE"]
    hosted.phone.create(folder)
    hosted.with_bills("Gas")
    hosted.phone.act("INBOX", "Gas", "COPY", hosted.phone.name(folder))
    met = hosted.relay.once(b"UID STORE", lambda: CUT_AFTER)
    hosted.run("sort", "--move")
    assert met and hosted.places("Gas") == (0, 1)


@pytest.mark.parametrize("provider, hidden", [("cyrus", []), ("dovecot", ANCIENT)],
                         indirect=["provider"])
def test_watch_files_new_mail_and_learns_a_move(hosted, hidden):
    hosted.relay.hidden = hidden
    hosted.with_bills()
    hosted.run("filing", "on")
    with Terminal(hosted.mailbox.command("watch", hosted.url), "/") as terminal:
        terminal.expect("New mail is filed as it arrives")
        wait_for(lambda: hidden or hosted.relay.sent(b"IDLE"), "IDLE")
        hosted.phone.add("INBOX", message("Water"), now=True)
        hosted.phone.add("INBOX", message("Gas", sender="bank@example.com"), now=True)
        terminal.expect('Filed in Bills: "Gas"')
        hosted.phone.move("INBOX", "Water", "Bills")
        terminal.expect("Learned from 1 move")
    assert hosted.places("Gas") == (0, 1)


def test_a_new_uidvalidity_changes_nothing_that_was_learned(hosted):
    hosted.with_bills("Gas")
    hosted.phone.add("INBOX", message("Private"))
    maildir = hosted.phone.provider.home / hosted.phone.user / "Maildir"

    def renumber():
        for path in [*maildir.glob("dovecot.index*"), *maildir.glob("dovecot.list.index*")]:
            path.unlink()
        first, *lines = (maildir / "dovecot-uidlist").read_text().splitlines()
        swapped = [f"{uid} {line.partition(' ')[2]}" for uid, line in enumerate(lines[::-1], 1)]
        (maildir / "dovecot-uidlist").write_text("\n".join(["3 V7 N3", *swapped, ""]))
        return CUT_BEFORE

    hosted.phone.sign_out()
    met = hosted.relay.once(b"UID MOVE", renumber)
    hosted.run("sort", "--move")
    assert met and hosted.places("Gas") == (0, 1) and hosted.places("Private") == (1, 0)
    with hosted.phone.session() as session:
        assert b"UIDVALIDITY 7" in session.status("INBOX", "(UIDVALIDITY)")[1][0]
    assert hosted.imported()["Bills"]["filed"] == 1


@pytest.mark.parametrize("command, answer", [
    (b"AUTHENTICATE", b"NO [UNAVAILABLE] Later"), (TEXTS, b"NO [THROTTLED] Slow down"),
    (rb"UID FETCH .*HEADER", b"BAD Request is throttled."), (TEXTS, CUT_AFTER)])
def test_throttling_is_waited_out(hosted, command, answer):
    hosted.phone.add("INBOX", message())
    met = hosted.relay.once(command, lambda: answer)
    assert hosted.imported()["INBOX"]["read"] == 1 and met


def test_an_import_that_loses_its_server_fails_and_later_goes_on(hosted):
    hosted.phone.create("A", "B")
    for folder in "AAB":
        hosted.phone.add(folder, message())

    def meddle(command):
        if len(hosted.relay.sent(TEXTS)) > 1:
            return b"NO Closed" if command.startswith(b"AUTH") else (
                None if command == b"CAPABILITY" else CUT_BEFORE)

    hosted.relay.meddle = meddle
    assert "Closed" in hosted.run("import", hosted.url, status=EX_NOPERM).stderr
    hosted.relay.meddle = lambda command: None
    rows = hosted.imported()
    assert [(rows[name]["read"], rows[name]["learned"]) for name in "AB"] == [(0, 2), (1, 1)]


@pytest.mark.parametrize("provider, hidden", [("cyrus", []), ("dovecot", ["MOVE"])],
                         indirect=["provider"])
def test_a_refused_move_is_reported_and_not_finished_later(hosted, hidden):
    hosted.relay.hidden = hidden
    hosted.with_bills("Gas")
    hosted.relay.once(b"UID (MOVE|COPY)", lambda: b"NO [OVERQUOTA] Full (0.1 + 0.2 secs).")
    done = hosted.run("sort", "--move", status=None)
    assert done.returncode != 0 and "[OVERQUOTA] Full.\n" in done.stdout
    hosted.phone.act("INBOX", "Gas", "COPY", hosted.phone.name("Bills"))
    hosted.imported()
    assert hosted.places("Gas") == (1, 1)


@on_both
def test_a_message_is_appended_once_though_the_answer_is_lost(hosted):
    hosted.imported()
    met = hosted.relay.once(b"APPEND", lambda: CUT_AFTER)
    mailbox = hosted.mailbox
    subprocess.run([BUILD / "tests/drivers/refile", mailbox.config, mailbox.store, mailbox.user,
                    "append"], input=message("Notice"), check=True,
                   env={**os.environ, "WHYFOLDER_HELPERS": WHYFOLDER.parent})
    assert met and hosted.phone.mail("INBOX") == [("Notice", set())]


def test_a_damaged_cache_is_made_again(hosted):
    hosted.with_bills("Gas")
    hosted.imported()
    for path in (hosted.mailbox.home / ".cache/whyfolder/imap").iterdir():
        path.write_bytes(path.read_bytes()[:-30] + bytes(30))
    hosted.relay.commands.clear()
    assert hosted.imported()["Bills"]["learned"] == 1
    assert hosted.relay.sent(rb"UID FETCH .*HEADER") and not hosted.relay.sent(TEXTS)


def test_only_the_helper_links_the_imap_library():
    def links(program):
        return b"libetpan" in subprocess.check_output(["ldd", program])

    assert links(WHYFOLDER.with_name("whyfolder-imap"))
    assert not links(WHYFOLDER) and not links(MILTER)
