"""The pages of whyfolder web, for one person."""

import fcntl
import os
import re
import time
from datetime import datetime
from urllib.parse import urlencode

import pytest

from support.mail import message
from support.processes import wait_for
from support.topics import about, fill, imported
from support.watcher import Watcher
from support.web import serving

MARKUP = "<x-evil a='1'>\"&amp;{{token}}"


@pytest.fixture
def web(mailbox):
    imported(mailbox)
    mailbox.deliver("INBOX", about("Garden", 99, subject="Zucchini glut"), flags=None)
    mailbox.run("import", mailbox.maildir)
    with serving(mailbox.command("web")) as client:
        yield client


def eventually(web, words):
    """Opens the list until it has caught up; catching up rests between runs."""
    deadline = time.monotonic() + 90
    while words not in web.get().text:
        assert time.monotonic() < deadline
        web.settle()
        time.sleep(0.2)


def test_the_list_and_the_message_give_the_verdict_of_the_command_line(mailbox, web):
    (record,) = mailbox.records("explain", web.find("Zucchini").split("=")[1])
    assert record["folder"] == "Garden"
    listing = web.get("recent", q="Zucchini").text
    assert "Would go to Garden" in listing and record["reason"] in listing
    page = web.get(web.find("Zucchini"))
    assert record["summary"] in page.text and page.all("button", name="folder", value="Garden")
    assert page.all("mark", **{"class": "chosen"})


@pytest.mark.parametrize("style", ["keywords", "rules", "similar"])
def test_each_tab_gives_that_explanation(mailbox, web, style):
    link = web.find("Zucchini")
    (record,) = mailbox.records("explain", "--style", style, "--instead", "Music",
                                link.split("=")[1])
    text = web.get(f"{link}&style={style}&instead=Music").text
    assert record["chosen"]["heading"] in text and record["other"]["heading"] in text


def test_the_filters_find_unsure_and_misfiled_mail(mailbox, web):
    mailbox.deliver("Music", about("Garden", 98, subject="Astray"))
    mailbox.deliver("INBOX", message("Puzzling", "Quite unlike the rest."), flags=None)
    mailbox.run("import", mailbox.maildir)
    misfiled, unsure = (web.get("recent", show=name).text for name in ("misfiled", "unsure"))
    assert "Astray" in misfiled and "Puzzling" not in misfiled and "Zucchini" not in misfiled
    assert "Puzzling" in unsure and "Zucchini" not in unsure


def test_opening_the_list_catches_up_with_the_mailbox_last_imported(mailbox, web):
    mailbox.deliver("INBOX", message("Only just here"), flags=None)
    eventually(web, "Only just here")


def test_a_mailbox_that_has_gone_is_reported(mailbox, web):
    mailbox.maildir.rename(mailbox.home / "elsewhere")
    eventually(web, "Your mailbox could not be read")


def test_an_empty_store_is_explained_and_not_created(mailbox):
    with serving(mailbox.command("web")) as web:
        assert "whyfolder web ~/Maildir" in web.get().text
        assert "once whyfolder has learned" in web.get("folders").text
        assert "no figures" in web.get("trend").text
        assert "changed nothing yet" in web.get("history").text
    assert not mailbox.store.exists()


def test_a_mailbox_on_the_command_line_is_learned(mailbox):
    fill(mailbox, 2)
    with serving(mailbox.command("web", mailbox.maildir)) as web:
        assert len(web.get("recent").links("message?")) == 6
    assert "nowhere" in mailbox.run("web", "nowhere", status=66).stderr


def test_a_preview_changes_nothing_and_counts_as_a_dry_run_does(mailbox, web):
    (trial,) = mailbox.records("rule", "add", "Music", "tomato", "--dry-run")
    assert trial["broken"] > 0
    preview = web.post("folders", do="rule-add", folder="Music", terms="tomato")
    after, before = trial["after"], trial["before"]
    assert f"{after['misfiled']} of them wrongly (now {before['misfiled']})" in preview.text
    assert f"{trial['broken']} would go to a wrong folder" in preview.text
    assert mailbox.records("history") == []
    done = web.confirm("folders", preview)
    assert f"{after['misfiled']} of them wrongly" in done.text and done.all("button", value="undo")
    assert len(mailbox.records("rule", "list")) == 1


