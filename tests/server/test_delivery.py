"""From SMTP to IMAP: Postfix with the milter on its one listener, then Dovecot's LMTP and Sieve."""

from types import SimpleNamespace

import pytest

from servers import FORGED, Dovecot, Machine, Milter, Postfix, Store, about
from servers.smtp import SENDER, with_crlf
from servers.whyfolder import POSTFIX_SOCKET
from support.mail import message

ANA, BO, CY, DEE, ED = (f"{name}@example.org" for name in ("ana", "bo", "cy", "dee", "ed"))
ODD = 'a "b" \\ ${user} =?utf-8?q?x?= *'
LONG = "Überlange Namen/" + " ".join(["mit vielen  Wörtern"] * 5)
FOLDERS = {
    ANA: {"rockets": "Projects/Apollo", "sketches": "Entwürfe", "enzymes": "R&D"},
    BO: {"rockets": "Space", "sketches": "Art", "enzymes": "Missing"},
    CY: {"rockets": "Launches"},
    DEE: {},
    ED: {"rockets": ODD, "sketches": LONG},
}


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        store = Store(machine, authserv_id="mx.example.org")
        sent = machine.write("sent", "", 0o666)
        sendmail = machine.write("bin/keep-sent", f"#!/bin/sh\ncat >{sent}\n", 0o755)
        dovecot = Dovecot(machine, store, FOLDERS, settings=f"sendmail_path = {sendmail}\n")
        for user, folders in FOLDERS.items():
            dovecot.create(user, "Bait", *(set(folders.values()) - {"Missing"}))
            if folders:
                store.enrol(user, folders, filing="off" if user == CY else "on")
        store.run(BO, "rule", "add", "Space", "subject:countdown")
        postfix = Postfix(machine, dict.fromkeys(FOLDERS, dovecot), split=False,
                          main="smtpd_milters = unix:whyfolder/milter.sock\n")
        milter = Milter(machine, store, POSTFIX_SOCKET)
        yield SimpleNamespace(store=store, dovecot=dovecot, postfix=postfix, milter=milter,
                              sent=sent)


def deliver(site, mail, user, *recipients):
    site.postfix.send(mail, recipients or [user])
    (copy,) = site.dovecot.copies(user, mail)
    return copy


@pytest.mark.parametrize("user, topic", [(ANA, "rockets"), (ANA, "sketches"), (ANA, "enzymes"),
                                         (BO, "rockets"), (BO, "sketches")])
def test_each_user_finds_mail_in_their_own_folder_with_the_reason(site, user, topic):
    mail = about(topic)
    copy = deliver(site, mail, user)
    (verdict,) = site.store.records(user, "classify", stdin=mail)
    assert copy.folder == FOLDERS[user][topic] == verdict["folder"]
    assert copy.headers("X-Whyfolder-Reason") == [verdict["reason"]]
    assert f"outcome=file, mailbox=<{user}>" in site.milter.log.read_text().splitlines()[-1]
    assert "NOQUEUE" not in site.milter.log.read_text()


@pytest.mark.parametrize("others", [[], [DEE]], ids=["by the milter", "at delivery"])
@pytest.mark.parametrize("topic", ["rockets", "sketches"])
def test_a_folders_name_stays_text(site, topic, others):
    assert deliver(site, about(topic), ED, ED, *others).folder == FOLDERS[ED][topic]


def test_unsure_mail_stays_in_the_inbox(site):
    copy = deliver(site, message("Lunch?", "Noon suits me.", sender="eve@example.com"), ANA)
    assert copy.folder == "INBOX" and not copy.headers("X-Whyfolder-Folder")
    assert copy.headers("X-Whyfolder-Status")[0].startswith("inbox;")


def test_a_user_who_is_not_enrolled_gets_mail_untouched(site):
    mail = about("rockets")
    copy = deliver(site, mail, DEE)
    assert copy.folder == "INBOX" and copy.raw.endswith(with_crlf(mail))
    assert b"whyfolder" not in copy.raw.lower()
    assert not (site.store.path / DEE).exists()


