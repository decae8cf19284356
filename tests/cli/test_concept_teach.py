"""Teaching a concept, and seeing what it has learned."""

import re
import shutil
import struct
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.account import Account
from support.pictures import carrying, chart, disc, examples, landscape, mosaic, receipt, save


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    account = Account(tmp_path_factory.mktemp("stock"))
    kinds = {f"{draw.__name__}s": save(account.home / "in", draw, range(14))
             for draw in (receipt, landscape, disc)}
    account.run("concept", "pool", "add", "in")
    return SimpleNamespace(store=account.store, **kinds)


@pytest.fixture
def taught(mailbox, stock):
    shutil.copytree(stock.store, mailbox.store)
    mailbox.run("concept", "teach", "Receipt",
                *examples(stock.receipts[:2], [stock.landscapes[0], stock.discs[0]]))
    return mailbox


def paths(records):
    return {Path(record["file"]) for record in records}


def standing(mailbox):
    (concept,) = mailbox.records("concept", "list")
    return concept["yes"], concept["no"]


@pytest.mark.parametrize("scorer", ["kernel", "nearest"])
def test_the_kind_that_was_taught_ranks_first_and_matches(taught, stock, scorer):
    assert taught.records("concept", "teach", "receipt", "--scorer", scorer)[0]["scorer"] == scorer
    ranking = taught.records("concept", "rank", "receipt")
    assert len(ranking) == 42 and paths(ranking[:14]) == set(stock.receipts)
    assert paths(row for row in ranking if row["matches"]) == set(stock.receipts)
    assert not list(taught.home.glob("*.png"))


@pytest.mark.parametrize("view", ["global", "global --neighbors", "projected",
                                  "projected --neighbors", "certain"])
def test_each_view_shows_both_sides(taught, stock, view):
    shown = taught.records("concept", "overview", "receipt", "--method", *view.split())
    assert paths(row for row in shown if row["side"] == "yes") == set(stock.receipts)
    assert len(paths(shown)) == len(shown) == 42
    assert any(row["neighbor"] for row in shown) == ("neighbors" in view)


@pytest.mark.parametrize("command", [["overview"], ["rank", "--from", "15"]], ids=lambda c: c[0])
def test_teach_takes_the_numbers_of_the_contact_sheet(taught, command):
    listing = taught.run("concept", *command, "receipt").stdout
    sheet = taught.home / "whyfolder-receipt.png"
    assert sheet.name in listing and sheet.stat().st_mode & 0o077 == 0
    assert sheet.read_bytes()[:4] == b"\x89PNG"
    assert min(struct.unpack(">II", sheet.read_bytes()[16:24])) > 3 * 128
    numbered = {int(line.split()[0]): line.split()[2].rstrip(",")
                for line in listing.splitlines() if "/in/" in line}
    taught.run("concept", "teach", "receipt", "--yes", "20,22-23", "--yes", "30")
    yes = {row["file"] for row in taught.records("concept", "rank", "receipt")
           if row["taught"] == "yes" and "receipt-" not in Path(row["file"]).name}
    assert yes == {numbered[number] for number in (20, 22, 23, 30)}
    assert "to 42" in taught.run("concept", "teach", "receipt", "--no", "43", status=64).stderr


def test_the_sheet_can_go_to_standard_output(taught):
    png = taught.run("concept", "overview", "receipt", "--sheet", "-", text=False).stdout
    assert png.startswith(b"\x89PNG") and png[-8:-4] == b"IEND"


def test_strictness_moves_the_boundary(taught):
    def matches(strictness):
        taught.run("concept", "strictness", "receipt", str(strictness))
        return sum(row["matches"] for row in taught.records("concept", "rank", "receipt"))

    assert matches(99) < matches(50) < matches(1)


def test_an_example_can_change_sides_be_dropped_and_be_undone(taught, stock):
    before = taught.records("concept", "rank", "receipt")
    taught.run("concept", "teach", "receipt", "--no", stock.receipts[0])
    assert standing(taught) == (1, 3)
    taught.run("concept", "teach", "receipt", "--drop", stock.receipts[0])
    assert standing(taught) == (1, 2)
    taught.run("concept", "delete", "receipt")
    assert taught.records("concept", "list") == []
    for _ in range(3):
        taught.run("undo")
    assert taught.records("concept", "rank", "receipt") == before


def test_status_asks_for_the_kind_of_example_that_is_lacking(taught, stock):
    def advice():
        return taught.records("concept", "status", "receipt")[0]["advice"]

    said = taught.run("concept", "teach", "receipt", *examples(stock.receipts[2:4])).stdout
    assert advice() == "more_pool" and "only near copies" in said and "expect" not in said.lower()
    assert taught.records("concept", "status", "receipt")[0]["expected"] is None
    taught.run("concept", "pool", "add", *save(taught.home / "more", disc, range(20, 80)))
    assert advice() == "more_yes"
    # Marking a picture and taking it back are steps, but they teach nothing.
    for option in ("--yes", "--drop") * 2:
        taught.run("concept", "teach", "receipt", option, stock.receipts[4])
    assert advice() == "more_yes"
    said = taught.run("concept", "teach", "receipt", "--yes", stock.receipts[4]).stdout
    assert advice() == "more_no" and "more “no” examples" in said
    said = taught.run("concept", "teach", "receipt", *examples(no=stock.discs[1:4])).stdout
    assert "expect about 10 hits and 0 misses" in said and "You can stop" in said
    taught.run("concept", "strictness", "receipt", "99")
    assert "0 hits and 10 misses" in taught.run("concept", "status", "receipt").stdout
    assert advice() == "more_yes"


