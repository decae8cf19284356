"""Learning from a real Dovecot: moves by IMAP, the timer's import through doveadm, and mbsync."""

import json
import shlex
from types import SimpleNamespace

import pytest

from servers import Dovecot, Machine, Store, about, lessons, wait_for
from servers.dovecot import by_version, imap_name, message_id
from servers.smtp import with_crlf
from support import SOURCE
from support.account import Account
from support.mail import message

NAMES = "ana bo cy dee ed flo gus hal"
ANA, BO, CY, DEE, ED, FLO, GUS, HAL = USERS = [f"{name}@example.org" for name in NAMES.split()]

# Compressed mdbox, all folders below the inbox, a public namespace of no well-known name, and a
# key and an included file that the mail user cannot read.
UNUSUAL = """
namespace inbox {
  inbox = yes
  prefix = INBOX.
  separator = .
  mailbox Trash {
    special_use = \\Trash
  }
}
namespace team {
  type = public
  prefix = Team.
  separator = .
  subscriptions = no
}
!include /etc/dovecot/secret.conf
""" + by_version("""
mail_location = mdbox:~/mdbox
mail_plugins = acl zlib
ssl_key = </etc/dovecot/key
namespace team {
  location = mdbox:~/team
}
plugin {
  zlib_save = gz
  acl = vfile:/etc/dovecot/rights
}
""", """
mail_driver = mdbox
mail_path = ~/mdbox
mail_plugins = acl mail_compress
mail_compress_write_method = gz
acl_driver = vfile
namespace team {
  mail_path = ~/team
  acl authenticated {
    rights = lrwstipekxa
  }
}
""")


class Site:
    def __init__(self, machine, number, prefix="", **settings):
        self.prefix = prefix
        self.store = Store(machine, f"site{number}",
                           dovecot_config=f"/etc/dovecot/{number or ''}/dovecot-{number}.conf")
        self.dovecot = Dovecot(machine, self.store, USERS, number, **settings)

    def name(self, folder):
        return imap_name(folder if folder.startswith(("INBOX", "Team")) else self.prefix + folder)

    def session(self, user):
        return self.dovecot.imap(user)

    def fill(self, user, **folders):
        """Makes folders and puts mail in them, unseen by the hook."""
        for folder, mails in folders.items():
            name = folder if folder == "INBOX" else self.prefix + folder
            if folder != "INBOX":
                self.dovecot.doveadm("mailbox", "create", "-u", user, name)
            for mail in mails:
                self.dovecot.doveadm("save", "-u", user, "-m", name, stdin=mail)

    def move(self, user, mail, source, target, command="MOVE"):
        with self.session(user) as session:
            session.create(self.name(target))
            session.select(self.name(source))
            (uids,) = session.uid("SEARCH", "HEADER", "Message-ID", f'"{message_id(mail)}"')[1]
            assert session.uid(command, uids.split()[-1], self.name(target))[0] == "OK"

    def deliver(self, user, mail):
        """Returns the folder that it was filed into."""
        self.dovecot.lda(user, mail)
        found = self.dovecot.doveadm("-f", "json", "fetch", "-u", user, "mailbox", "header",
                                     "message-id", message_id(mail))
        (row,) = json.loads(found)
        return row["mailbox"].removeprefix(self.prefix)

    def status(self, user):
        """Once the moves have been learned, which nothing here asks for."""
        return wait_for(lambda: [status for status in self.store.records(user, "status")
                                 if status["moves_waiting"] == 0], "the learner")[0]

    def folders(self, user):
        return {folder["name"]: (folder["examples"], folder["hold"])
                for folder in self.status(user)["folders"] if folder["name"] != "INBOX"}

    def timer(self, *users):
        unit = (SOURCE / "contrib/systemd/whyfolder-import.service").read_text()
        command = shlex.split(unit.split("ExecStart=")[1].splitlines()[0])
        assert command[:2] == ["whyfolder", "users"]
        output = self.store.users(*command[2:], "--json", *users)
        return [json.loads(line) for line in output.splitlines()]


@pytest.fixture(scope="module")
def sites():
    with Machine() as machine:
        machine.write("etc/dovecot/key", "for root alone\n", 0o600)
        machine.write("etc/dovecot/secret.conf", "doveadm_password = secret\n", 0o600)
        machine.write("etc/dovecot/rights", "Team* authenticated lrwstipekxa\n")
        yield SimpleNamespace(plain=Site(machine, 0),
                              unusual=Site(machine, 1, "INBOX.", settings=UNUSUAL))