def test_a_form_sent_twice_counts_once(mailbox, web):
    preview = web.post("folders", do="keyword-stronger", folder="Garden", term="mulch")
    web.confirm("folders", preview)
    once = mailbox.records("keyword", "list")
    assert "Done." in web.confirm("folders", preview).text
    assert mailbox.records("keyword", "list") == once
    assert "Nothing has changed yet" not in web.get(preview.link).text


def test_a_preview_that_is_out_of_date_is_shown_afresh_and_keeps_to_its_rule(mailbox, web):
    for term in ("tomato", "mulch"):
        mailbox.run("rule", "add", "Garden", term)
    preview = web.post("folders", do="rule-remove", number=mailbox.records("rule", "list")[1]["id"])
    mailbox.run("undo")
    mailbox.run("rule", "add", "Garden", "orchard")
    assert "a rule has been removed meanwhile" in web.confirm("folders", preview, 422).text
    assert len(mailbox.records("rule", "list")) == 2
    preview = web.post("folders", do="filing-on")
    mailbox.run("undo")
    assert "here is a fresh preview" in web.confirm("folders", preview).text


def test_a_preview_that_later_ones_have_pushed_out_is_shown_afresh(mailbox, web):
    preview = web.post("folders", do="rule-add", folder="Garden", terms="quince")
    for _ in range(10):
        web.request("POST", "folders", urlencode({"token": web.token, "do": "filing-on"}))
    mailbox.run("filing", "off", "Music")
    fresh = web.confirm("folders", preview)
    assert "here is a fresh preview" in fresh.text and not mailbox.records("rule", "list")
    web.confirm("folders", fresh)
    assert [rule["terms"] for rule in mailbox.records("rule", "list")] == [["quince"]]


def test_cancel_after_trying_a_remedy_keeps_what_was_typed(web):
    preview = web.post(web.find("Zucchini"), form="keyword", do="keyword-add", folder="Music",
                       words="glut")
    fields = dict(preview.hidden())
    remedy = web.post(preview.link, do="keyword-strongest", folder="Music", term=fields["term"],
                      first_draft=fields["first_draft"])
    (cancel,) = remedy.all("a", id="cancel")
    assert web.get(cancel["href"]).all("input", name="words", value="glut")


def test_a_picked_word_with_signs_matches_its_message_and_is_quoted_once(mailbox, web):
    words = ("P/L", "401(k)", "C++", "$1,250.00", "AT&T")
    mailbox.deliver("INBOX", message("Signs", " and ".join(words)), flags=None)
    mailbox.run("import", mailbox.maildir)
    for word in words:
        text = web.post(web.find("Signs"), do="keyword-add", folder="Music", words=word).text
        assert "is a keyword for Music" in text and "does not match" not in text
        assert "'\"" not in text


def test_an_empty_inbox_is_not_called_done_while_an_import_runs(mailbox):
    imported(mailbox, 2)
    with serving(mailbox.command("web")) as web:
        # The page that starts an import shows it as running, however quick it is.
        wait_for(lambda: "Looking for mail to sort" in web.get().text, "an import")
        web.settle()
        assert "Nothing is waiting" in web.get(part="live").text


def test_results_do_not_say_that_nothing_was_learned_from_idle_folders(mailbox):
    for seed in range(3):
        mailbox.deliver("Garden", about("Garden", seed, date=datetime(2001, 1, 1 + seed)))
    mailbox.deliver("INBOX", message(), flags=None)
    mailbox.run("import", mailbox.maildir)
    with serving(mailbox.command("web")) as web:
        assert "has learned from 3 messages, but" in web.get("trend").text


def test_a_rule_for_a_new_folder_says_so_and_creates_it(mailbox, web):
    preview = web.post("folders", do="rule-add", folder="Jam", terms="quince")
    assert "It would create the folder Jam" in preview.text
    web.confirm("folders", preview)
    assert (mailbox.maildir / ".Jam/cur").is_dir()
    web.change("folders", do="rule-add", folder="The  Inbox", terms="medlar")
    web.change("folders", do="rule-add", folder="garden", terms="sloe")
    assert [rule["folder"] for rule in mailbox.records("rule", "list")] == [
        "Jam", "INBOX", "Garden"]


