"""The pages for image concepts."""

import pytest

from support.pictures import carrying, disc, examples, landscape, receipt, save
from support.topics import imported
from support.web import serving

LINK = "concept?name=receipt"
VIEWS = {"global": ["global"], "global-neighbours": ["global", "--neighbors"],
         "projected": ["projected"], "projected-neighbours": ["projected", "--neighbors"],
         "certain": ["certain"]}


@pytest.fixture
def pool(mailbox):
    """Each picture's id by its file's name."""
    for draw in (receipt, landscape, disc):
        save(mailbox.home / "pictures", draw, range(8))
    mailbox.run("concept", "pool", "add", "pictures")
    return {found["file"].rpartition("/")[2]: found["id"]
            for found in mailbox.records("concept", "pool", "list")}


@pytest.fixture
def web(mailbox, pool):
    mailbox.run("concept", "teach", "receipt", *examples(
        [pool["receipt-0.png"], pool["receipt-1.png"]],
        [pool["disc-0.png"], pool["landscape-0.png"]]))
    with serving(mailbox.command("web")) as client:
        yield client


def test_the_five_views_show_what_the_command_line_does(mailbox, web):
    for view, options in VIEWS.items():
        shown = [image["alt"] for image in web.get(f"{LINK}&view={view}").all("img")[1:]]
        wanted = mailbox.records("concept", "overview", "receipt", "--method", *options)
        assert shown == [found["file"].rpartition("/")[2] for found in wanted]


def test_a_preview_shows_the_pictures_that_would_change_sides(mailbox, web):
    preview = web.post(LINK, do="concept-delete")
    assert "0 would start to match 8 would stop" in preview.text
    assert {image["alt"][:7] for image in preview.all("img")[1:]} == {"receipt"}
    assert len(mailbox.records("concept", "list")) == 1
    web.confirm(LINK, preview)
    assert mailbox.records("concept", "list") == []


def test_examples_are_listed_and_can_be_taken_back(mailbox, web, pool):
    link = LINK + "&view=examples"
    assert sorted(image["alt"] for image in web.get(link).all("img")[1:]) == [
        "disc-0.png", "landscape-0.png", "receipt-0.png", "receipt-1.png"]
    web.change(link, do="unmark", picture=[pool["receipt-0.png"], pool["receipt-1.png"]])
    assert mailbox.records("concept", "list")[0]["yes"] == 0


def test_strictness_is_checked_and_stored(mailbox, web):
    page = web.post(LINK, 422, do="strictness", form="strictness", strictness="200")
    assert "from 1 to 99" in page.text
    web.change(LINK, do="strictness", strictness="80")
    assert mailbox.records("concept", "list")[0]["strictness"] == 80


def test_the_curve_advises_to_stop_and_leads_back(mailbox, web, pool):
    for number in range(2, 6):
        web.change(LINK, do="mark-yes", picture=pool[f"receipt-{number}.png"])
    page = web.get(LINK + "&part=quality")
    assert len(page.all("circle")) == 5 and "You can stop" in page.text
    web.change(LINK, do="concept-back", step=2)
    assert mailbox.records("concept", "list")[0]["yes"] == 3


def test_mail_with_such_pictures_can_be_filed(mailbox, web):
    page = web.change(LINK, do="concept-rule", folder="Receipts")
    assert page.all("button", value="rule-remove")
    assert mailbox.classify(carrying(receipt(50)))["folder"] == "Receipts"


def test_a_picture_cannot_be_named_by_its_path(mailbox, web):
    (path,) = save(mailbox.home / "private", receipt, [70])
    web.post(LINK, 422, do="mark-yes", picture=path, after=mailbox.records("history")[0]["number"])
    assert len(mailbox.records("concept", "pool", "list")) == 24


def test_collected_pictures_are_our_own_thumbnails_and_their_names_stay_text(mailbox):
    name = "\"><x-evil a='1'>.png"
    mailbox.deliver("INBOX", carrying(receipt(1), name=name))
    imported(mailbox, 1)
    with serving(mailbox.command("web")) as web:
        web.post("concepts", do="collect")
        web.settle()
        page, letter = web.get("concept", name="<x-evil>"), web.get(web.find("promised"))
        assert name in letter.text and not page.all("x-evil") and not letter.all("x-evil")
        (image,) = page.all("img", alt=name)
        thumbnail = web.get(image["src"])
        assert thumbnail.headers["Content-Type"] == "image/jpeg"
        assert thumbnail.body.startswith(b"\xff\xd8")
