"""Mail is read as its reader sees it: character sets, senders, links, headers and languages."""

import base64
import json

import pytest

from milter_client import commands, strings
from support.mail import message
from support.milter import start
from support.owner import fill, trained


def raw(subject=b"Hello", body=b"Hello", kind="text/plain", sender=b"ana@example.net"):
    return (b"From: %s\nSubject: %s\nMessage-ID: <1@example.net>\nContent-Type: %s\n\n%s\n"
            % (sender, subject, kind.encode(), body))


def inspect(mailbox, mail):
    return mailbox.records("inspect", stdin=mail)[0]


def encoded(label, data):
    return b"=?%s?B?%s?=" % (label.encode(), base64.b64encode(data))


@pytest.mark.parametrize("label, text, data", [
    ("Shift_JIS", "㈱山﨑 ③", "㈱山﨑 ③".encode("cp932")),
    ("ISO-2022-JP", "①髙橋 ｱ", b"\x1b$B-!|b66\x1b(B \x1b(I1\x1b(B"),
    ("ks_c_5601-1987", "햏자 쀍", "햏자 쀍".encode("cp949")),
    ("gb2312", "朱镕基", "朱镕基".encode("gbk")),
    ("iso-8859-1", "“Café” – 5 €", "“Café” – 5 €".encode("cp1252")),
    ("koi8-r", "Привет", "Привет".encode("koi8-r")),
])
def test_a_label_means_what_mail_programs_mean_by_it(mailbox, label, text, data):
    split = encoded(label, data[:3]) + b"\n " + encoded(label, data[3:])
    for subject in (encoded(label, data), split, data):
        read = inspect(mailbox, raw(subject, data, f"text/plain; charset={label}"))
        assert (read["subject"], read["text"]) == (text, text)


def test_a_page_names_its_own_character_set_unless_the_message_does(mailbox):
    page = '<meta http-equiv="Content-Type" content="text/html; charset=koi8-r"><p>Привет'
    for data, kind in ((page.encode("koi8-r"), "text/html"), (page.encode(), "text/html"),
                       (page.encode("cp1251"), "text/html; charset=windows-1251")):
        assert inspect(mailbox, raw(body=data, kind=kind))["text"] == "Привет"


@pytest.mark.parametrize("mail, stored_id", [
    (raw(sender=b"tidy[bot] <bot@example.org>"),
     "f9ac2fd0933b8302037ca4a8a1ef64df"),
    (raw("Привет".encode("koi8-r"), kind="text/plain; charset=koi8-r"),
     "8d46d59b0013bd9238866b095ef676db"),
    (raw(body="㈱山﨑".encode("cp932"), kind="text/plain; charset=shift_jis"),
     "91bf8847632e3024140eaaf86b9783ca"),
    (raw(encoded("cp949", "햏자".encode("cp949"))),
     "76d01366259e4ffa38f080b117c5d548"),
    (raw(body=b"<meta charset=koi8-r>\xf0\xd2", kind="text/html"),
     "8f80773aeda60bf47355b0a5913b5117"),
], ids=range(5))
def test_reading_better_leaves_the_id_that_version_0_1_gave(mailbox, mail, stored_id):
    assert inspect(mailbox, mail)["id"] == stored_id


def test_unquoted_brackets_in_a_name_cost_no_address(mailbox):
    read = inspect(mailbox, b"From: tidy[bot] <bot@example.org>\nTo: [ops] Bo <bo@example.org>,\n"
                            b' "Cy [x]" <cy@[192.0.2.1]>\n\nHello\n')
    assert (read["from"], read["recipients"]) == ("bot@example.org",
                                                  ["bo@example.org", "cy@[192.0.2.1]"])


@pytest.mark.parametrize("link", [
    "https://nam02.safelinks.protection.outlook.com/?url=https%3A%2F%2Fmy-wiki.example%2Fa&data=1",
    "https://urldefense.proofpoint.com/v1/url?u=https://my-wiki.example/a&k=1",
    "https://urldefense.proofpoint.com/v2/url?u=https-3A__www.my-2Dwiki.example_a&d=1",
    "https://urldefense.com/v3/__https://my-wiki.example__;!!abc$",
    "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Furldefense.com%2Fv3%2F"
    "__https%3A%2Fmy-wiki.example%2Fa__%3B!!abc%24&data=1",
])
def test_a_wrapped_link_counts_as_the_real_one(mailbox, link):
    for mail in (message(body=f"See {link} now"), message(html=f'<a href="{link}">Look at it</a>')):
        assert inspect(mailbox, mail)["link_hosts"] == ["my-wiki.example"]


def through_group(group="office@groups.example", **headers):
    return message(sender=f"\"'Water Co' via Office\" <{group}>", to=group,
                   list_id="<office.groups.example>", x_original_sender="bills@water.example",
                   **headers)


def test_a_groups_author_counts_but_is_no_way_round_dmarc(mailbox):
    mailbox.run("rule", "add", "Bills", "from:water.example")
    passed = {"authentication_results": "mx.example.org; dmarc=pass header.from=groups.example"}
    assert mailbox.classify(through_group())["folder"] == "Bills"
    assert mailbox.classify(message(x_original_sender="bills@water.example"))["folder"] is None
    assert mailbox.classify(through_group(**passed))["folder"] is None

    mailbox.run("learn", "Office", stdin=through_group(**passed))
    assert mailbox.classify(through_group(**passed))["folder"] == "Bills"
    for forged in (through_group("other@groups.example", **passed),
                   through_group(**passed, x_original_authentication_results="mx; dmarc=fail")):
        assert mailbox.classify(forged)["folder"] is None