def test_an_old_undo_button_takes_back_nothing_else(mailbox, web):
    number = dict(web.change("folders", do="filing-on").hidden())["number"]
    mailbox.run("keyword", "add", "Garden", "mulch")
    assert "no longer the last change" in web.post("history", 422, do="undo", number=number).text
    assert len(mailbox.records("history")) == 2


def test_the_switches_and_boldness_are_stored(mailbox, web):
    web.change("folders", do="filing-on")
    web.change("folders", do="folder-off", folder="Music")
    page = web.change("folders", do="boldness", boldness="careful")
    assert [entry["action"] for entry in mailbox.records("history")] == [
        "set boldness careful", "filing off Music", "set filing on"]
    assert page.all("button", value="careful", **{"aria-pressed": "true"})
    assert page.all("button", **{"aria-label": "File into Music", "aria-checked": "false"})
    assert "Switched off filing into Music" in web.get("history").text


def test_rules_can_be_reordered_and_removed(mailbox, web):
    for term in ("tomato", "mulch", "orchard"):
        mailbox.run("rule", "add", "Garden", term)
    web.change("folders", do="rule-move", number=3, place=2)
    web.change("folders", do="rule-remove", number=1)
    assert [rule["terms"] for rule in mailbox.records("rule", "list")] == [["orchard"], ["mulch"]]


def test_picked_words_are_never_syntax(mailbox, web):
    web.change(web.find("Zucchini"), do="keyword-ignore", words="not:this + that")
    assert [found["term"] for found in mailbox.records("keyword", "list")] == ['"not:this + that"']


def test_a_folder_shows_its_record_words_and_rules_without_a_script(mailbox, web):
    page = web.get(web.get("folder", name="Garden").links("folder?")[0])
    for word in mailbox.records("keyword", "suggest", "Garden")[:3]:
        assert f"{word['term']}{word['there']} of {word['matched']}" in page.text
    assert mailbox.records("rule", "suggest", "Garden")[0]["condition"] in page.text
    assert "30 messages learned from" in page.text and "100% of what is filed here" in page.text


def test_the_chart_and_the_confusions_show_a_misfiled_message(mailbox, web):
    mailbox.deliver("Music", about("Garden", 98))
    mailbox.run("import", mailbox.maildir)
    page = web.get("trend")
    assert page.all("circle") and "MusicGarden" in page.text
    assert "100% of what is filed here" not in web.get("folder", name="Garden").text


@pytest.mark.parametrize("fields, field, problem", [
    ({"do": "keyword-add", "form": "keyword", "folder": "Trash", "words": "x"}, "folder", "Trash"),
    ({"do": "keyword-add", "form": "keyword", "folder": "", "words": "x"}, "folder", "Choose a"),
    ({"do": "rule-add", "form": "rule", "folder": "Music", "terms": "/(/"}, "terms", "/(/"),
])
def test_a_form_error_stands_by_its_field_and_keeps_what_was_typed(web, fields, field, problem):
    page = web.post(web.find("Zucchini"), 422, **fields)
    (place,) = [i for i, (_, found) in enumerate(page.elements) if "aria-invalid" in found]
    assert page.elements[place][1]["name"] == field
    assert page.all("p", role="alert") and problem in page.text
    assert page.all("input", name="words", value="x") or page.all("option", value="Music",
                                                                  selected=None)


def test_a_problem_sends_nobody_to_a_shell(web):
    link = web.find("Zucchini")
    for page in (web.get(link + "&instead=Nowhere", 404),
                 web.post(link, 422, do="keyword-add", form="keyword", folder="Nowhere",
                          words="glut")):
        assert "There is no folder Nowhere." in page.text and '"whyfolder' not in page.text