@pytest.fixture(params=["plain", "unusual"])
def site(request, sites):
    return getattr(sites, request.param)


def test_moving_mail_changes_where_the_next_goes_and_so_does_moving_it_back(site):
    site.store.users("add", ANA)
    site.store.run(ANA, "filing", "on")
    for mail in lessons("rockets")[:3]:
        assert site.deliver(ANA, mail) == "INBOX"
        site.move(ANA, mail, "INBOX", "Entwürfe & Co/Apollo")
    assert site.status(ANA)["last_learned"]["from"] == "moves in your mail program"
    assert site.folders(ANA) == {"Entwürfe & Co/Apollo": (3, "none")}
    mail = about("rockets")
    assert site.deliver(ANA, mail) == "Entwürfe & Co.Apollo"

    site.move(ANA, mail, "Entwürfe & Co/Apollo", "INBOX")
    site.status(ANA)
    assert site.deliver(ANA, about("rockets")) == "INBOX"
    assert site.timer(ANA) == [{"mailbox": ANA, "messages": 5, "read": 5, "moved": 0}]
    assert site.status(ANA)["messages"] == 5


def test_move_copy_and_append_each_teach_once_and_a_b_b_a_ends_in_a(site):
    restless, copied = message("Restless"), message("Copied")
    site.fill(BO, INBOX=[restless, copied])
    site.store.users("add", BO)
    for source, target in [("INBOX", "A"), ("A", "B"), ("B", "B"), ("B", "A")]:
        site.move(BO, restless, source, target, "COPY" if source == target else "MOVE")
    site.move(BO, copied, "INBOX", "C", "COPY")
    with site.session(BO) as session:
        session.create(site.name("D"))
        assert session.append(site.name("D"), None, None, with_crlf(message()))[0] == "OK"
        session.select(site.name("A"))
        assert session.search(None, "DELETED")[1] == [b""]
    expected = {"A": (1, "none"), "B": (0, "none"), "C": (1, "none"), "D": (1, "none")}
    assert site.folders(BO) == expected
    site.timer(BO)
    assert site.folders(BO) == expected


def test_trash_and_other_peoples_folders_never_become_targets(sites):
    site = sites.unusual
    targets = ["Trash", "Junk", "Archive/2020", "Team/sales", "Own", "Lent"]
    mails = [message() for _ in targets]
    site.fill(CY, INBOX=mails)
    site.store.users("add", CY)
    for mail, target in zip(mails, targets):
        site.move(CY, mail, "INBOX", target)
    assert set(site.folders(CY)) == {"Own", "Lent"}
    site.dovecot.doveadm("acl", "set", "-u", CY, "INBOX.Lent", f"user={BO}", "lookup", "read")
    site.timer(CY)
    assert site.folders(CY) == {"Own": (1, "none"), "Lent": (1, "shared")}


def test_a_user_who_is_not_enrolled_gets_no_store_from_moves_or_the_timer(sites):
    site, mail = sites.plain, message()
    site.store.users("add", CY)
    site.fill(DEE, INBOX=[mail])
    site.move(DEE, mail, "INBOX", "Folder")
    assert DEE not in [row["mailbox"] for row in site.timer()]
    assert not (site.store.path / DEE).exists()
    assert "Error" not in site.dovecot.daemon.log.read_text()


def test_a_renamed_folder_keeps_all_and_a_deleted_one_gets_no_more_mail(site):
    stray = message("Stray")
    site.fill(ED, Space=lessons("rockets"), Art=lessons("sketches"), INBOX=[stray])
    site.store.users("add", ED)
    for command in (["filing", "on"], ["keyword", "add", "Space", "booster"],
                    ["rule", "add", "Space", "subject:orbit"], ["rule", "add", "Art", "easel"]):
        site.store.run(ED, *command)
    with site.session(ED) as session:
        assert session.rename(site.name("Space"), site.name("Work/Launches"))[0] == "OK"
        assert session.delete(site.name("Art"))[0] == "OK"
    site.dovecot.doveadm("move", "-u", ED, f"{site.prefix}Work.Launches", "mailbox", "INBOX",
                         "all")

    assert site.timer(ED) == [{"mailbox": ED, "messages": 5, "read": 0, "moved": 1}]
    assert site.folders(ED) == {"Art": (4, "deleted"), "Work/Launches": (5, "none")}
    assert [row["folder"] for row in site.store.records(ED, "keyword", "list")] == ["Work/Launches"]
    for mail in (about("rockets"), message("Low orbit")):
        assert site.deliver(ED, mail) == "Work.Launches"
    for mail in (about("sketches"), message("An easel")):
        assert site.store.records(ED, "classify", stdin=mail)[0]["folder"] is None