@pytest.mark.parametrize("strictness", ["3", "50", "80"])
def test_a_pictures_side_is_what_happens_to_it_in_mail(taught, strictness):
    taught.run("concept", "strictness", "receipt", strictness)
    shown = taught.records("concept", "overview", "receipt")
    letters = [taught.save(carrying(Path(row["file"]).read_bytes())) for row in shown]
    assert [row["side"] == "yes" for row in shown] == [
        verdict["concepts"] == ["receipt"] for verdict in taught.records("classify", *letters)]


def test_a_varied_kind_moves_no_mail_until_there_is_a_pool(mailbox, stock):
    said = mailbox.run("concept", "teach", "bright", *examples(
        [stock.receipts[0], stock.landscapes[0]], stock.discs[:2])).stdout
    assert "matches no mail yet, because it knows too few other pictures" in said
    mailbox.run("rule", "add", "Bright", "image:bright")
    mailbox.run("rule", "add", "Dark", "from:example.net", "not:image:bright")
    mail = carrying(receipt(0))
    assert mailbox.classify(mail)["folder"] is None
    assert not any(row["matches"] or row["side"] == "yes"
                   for row in mailbox.records("concept", "overview", "bright"))
    mailbox.run("concept", "pool", "add", *save(mailbox.home / "more", disc, range(20, 70)))
    assert mailbox.classify(mail)["folder"] == "Bright"


@pytest.mark.parametrize("count", [1, 8])
def test_only_near_copies_can_do_without_a_pool(mailbox, stock, count):
    """Discs differ from each other, however well they stand out against a few receipts."""
    (concept,) = mailbox.records("concept", "teach", "disc",
                                 *examples(stock.discs[:count], stock.receipts[:8]))
    assert concept["readiness"] == "needs_pool"
    assert mailbox.classify(carrying(disc(0)))["concepts"] == []


def test_the_nearest_scorer_finds_most_of_a_varied_kind(mailbox):
    charts, mosaics = (save(mailbox.home / "in", draw, range(count))
                       for draw, count in ((chart, 28), (mosaic, 60)))
    mailbox.run("concept", "pool", "add", "in")
    mailbox.run("concept", "teach", "chart", "--scorer", "nearest",
                *examples(charts[:8], mosaics[:8]))
    matching = paths(row for row in mailbox.records("concept", "rank", "chart")
                     if row["matches"] and not row["taught"])
    assert len(matching & set(charts)) >= 10 and len(matching - set(charts)) <= 2


def test_more_like_one_picture_needs_no_concept_yet(taught, stock):
    ranking = taught.records("concept", "rank", "new", "--like", stock.discs[3])
    assert ranking[0]["file"] == str(stock.discs[3]) and paths(ranking[:14]) == set(stock.discs)
    said = taught.run("concept", "rank", "new", "--like", stock.discs[3],
                      "--sheet", taught.home / "sheet.png").stdout
    assert "likeness out of 100" in said and f"1  100  {stock.discs[3]}" in said


def test_a_dry_run_counts_the_pictures_that_would_change_sides(taught):
    before = taught.run("dump").stdout
    said = taught.run("concept", "strictness", "receipt", "99", "--dry-run").stdout
    assert "0 would start to match and 14 would stop" in said
    said = taught.run("concept", "strictness", "receipt", "50", "--dry-run").stdout
    assert "No picture in the pool would start or stop" in said
    assert taught.run("dump").stdout == before


def test_rules_keywords_and_groups_follow_a_renaming(taught):
    taught.run("group", "add", "paper", "image:Receipt", "invoice")
    taught.run("rule", "add", "Receipts", "image:RECEIPT + not:subject:receipt")
    taught.run("keyword", "add", "Bills", "image:receipt")
    assert "1 rule, 1 keyword and 1 group" in taught.run(
        "concept", "rename", "receipt", "Till Slip").stdout
    assert taught.records("rule", "list")[0]["terms"] == ['image:till slip + not:subject:receipt']
    assert "image:receipt" not in taught.run("dump").stdout.lower()
    verdict = taught.classify(carrying(receipt(50)))
    assert (verdict["folder"], verdict["concepts"]) == ("Receipts", ["till slip"])
    assert "already" in taught.run("concept", "rename", "till slip", "till slip", status=64).stderr


