"""The set-ups that contrib/ recommends: Postfix that splits first, and Sendmail."""

import os
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from servers import (FORGED, Dovecot, Machine, Milter, OpenDkim, Outside, Postfix, Sendmail, Store,
                     about)
from servers.machine import HOST
from servers.sendmail import SOCKET
from servers.smtp import with_crlf

FOLDERS = {"alice": "Projects/Apollo", "carol": "Raumfähren", "bob": "Hobbies", "dana": "Launches",
           "erik": "Boosters"}
SUBMISSION = ("submission inet n - y - - smtpd -o milter_macro_daemon_name=submission\n"
              "  -o smtpd_relay_restrictions=permit_mynetworks,reject -o mynetworks=127.0.0.0/8\n")


def at(name):
    return f"{name}@example.org"


def populate(store, dovecot, login):
    for name, folder in FOLDERS.items():
        store.enrol(login(name), {"rockets": folder})
        dovecot.create(login(name), folder, "Bait")


@pytest.fixture(scope="module")
def postfix():
    with Machine() as machine:
        store = Store(machine)
        users = [at(name) for name in (*FOLDERS, "full")]
        dovecot = Dovecot(machine, store, users, full=[at("full")])
        populate(store, dovecot, at)
        for user in (at("full"), f"moved@{HOST}", f"away@{HOST}"):
            store.enrol(user, {"rockets": "Secret"})
        server = Postfix(
            machine, dict.fromkeys(users, dovecot), master=SUBMISSION,
            main=f"smtpd_milters = {OpenDkim(machine).milter}\n",
            virtual={at("team"): f"{at('dana')}, {at('erik')}",
                     at("both"): f"{at('alice')}, friend@example.com"},
            aliases={"moved": at("dana"), "away": "friend@example.com"})
        yield SimpleNamespace(machine=machine, dovecot=dovecot, server=server, login=at,
                              milter=Milter(machine, store), outside=Outside(machine),
                              moved=f"moved@{HOST}")


@pytest.fixture(scope="module")
def sendmail():
    with Machine() as machine:
        store = Store(machine, local_domains="example.org")
        dovecot = Dovecot(machine, store, FOLDERS)
        populate(store, dovecot, str)
        store.enrol("moved", {"rockets": "Secret"})
        milter = Milter(machine, store, SOCKET)
        server = Sendmail(machine, dovecot, {"team": "dana, erik", "moved": "dana"})
        yield SimpleNamespace(machine=machine, dovecot=dovecot, server=server, login=str,
                              milter=milter, outside=Outside(machine), moved=at("moved"))


@pytest.fixture(params=["postfix", "sendmail"])
def site(request):
    return request.getfixturevalue(request.param)


def own_copy(site, name, mail):
    """The reader's one copy, which must be filed by their model and hold nobody else's verdict."""
    (copy,) = site.dovecot.copies(site.login(name), mail)
    assert copy.folder == FOLDERS[name]
    assert copy.headers("X-Whyfolder-Folder") == [FOLDERS[name].replace("/", ".")]
    (reason,) = copy.headers("X-Whyfolder-Reason")
    assert FOLDERS[name] in reason
    (status,) = copy.headers("X-Whyfolder-Status")
    assert status.startswith(f"file; mailbox={site.login(name)};")
    assert b"Secret" not in copy.raw and b"Sealed" not in copy.raw
    # Without the milter, Sendmail leaves forged headers whose names mean nothing.
    assert b"Bait" not in copy.raw.replace(b"X-Whyfolder-Novel: Bait", b"", site.login is str)
    return copy


def forged(site, name):
    return FORGED % site.login(name).encode() + about("rockets")


@contextmanager
def milter_out(site, how):
    getattr(site.milter, how)()
    try:
        yield
    finally:
        site.milter.kill()
        site.milter.start()


def test_the_milter_decides_for_a_single_reader(site):
    mail = forged(site, "alice")
    site.server.send(mail, [at("alice")])
    own_copy(site, "alice", mail)
    last = site.milter.log.read_text().splitlines()[-1]
    assert f"outcome=file, mailbox=<{site.login('alice')}>" in last and "NOQUEUE" not in last


def test_every_reader_gets_one_copy_with_their_own_verdict(site):
    mail = FORGED % site.login("bob").encode() + about("rockets", to=at("alice"), cc=at("carol"))
    site.server.send(mail, [at(name) for name in ("alice", "carol", "bob", "team")])
    for name in FOLDERS:
        raw = own_copy(site, name, mail).raw
        for hidden in {"bob", "dana", "erik"} - {name}:
            assert f"{hidden}@".encode() not in raw and FOLDERS[hidden].encode() not in raw


def test_a_verdict_for_another_mailbox_is_replaced_at_delivery(site):
    mail = about("rockets")
    site.server.send(mail, [site.moved])
    assert "outcome=file, mailbox=<moved" in site.milter.log.read_text()
    own_copy(site, "dana", mail)