def test_doveadm_gives_the_very_message_whatever_its_bytes_and_folder(site):
    latin = b"Subject: Caf\xe9\nContent-Type: text/plain; charset=iso-8859-1\n\nna\xefve\n"
    mails = [latin, b"Subject: no line end\n\na\f\nuid: 1\nsize.physical: 1\ntext:\nb",
             with_crlf(message()), message(body="unbrokenly\n" * 30000)]
    site.fill(FLO, **{"x*": mails, "xy": [message()], "a -u b": [message()]})
    site.store.users("add", FLO)
    lines = map(json.loads, site.store.run(FLO, "dump").splitlines())
    kept = {line["id"]: line["digest"]["text"] for line in lines if line.get("lies_in") == ["x*"]}
    read = [site.store.records(FLO, "inspect", stdin=mail)[0] for mail in mails]
    assert kept == {digest["id"]: digest["text"] for digest in read}
    assert site.status(FLO)["messages"] == 6


def test_all_that_dovecot_knows_can_be_enrolled_and_nobody_else(sites):
    store = Store(sites.plain.store.machine, "all", dovecot_config="/etc/dovecot/dovecot-0.conf")
    store.users("add", "nobody@example.org", status=67)
    store.users("add", "*", status=64)
    store.users("add", "--all")
    assert sorted(path.name for path in store.path.iterdir()) == USERS
    assert {path.stat().st_uid for path in store.path.rglob("*")} == {store.path.stat().st_uid}
    assert store.path.stat().st_uid != 0


MBSYNC = """
IMAPStore far
Host 127.0.0.1
Port 1430
User {user}
Pass any
SSLType None
AuthMechs LOGIN

MaildirStore near
Inbox {inbox}
{layout}

Channel all
Far :far:
Near :near:
Patterns *
Create Both
Expunge Both
SyncState *
"""


@pytest.mark.parametrize("user, nested", [(GUS, False), (HAL, True)], ids=["Maildir++", "nested"])
def test_mbsync_carries_a_sort_and_its_undoing_with_nothing_lost_or_doubled(sites, tmp_path, user,
                                                                            nested):
    site = sites.plain
    backlog = [about("rockets"), about("rockets"), message("Personal")]
    site.fill(user, INBOX=backlog, **{"Work.Space": lessons("rockets")})
    with site.session(user) as session:
        session.select("INBOX")
        session.store("1", "+FLAGS", r"(\Seen \Flagged)")
    local = Account(tmp_path, user)
    top = tmp_path / "Mail"
    top.mkdir()
    (tmp_path / "mbsyncrc").write_text(MBSYNC.format(
        user=user, inbox=top / "INBOX" if nested else top,
        layout=f"Path {top}/\nSubFolders Verbatim" if nested else "SubFolders Maildir++"))

    def synced():
        for _ in range(2):
            site.store.machine.run("mbsync", "-c", tmp_path / "mbsyncrc", "all")
        rows = json.loads(site.dovecot.doveadm("-f", "json", "fetch", "-u", user,
                                               "mailbox flags hdr.message-id", "all"))
        assert len(rows) == len([*top.glob("**/cur/*"), *top.glob("**/new/*")]) == 7
        found = {row["hdr.message-id"]:
                 (row["mailbox"], row["flags"].replace("\\Recent", "").split()) for row in rows}
        return [found[message_id(mail)] for mail in backlog]

    flags = ["\\Flagged", "\\Seen"]
    at_first = synced()
    assert at_first == [("INBOX", flags), ("INBOX", []), ("INBOX", [])]
    local.run("import", top)
    local.run("sort", "--move", top)
    assert synced() == [("Work.Space", flags), ("Work.Space", []), ("INBOX", [])]
    local.run("import", top)
    assert [local.records("status")[0][key] for key in ("filed", "by_hand")] == [2, 0]
    local.run("undo")
    assert synced() == at_first
    local.run("import", top)
    assert [local.records("status")[0][key] for key in ("filed", "by_hand")] == [0, 0]