def test_with_filing_off_the_folder_is_only_suggested(site):
    copy = deliver(site, about("rockets"), CY)
    assert (copy.folder, copy.headers("X-Whyfolder-Folder")) == ("INBOX", ["Launches"])
    assert copy.headers("X-Whyfolder-Status")[0].startswith("suggest;")


def test_no_folder_is_created(site):
    copy = deliver(site, about("enzymes"), BO)
    assert (copy.folder, copy.headers("X-Whyfolder-Folder")) == ("INBOX", ["Missing"])


def test_letter_case_and_a_tag_do_not_matter(site):
    assert deliver(site, about("rockets"), BO, "Bo+tag@Example.ORG").folder == "Space"
    assert f"outcome=file, mailbox=<{BO}>" in site.milter.log.read_text().splitlines()[-1]


@pytest.mark.parametrize("user, folder", [(ANA, "Projects/Apollo"), (DEE, "INBOX")])
def test_forged_headers_are_gone_even_behind_a_huge_one(site, user, folder):
    huge = b"X-Huge:" + b" padding padding padding padding padding padding\n" * 1800
    copy = deliver(site, huge + FORGED % user.encode() + about("rockets"), user)
    assert copy.folder == folder and b"Bait" not in copy.raw


def test_each_message_of_a_connection_gets_its_own_verdict(site):
    sent = [(user, about(topic), FOLDERS[user].get(topic, "INBOX")) for user, topic in [
        (ANA, "rockets"), (BO, "rockets"), (DEE, "rockets"), (ANA, "enzymes"), (BO, "sketches")]]
    with site.postfix.session() as session:
        for user, mail, _ in sent:
            session.sendmail(SENDER, [user], with_crlf(mail))
    site.postfix.settle()
    for user, mail, folder in sent:
        assert [copy.folder for copy in site.dovecot.copies(user, mail)] == [folder]


def test_a_copy_shows_nothing_of_a_blind_recipient(site):
    mail = about("rockets", to=ANA)
    copy = deliver(site, mail, ANA, BO, ANA)
    assert copy.folder == "Projects/Apollo"
    assert BO.encode() not in copy.raw and b"Space" not in copy.raw
    assert [copy.folder for copy in site.dovecot.copies(BO, mail)] == ["Space"]


def test_the_users_rules_and_the_spam_filter_come_first(site):
    site.dovecot.set_script(BO, 'require "fileinto"; if header :is "Subject" "Mine" '
                                '{ fileinto "Art"; }')
    assert deliver(site, about("rockets", subject="Mine"), BO).folder == "Art"
    assert deliver(site, about("rockets", x_spam_flag="YES"), BO).folder == "INBOX"
    assert deliver(site, about("rockets", x_spam_flag="NO"), BO).folder == "Space"


@pytest.mark.parametrize("action, folders", [
    ('fileinto "INBOX";', ["INBOX"]), ("discard;", []),
    ('fileinto :copy "Art";', ["Art", "Space"])])
def test_we_file_only_the_copy_that_a_users_rule_leaves_to_be_kept(site, action, folders):
    site.dovecot.set_script(BO, 'require ["copy", "fileinto"]; if header :is "Subject" "Mine" '
                                f"{{ {action} }}")
    mail = about("rockets", subject="Mine")
    site.postfix.send(mail, [BO])
    assert sorted(copy.folder for copy in site.dovecot.copies(BO, mail)) == folders


@pytest.mark.parametrize("action", [r'addflag "\\Flagged";', r'addflag "\\Flagged"; keep;'])
def test_mail_that_the_users_rule_flags_stays_in_the_inbox(site, action):
    site.dovecot.set_script(BO, 'require "imap4flags"; if header :is "Subject" "Mine" '
                                f"{{ {action} }}")
    copy = deliver(site, about("rockets", subject="Mine"), BO)
    assert copy.folder == "INBOX" and rb"\Flagged" in copy.flags
    assert deliver(site, about("rockets"), BO).folder == "Space"