def test_markup_stays_text_on_every_page(mailbox, web):
    sender = '"<x-evil a=1>" <eve@example.net>'
    mail = message(MARKUP, MARKUP + " quince", sender, html="<x-evil>quince &lt;x-evil></x-evil>")
    mailbox.run("learn", MARKUP, stdin=mail)
    link = web.find("quince")
    folder = "folder?" + urlencode({"name": MARKUP, "whole": 1})
    preview = web.post(link, do="keyword-add", folder=MARKUP, words=MARKUP)
    pages = [preview, web.confirm(link, preview),
             web.change(folder, do="rule-add", folder=MARKUP, terms="quince"),
             web.post(link, 422, do="rule-add", form="rule", folder=MARKUP,
                      terms="/(</textarea>" + MARKUP),
             web.post("", do="learn", message=link.split("=")[1][:8], folder="INBOX"),
             web.get("recent"), web.get(folder), web.get("folders", whole=1), web.get("history"),
             web.get("folder", 404, name=MARKUP + "2")]
    for page in pages:
        assert MARKUP in page.text
        assert not page.all("x-evil") and not any("a" in found for _, found in page.elements)
    assert web.get("recent", q=MARKUP).all("input", name="q", value=MARKUP)


def test_a_busy_store_is_reported_promptly_and_can_still_be_read(mailbox, web):
    preview = web.post("folders", do="filing-on")
    (store,) = mailbox.store.iterdir()
    lock = os.open(store, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    start = time.monotonic()
    assert "whyfolder is busy" in web.confirm("folders", preview, 503).text
    assert time.monotonic() - start < 30
    assert "Filing is off" in web.get("folders").text
    os.close(lock)
    assert "Filing is on" in web.confirm("folders", preview).text


def test_a_damaged_store_gives_a_page_that_says_so(mailbox, web):
    (file,) = mailbox.store.glob("*/data.mdb")
    whole = file.read_bytes()
    file.write_bytes(whole[:10000])
    assert "is damaged" in web.get(status=500).text
    file.write_bytes(whole)
    assert "Zucchini" in web.get().text


def test_leaving_a_message_moves_nothing_even_from_a_page_that_is_out_of_date(mailbox, web):
    fields = dict(web.get().hidden()[2:7])
    (path,) = mailbox.maildir.glob("new/*")
    moved = mailbox.move(path, "Music")
    assert "Left in the inbox" in web.post("", **fields, folder="INBOX").text
    assert moved.exists()


def test_the_choices_for_when_and_the_summary_are_stored(mailbox, web):
    web.change("folders", do="when", when="read")
    page = web.change("folders", do="summary", summary="weekly")
    assert [entry["action"] for entry in mailbox.records("history")] == [
        "set summary weekly", "set when read"]
    assert page.all("button", value="read", **{"aria-pressed": "true"})


def test_a_folder_that_is_held_back_says_whether_rules_still_file_there(mailbox, web):
    mailbox.deliver("2019", message("Old news"))
    mailbox.run("import", mailbox.maildir)
    mailbox.run("filing", "off", "Music")
    assert "Only your own rules file mail here, because" in web.get("folder", name="2019").text
    assert "Not filed into, because" in web.get("folder", name="Music").text


def test_history_moves_back_what_was_filed_and_only_the_filing_that_it_showed(mailbox, web):
    def file(subject):
        mail = message(subject, sender="band@example.net")
        mailbox.deliver("INBOX", mail, None)
        watcher.expect("Filed a message in Music.")
        wait_for(lambda: subject in web.get("history").text, "the filing to be listed")
        return mail, dict(web.get("history").hidden())["filing"]

    assert not web.get("history").all("button", value="undo-filing")
    mailbox.run("rule", "add", "Music", "gig")
    mailbox.run("filing", "on")
    with Watcher(mailbox) as watcher:
        (first, earlier), (second, later) = file("First gig"), file("Second gig")
    assert "can move back" in web.get("recent").text
    history = web.get("history").text
    assert "Filed in Music on arrival: “Second gig”" in history and "moves real mail" in history
    stale = web.post("history", 422, do="undo-filing", filing=earlier)
    assert "no longer the last filing" in stale.text and mailbox.find(second, "Music")
    page = web.post("history", do="undo-filing", filing=later)
    assert "1 message was moved back." in page.text and dict(page.hidden())["filing"] == earlier
    assert mailbox.find(second, "INBOX") and mailbox.find(first, "Music")
    assert len(mailbox.records("history")) == 2


def test_a_list_that_stops_at_its_limit_says_so(mailbox, web):
    for number in range(641):
        mailbox.deliver("INBOX", message(f"Note {number}", sender=f"p{number}@example.com"), None)
    mailbox.run("import", mailbox.maildir)
    for link, query in (("recent", {}), ("", {"all": 1})):
        shorter, longest = (web.get(link, count=count, **query) for count in (320, 5000))
        assert shorter.all("a", id="more") and "These are the newest" not in shorter.text
        assert len(set(longest.links("message?"))) == 640 and not longest.all("a", id="more")
        assert "These are the newest 640." in longest.text


def test_the_page_advises_no_command_where_the_command_line_does(mailbox, web):
    advice = re.compile(r"whyfolder (rule|keyword|habit|folders|filing|learn|status|undo)\b| --\w")
    mailbox.run("filing", "off", "Music")
    mailbox.run("rule", "add", "Garden", "spade")
    mailbox.run("rule", "add", "Garden", "rake")
    for command, form in [
        (["rule", "remove", "7"], {"do": "rule-remove", "number": "7"}),
        (["keyword", "remove", "Garden", "x1"],
         {"do": "keyword-remove", "folder": "Garden", "term": "x1"}),
        (["habit", "lift", "abcdef"], {"do": "habit-lift", "habit": "abcdef"}),
        (["folders", "accept", "Nope"], {"do": "group-accept", "group": "Nope"}),
        (["filing", "on", "Nope"], {"do": "folder-on", "folder": "Nope"}),
    ]:
        complaint = mailbox.run(*command, status=64).stderr
        text = web.post("folders", 422, **form).text
        problem = complaint.partition(": ")[2].partition(";")[0].strip()
        assert advice.search(complaint) and problem.lower() in text.lower()
        assert not advice.search(text)
    assert advice.search(mailbox.run("keyword", "add", "Music", "oboe").stdout)
    text = web.change("folders", do="keyword-add", folder="Music", term="viola").text
    assert "Nothing is filed there" in text and not advice.search(text)


def test_the_page_and_the_command_say_the_same_of_filing(mailbox, web):
    mailbox.run("set", "when", "read")
    said = web.change("folders", do="filing-on").text
    sentence = mailbox.run("filing", "on").stdout.strip()
    assert "a day after you have read it" in sentence and f"Done. {sentence}" in said


def test_a_filed_message_opens_with_what_was_done_though_its_rule_has_gone(mailbox, web):
    mailbox.run("rule", "add", "Music", "gig")
    mailbox.run("filing", "on")
    stamped = mailbox.run("filter", stdin=message("A gig"), text=False).stdout
    mailbox.deliver("Music", stamped, flags=None)
    mailbox.run("rule", "remove", "1")
    mailbox.run("import", mailbox.maildir)
    text = web.get(web.find("gig")).text
    assert "Filed in Music (100% sure). It lies in Music." in text
    assert "This is as things stand now" in text


def test_a_new_rule_says_so_while_filing_is_off(mailbox, web):
    warning = "until you switch filing on"
    assert warning in web.post("folders", do="rule-add", folder="Music", terms="gig").text
    assert warning not in web.post("folders", do="rule-add", folder="INBOX", terms="gig").text
    mailbox.run("filing", "on")
    assert warning not in web.post("folders", do="rule-add", folder="Music", terms="gig").text


def test_a_folder_that_an_mbox_cannot_get_is_refused_on_the_page_itself(mailbox):
    inbox = mailbox.home / "mail/INBOX"
    inbox.parent.mkdir()
    inbox.write_bytes(b"From ana Mon Jan  5 09:00:00 2026\n" + message("Sails"))
    with serving(mailbox.command("web", inbox.parent)) as web:
        page = web.post(web.find("Sails"), 422, do="learn", folder="Boats", create=1)
        assert "mbox files are only read" in page.text and "Sails" in page.text