def test_only_a_bcc_is_to_the_address_that_it_was_delivered_to(mailbox):
    mailbox.run("rule", "add", "Choir", "to:choir@example.org")
    received = "by mx.example.org for <Choir@example.org>; Thu, 1 Jan 2026 10:00:00 +0000"
    for headers, folder in (({"x_original_to": "choir@example.org"}, "Choir"),
                            ({"received": received}, "Choir"),
                            ({"delivered_to": "choir@example.org", "list_id": "<a.example>"}, None),
                            ({"delivered_to": "choir@example.org",
                              "x_original_to": "cy@example.net"}, None)):
        assert mailbox.classify(message(to="cy@example.net", **headers))["folder"] == folder


@pytest.mark.parametrize("term, matches", [
    ("header:List-Unsubscribe", True),
    ("header:X-GitHub-Reason=Team_Mention", True),
    ("header:X-GitHub-Reason: team_mention + is:automatic", True),
    ("header:x-github-reason=/^team/ not:header:precedence", True),
    ("header:X-GitHub-Reason=mention", False),
    ("header:List", False),
])
def test_a_term_asks_for_a_header(mailbox, term, matches):
    mailbox.run("rule", "add", "Forge", term)
    mail = message(list_unsubscribe="<mailto:off@example.org>", x_github_reason="team_mention")
    assert (mailbox.classify(mail)["folder"] == "Forge") == matches


def test_a_header_that_the_milter_and_an_import_would_see_differently_is_refused(mailbox):
    assert "not kept" in mailbox.run("rule", "add", "A", "header:Status=RO", status=64).stderr
    assert '"to:"' in mailbox.run("rule", "add", "A", "header:Delivered-To", status=64).stderr


def notice(reason):
    return message("Pull request", "See the change.", "forge@example.org", x_github_reason=reason)


def test_marks_are_learned_and_an_import_fills_them_in_for_older_mail(mailbox):
    for _ in range(15):
        fill(mailbox, 1, ["Garden"])
        mailbox.deliver("Mentions", notice("mention"))
        mailbox.deliver("Watched", notice("subscribed"))
    mailbox.run("import", mailbox.maildir)
    whole = mailbox.records("dump")
    older = json.loads(json.dumps(whole))
    for line in older:
        for name in ("headers", "author", "author_name", "aliases", "authentication_results"):
            line.get("digest", {}).pop(name, None)

    def guesses():
        return [mailbox.classify(notice(reason))["guess"] for reason in ("mention", "subscribed")]

    def digests(lines):
        return [line["digest"] for line in lines if line["type"] == "message"]

    assert guesses() == ["Mentions", "Watched"]
    assert "the header x-github-reason: mention" in mailbox.classify(notice("mention"))["reason"]
    mailbox.store = mailbox.home / "older"
    mailbox.run("restore", stdin="".join(json.dumps(line) + "\n" for line in older).encode())
    assert len(set(guesses())) == 1 and digests(mailbox.records("dump")) == digests(older)
    mailbox.run("import", mailbox.maildir)
    assert guesses() == ["Mentions", "Watched"]
    assert digests(mailbox.records("dump")) == digests(whole)


def test_reasons_and_suggestions_pass_over_common_words_in_any_language(mailbox):
    def letter(number):
        return message("Ihre Stromrechnung",
                       "Bitte go read help, du hast mich und Ihr Zählerstand.",
                       f"a{number}@b{number}.example")

    for number in range(12):
        mailbox.deliver("Strom", letter(number))
    trained(mailbox)
    said = " ".join([
        mailbox.classify(letter(99))["reason"],
        *(word["term"] for word in mailbox.records("keyword", "suggest", "Strom")),
        *(term for rule in mailbox.records("rule", "suggest", "Strom") for term in rule["terms"]),
    ]).lower()
    words = set(said.replace('"', " ").replace(":", " ").replace(",", " ").split())
    assert "stromrechnung" in words
    assert not words & {"ihre", "ihr", "du", "mich", "bitte", "go", "read", "help"}


def test_the_milter_finds_a_bccs_alias_in_the_envelope(mailbox):
    mailbox.run("rule", "add", "Choir", "to:choir+alto@example.org")
    said = commands(message(to="undisclosed-recipients:;"), [mailbox.user])
    original = strings(b"<bo@example.org>", b"ORCPT=rfc822;choir+2Balto@example.org")
    with start(mailbox) as milter, milter.connect() as connection:
        connection.say(said)
        assert connection.finish().header("X-Whyfolder-Folder") is None
        connection.say((letter, original if letter == b"R" else data) for letter, data in said)
        assert connection.finish().header("X-Whyfolder-Folder") == "Choir"


def test_a_word_that_is_common_only_in_another_language_is_still_telling(mailbox):
    def letter(number):
        return message("Your car", "The car is ready.", f"a{number}@b{number}.example")

    for number in range(12):
        mailbox.deliver("Garage", letter(number))
    trained(mailbox)
    assert '"car"' in mailbox.classify(letter(99))["reason"]
    assert [word["term"] for word in mailbox.records("keyword", "suggest", "Garage")] == ["car"]


def test_raw_bytes_in_an_encoded_word_have_that_words_character_set(mailbox):
    subject = b"=?iso-8859-1?Q?Fr\xf6sche?= \xf0\xd2"
    for label, text in (("koi8-r", "Frösche Пр"), ("iso-8859-1", "Frösche ðÒ")):
        mail = raw(subject, kind=f"text/plain; charset={label}")
        assert inspect(mailbox, mail)["subject"] == text