BROKEN = [b"", b"\n", b"no header\n", b" folded\n\nbody\n", b"Subject: no body\n",
          b"Subject: a\nno empty line\n", b"Subject: a\nno header\n\nbody\n"]


@pytest.mark.parametrize("user", [BO, DEE], ids=["enrolled", "not enrolled"])
@pytest.mark.parametrize("forged", [b"", b"X-Whyfolder-Status: file; mailbox=x; confidence=1\n"
                                         b"X-Whyfolder-Folder: Bait\n"], ids=["plain", "forged"])
def test_a_broken_or_empty_message_arrives_by_lmtp_and_by_lda(site, user, forged):
    def inbox():
        return [copy.raw for copy in site.dovecot.copies(user) if copy.folder == "INBOX"]

    before = len(inbox())
    for mail in BROKEN:
        site.dovecot.lmtp(user, forged + mail)
        site.dovecot.lda(user, forged + mail)
    arrived = inbox()[before:]
    assert len(arrived) == 2 * len(BROKEN)
    for mail, by_lmtp, by_lda in zip(BROKEN, arrived[::2], arrived[1::2]):
        text = with_crlf(mail.strip()) if not forged or mail[:1] != b" " else b"body"
        assert text in by_lmtp and text in by_lda
    assert "Panic" not in site.dovecot.daemon.log.read_text()


@pytest.mark.parametrize("others", [[], [DEE]], ids=["by the milter", "at delivery"])
@pytest.mark.parametrize("topic, subject", [("rockets", "News"), ("sketches", "Countdown")],
                         ids=["habit", "rule"])
def test_mail_that_fails_dmarc_here_is_not_filed(site, others, topic, subject):
    ours, theirs = (about(topic, subject=subject, authentication_results=f"{host}; dmarc=fail")
                    for host in ("mx.example.org", "lists.example.net"))
    copy = deliver(site, ours, BO, BO, *others)
    assert copy.folder == "INBOX" and "DMARC" in copy.headers("X-Whyfolder-Reason")[0]
    assert deliver(site, theirs, BO, BO, *others).folder == "Space"


def sent_by_script(site, script, mail):
    """What the site's sendmail_path is given, before any mail server could tidy it."""
    site.sent.write_bytes(b"")
    site.dovecot.set_script(ED, script)
    try:
        site.postfix.send(mail, [ED])
    finally:
        site.dovecot.set_script(ED, "")
    return site.sent.read_bytes().replace(b"\r\n", b"\n")


def test_a_rejection_returns_the_senders_headers_and_none_of_ours(site):
    mail = about("sketches", x_last="one")
    notice = sent_by_script(site, 'require "reject"; if exists "X-Whyfolder-Folder" '
                                  '{ reject "No, thanks."; }', mail)
    assert b"No, thanks." in notice and b"\nX-Last: one\n" in notice and notice.endswith(b"--\n")
    for trace in (b"whyfolder", b"=?utf-8?", b"vielen", b"confidence"):
        assert trace not in notice.lower()


@pytest.mark.parametrize("kind", ["report; report-type=disposition-notification", "signed"])
def test_a_redirect_loses_our_headers_and_keeps_its_body_even_if_that_is_a_rejection(site, kind):
    body = (b"--b\nContent-Type: message/rfc822\n\nMessage-ID: <dovecot-1-1-0@example.com>\n"
            b"X-Whyfolder-Reason: one\n two\n\nX-Whyfolder-Folder: Text\n--b--\n")
    mail = (b"Message-ID: <dovecot-2-2-%d@example.com>\nFrom: eve@example.com\n"
            b"Auto-Submitted: auto-replied (rejected)\nMIME-Version: 1.0\n"
            b"Content-Type: multipart/%s; boundary=b\n\n" % (len(kind), kind.encode())) + body
    sent = sent_by_script(site, 'if exists "X-Whyfolder-Status" { redirect "al@example.com"; }',
                          mail)
    headers, sent_body = sent.split(b"\n\n", 1)
    assert b"whyfolder" not in headers.lower() and sent_body == body