def test_mail_arrives_when_whyfolder_hangs_at_delivery(sendmail):
    config = sendmail.dovecot.store.config
    usual = config.rename(config.with_suffix(".usual"))
    os.mkfifo(config)
    config.chmod(0o644)
    mail = about("rockets")
    try:
        sendmail.server.send(mail, [sendmail.moved])
    finally:
        usual.replace(config)
    (copy,) = sendmail.dovecot.copies("dana", mail)
    assert copy.folder == "INBOX" and b"whyfolder" not in copy.raw.lower()
    log = sendmail.dovecot.daemon.log.read_text()
    assert "no verdict within" in log and "Panic" not in log


@pytest.mark.parametrize("how", ["kill", "freeze"])
def test_mail_is_delivered_without_the_milter_and_forgeries_are_dropped(site, how):
    mail = forged(site, "alice")
    with milter_out(site, how):
        site.server.send(mail, [at("alice")])
    own_copy(site, "alice", mail)


def test_local_submissions_are_sorted_too(postfix):
    mail = forged(postfix, "alice")
    postfix.server.submit(mail, at("alice"))
    own_copy(postfix, "alice", mail)


def left_the_site(site):
    """The one message that went outside, which must hold no trace of our headers."""
    (mail,) = site.outside.take()
    assert "outcome=file" in site.milter.log.read_text()
    for trace in ("whyfolder", "secret", "apollo", "hobbies", "confidence"):
        assert trace.encode() not in mail.lower()
    return mail


@pytest.mark.parametrize("address", [at("both"), f"away@{HOST}"])
def test_nothing_of_ours_leaves_by_an_alias(postfix, address):
    postfix.server.send(about("rockets"), [address])
    assert b"<friend@example.com>" in left_the_site(postfix)


def test_nothing_of_ours_leaves_by_a_sieve_redirect(postfix):
    postfix.dovecot.set_script(at("bob"), 'if header :is "Subject" "Pass it on" '
                                          '{ redirect "friend@example.com"; }')
    postfix.server.send(about("rockets", subject="Pass it on"), [at("bob")])
    assert b"Subject: Pass it on" in left_the_site(postfix)


def test_nothing_of_ours_leaves_by_a_sieve_reject(postfix):
    postfix.dovecot.set_script(at("bob"), 'require "reject"; if header :is "Subject" "Unwanted" '
                                          '{ reject "No, thanks."; }')
    postfix.server.send(about("rockets", subject="Unwanted"), [at("bob")])
    assert b"\nSubject: Unwanted" in left_the_site(postfix)


@pytest.mark.parametrize("user, padding, options, returned", [
    ("full", 0, [], "message/rfc822"),
    ("full", 2000, [], "text/rfc822-headers"),
    ("alice", 0, ["NOTIFY=SUCCESS"], "text/rfc822-headers"),
], ids=["bounce", "bounce of large mail", "delivery report"])
def test_nothing_of_ours_leaves_in_a_notice(postfix, user, padding, options, returned):
    mail = about("rockets") + b"The booster is nominal, and so is the weather.\n" * padding
    postfix.server.send(mail, [at(user)], options=options)
    notice = left_the_site(postfix).decode()
    assert ("Quota exceeded" if user == "full" else "Successful Mail Delivery") in notice
    # Our headers came last, so not even a folded line of theirs is left.
    returned_headers = notice.split(f"Content-Type: {returned}\n")[1].split("\n\n")[1]
    assert returned_headers.endswith(mail.split(b"\n\n")[0].decode())


def test_an_attached_message_keeps_its_headers(postfix):
    mail = (b"Message-ID: <attached@example.net>\nContent-Type: message/rfc822\n\n"
            + FORGED.replace(b" :", b":") % b"" + about("sketches"))
    postfix.server.send(mail, [at("alice")])
    (copy,) = postfix.dovecot.copies(at("alice"), mail)
    assert copy.raw.endswith(with_crlf(mail.split(b"\n\n", 1)[1]))


def test_opendkim_runs_once_and_sees_the_real_client(postfix):
    mail = about("rockets", sender=at("carol"))
    postfix.server.send(mail, [at("alice"), at("bob")])
    copy = own_copy(postfix, "alice", mail)
    assert len(copy.headers("Authentication-Results")) == 1
    assert not copy.headers("DKIM-Signature")  # as it would for mail from 127.0.0.1


def test_submitted_mail_is_signed_once_and_verifies_after_tagging(postfix):
    mail = about("rockets", sender=at("carol"))
    postfix.server.send(mail, [at("alice"), "friend@example.com"], sender=at("carol"), port=587)
    copy = own_copy(postfix, "alice", mail)
    assert len(copy.headers("DKIM-Signature")) == 1
    for name, arriving, result in [("bob", copy.raw, "pass"),
                                   ("dana", left_the_site(postfix), "pass"),
                                   ("erik", copy.raw.replace(b"Friday", b"Monday"), "fail")]:
        postfix.server.send(arriving, [at(name)])
        (checked,) = postfix.dovecot.copies(at(name), mail)
        assert f"dkim={result}" in checked.headers("Authentication-Results")[0]


def test_the_listener_that_reaches_the_milter_is_chrooted(postfix):
    assert postfix.machine.run("postconf", "-Fh", "127.0.0.1:2527/inet/chroot") == b"y\n"


def test_setting_postfix_up_again_changes_nothing(postfix):
    before = postfix.server.settings()
    postfix.server.setup()
    assert postfix.server.settings() == before