def test_deleting_takes_its_rules_so_that_a_new_concept_cannot_inherit_them(taught, stock):
    taught.run("rule", "add", "Receipts", "image:Receipt", "from:example.net")
    taught.run("rule", "add", "Music", "violin")
    before = taught.run("dump").stdout
    assert "1 rule that names it is deleted" in taught.run("concept", "delete", "receipt").stdout
    assert [rule["folder"] for rule in taught.records("rule", "list")] == ["Music"]
    taught.run("concept", "teach", "receipt", *examples(stock.discs[:3], stock.receipts[:3]))
    assert taught.classify(carrying(disc(50)))["folder"] is None
    for _ in range(2):
        taught.run("undo")
    assert taught.run("dump").stdout == before


def test_a_concept_that_a_group_names_as_a_plain_word_is_not_deleted(taught):
    taught.run("group", "add", "kinds", "receipt")
    taught.run("rule", "add", "Receipts", "image:group:kinds")
    assert "through a group" in taught.run("concept", "delete", "receipt", status=64).stderr
    assert standing(taught) == (2, 2)


def test_a_concept_goes_back_to_before_a_step_that_hurt(taught, stock):
    taught.run("concept", "teach", "receipt", *examples(stock.receipts[2:6], stock.discs[1:5]))
    good = taught.records("concept", "rank", "receipt")
    taught.run("concept", "teach", "receipt", *examples([stock.discs[6]], [stock.receipts[7]]))
    (status,) = taught.records("concept", "status", "receipt")
    assert status["best_step"] == 2
    taught.run("concept", "back", "receipt")
    assert taught.records("concept", "rank", "receipt") == good
    taught.run("undo")
    assert standing(taught) == (7, 7)


def test_explain_names_the_nearest_examples_and_adds_nothing(taught, stock):
    (unseen,) = save(taught.home, landscape, [99])
    (reason,) = taught.records("concept", "explain", unseen)
    assert not reason["matches"] and sum(reason["rests_on"].values()) == pytest.approx(1)
    assert max(reason["nearest"], key=lambda example: example["likeness"])["file"] == str(
        stock.landscapes[0])
    text = taught.run("concept", "explain", "receipt", stock.receipts[5]).stdout
    assert "looks like a receipt" in text and "texture" in text
    assert len(taught.records("concept", "pool", "list")) == 42


def test_a_restored_concept_ranks_the_same(taught, tmp_path):
    taught.run("concept", "strictness", "receipt", "60")
    other = Account(tmp_path / "other")
    dump = taught.run("dump").stdout
    other.run("restore", stdin=dump)
    assert other.run("dump").stdout == dump
    for command in (["rank", "receipt"], ["list"]):
        assert other.records("concept", *command) == taught.records("concept", *command)


def test_a_concept_starts_from_an_overview_and_needs_both_sides(mailbox):
    assert "pool is empty" in mailbox.run("concept", "overview", "new", status=64).stderr
    save(mailbox.home / "in", disc, [1, 2, 3])
    mailbox.run("concept", "pool", "add", "in")
    assert "no --yes example" in mailbox.run("concept", "overview", "new").stdout
    assert "until it has a “yes”" in mailbox.run("concept", "teach", "new", "--no", "1").stdout
    assert "no --yes example" in mailbox.run("concept", "rank", "new", status=64).stderr
    mailbox.run("concept", "teach", "new", "--yes", "1")
    assert "until it has a “no”" in mailbox.run("concept", "status", "new").stdout
    assert all(0 < row["score"] < 1 for row in mailbox.records("concept", "rank", "new"))


def test_mistakes_are_named_and_change_nothing(taught, stock):
    before = taught.run("dump").stdout
    for arguments, status, words in [
        (["rank", "reciept"], 64, 'did you mean "receipt"'),
        (["teach", "receipt"], 64, "--yes and --no"),
        (["teach", "receipt", "--yes", "3"], 64, "no contact sheet"),
        (["teach", "receipt", "--yes", "missing.png"], 66, "missing.png"),
        (["teach", "receipt", *examples(stock.discs[5:6], stock.discs[5:6])], 64, "two sides"),
        (["teach", " ", "--yes", stock.discs[5]], 64, "name"),
        (["teach", "receipt", "--scorer", "best"], 64, "kernel or nearest"),
        (["strictness", "receipt", "100"], 64, "1 to 99"),
        (["overview", "receipt", "--method", "all"], 64, "global, projected or certain"),
        (["rank", "receipt", "--from", "0"], 64, "1 to 42"),
        (["back", "receipt", "7"], 64, "no step 7"),
    ]:
        assert words in taught.run("concept", *arguments, status=status).stderr
    assert taught.run("dump").stdout == before


def test_every_command_has_help_with_an_example(mailbox):
    names = re.findall(r"^  (concept(?: [a-z]+)+)  ", mailbox.run("concept", "--help").stdout, re.M)
    assert len(names) == 14
    for name in names:
        text = mailbox.run(*name.split(), "--help").stdout
        assert f"whyfolder {name}" in text.partition("Example:")[2]
        assert max(map(len, text.splitlines())) <= 80, name
