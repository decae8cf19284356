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


def selected(page):
    return {box["value"] for box in page.all("input", type="checkbox") if "checked" in box}


def test_the_five_views_show_what_the_command_line_does(mailbox, web):
    for view, options in VIEWS.items():
        shown = [image["alt"] for image in web.get(f"{LINK}&view={view}").all("img")[1:]]
        wanted = mailbox.records("concept", "overview", "receipt", "--method", *options)
        assert shown == [found["file"].rpartition("/")[2] for found in wanted]


def test_a_preview_shows_the_pictures_that_would_change_sides(mailbox, web):
    preview = web.post(LINK, do="concept-delete")
    assert "0 would start to match and 8 would stop" in preview.text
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
    assert len(web.get(link).all("img")[1:]) == 2
    page = web.change(link, do="unmark", picture=[pool["disc-0.png"], pool["landscape-0.png"]])
    assert page.all("button", value="concept-delete")
    web.change(link, do="concept-delete")
    assert mailbox.records("concept", "list") == []


def test_a_preview_shows_the_selection_and_cancel_keeps_it(web, pool):
    chosen = [pool["receipt-4.png"], pool["receipt-5.png"]]
    preview = web.post(LINK, do="mark-yes", picture=chosen)
    assert [image["src"] for image in preview.all("img", alt="A selected picture")] == [
        f"thumbnail?id={picture}" for picture in chosen]
    link = "concept?" + preview.all("a", id="cancel")[0]["href"].partition("?")[2]
    assert selected(web.get(link)) == set(chosen)
    assert selected(web.change(link, do="mark-yes", picture=chosen)) == set()


def test_a_concept_is_renamed_and_shows_a_rule_typed_in_capitals(mailbox, web):
    mailbox.run("rule", "add", "Receipts", "image:Receipt")
    assert web.get(LINK).all("button", value="rule-remove")
    page = web.change(LINK, do="concept-rename", new_name="Bill")
    assert page.all("button", value="rule-remove") and "is renamed to" in page.text
    assert mailbox.records("concept", "list")[0]["name"] == "bill"
    preview = web.post("concept?name=bill", do="concept-delete")
    assert "rule that names it is deleted" in preview.text


def test_every_picture_can_be_reached_and_removed(mailbox, web):
    mailbox.run("concept", "pool", "add", *save(mailbox.home / "more", disc, range(100, 170)))
    everything = {found["id"] for found in mailbox.records("concept", "pool", "list")}
    for link in ("concepts", LINK + "&view=all"):
        first = web.get(link)
        second = web.get(first.all("a", rel="next")[0]["href"])
        assert not second.all("a", rel="next")
        assert {box["value"] for page in (first, second)
                for box in page.all("input", type="checkbox")} == everything
    web.change("concepts", do="pool-remove", picture=everything.pop())
    assert {found["id"] for found in mailbox.records("concept", "pool", "list")} == everything


def test_strictness_is_checked_and_stored(mailbox, web):
    page = web.post(LINK, 422, do="strictness", form="strictness", strictness="200")
    assert "from 1 to 99" in page.text
    web.change(LINK, do="strictness", strictness="80")
    assert mailbox.records("concept", "list")[0]["strictness"] == 80


def test_the_curve_advises_to_stop_and_leads_back(mailbox, web, pool):
    mailbox.run("concept", "pool", "add", *save(mailbox.home / "more", disc, range(20, 80)),
                *save(mailbox.home / "more", receipt, range(20, 28)))
    for number in range(2, 6):
        web.change(LINK, do="mark-yes", picture=pool[f"receipt-{number}.png"])
    assert "needs more “no” examples" in web.get(LINK + "&part=quality").text
    web.change(LINK, do="mark-no", picture=[pool[f"disc-{number}.png"] for number in (1, 2, 3)])
    page = web.get(LINK + "&part=quality")
    assert len(page.all("circle")) == 6 and "You can stop" in page.text
    web.change(LINK, do="concept-back", step=2)
    assert mailbox.records("concept", "list")[0]["yes"] == 3


def test_mail_with_such_pictures_can_be_filed(mailbox, web):
    page = web.change(LINK, do="concept-rule", folder="Receipts")
    assert page.all("button", value="rule-remove")
    assert mailbox.classify(carrying(receipt(50)))["folder"] == "Receipts"


def test_a_picture_cannot_be_named_by_its_path(mailbox, web):
    (path,) = save(mailbox.home / "private", receipt, [70])
    web.post(LINK, 422, do="mark-yes", picture=path, after=mailbox.records("history")[0]["number"])
    web.get(f"{LINK}&like={path}", 404)
    assert len(mailbox.records("concept", "pool", "list")) == 24


def test_collected_pictures_are_our_own_thumbnails_and_their_names_stay_text(mailbox):
    name = "\"><x-evil a='1'>.png"
    mailbox.deliver("INBOX", carrying(receipt(1), name=name))
    imported(mailbox, 1)
    with serving(mailbox.command("web")) as web:
        web.post("concepts", do="collect")
        web.settle()
        assert "Collecting added 1 picture from 1 message" in web.get("concepts").text
        page, letter = web.get("concept", name="<x-evil>"), web.get(web.find("promised"))
        assert name in letter.text and not page.all("x-evil") and not letter.all("x-evil")
        (image,) = page.all("img", alt=name)
        thumbnail = web.get(image["src"])
        assert thumbnail.headers["Content-Type"] == "image/jpeg"
        assert thumbnail.body.startswith(b"\xff\xd8")
        # Teaching can start from the message's own picture.
        (start,) = letter.all("a", title=f"Find more like {name}")
        like = web.get(start["href"]).all("input", name="like")[0]["value"]
        assert web.get("concept", name="new", like=like).all("img")[1]["alt"] == name
