"""Lists, senders and threads that are filed whatever their words."""

import random

import pytest

from support.mail import message
from support.owner import about, trained


def newsletter(**headers):
    return message("This week", "Offers on kettles.", sender="news@shop.example", **headers)


def post(topic="Garden"):
    return about(topic, list_id="Bees <bees.example.org>")


@pytest.mark.parametrize("headers", [{}, {"list_id": "<news.shop.example>"}])
def test_three_corrections_file_a_newsletter_and_one_takes_it_back(mailbox, headers):
    for _ in range(100):
        mailbox.deliver("INBOX", newsletter(**headers))
    trained(mailbox)
    for _ in range(3):
        assert mailbox.classify(newsletter(**headers))["folder"] is None
        mailbox.run("learn", "News", stdin=newsletter(**headers))
    for command in (["status"], ["import", mailbox.maildir], ["rebuild"]):
        mailbox.run(*command)
        assert mailbox.classify(newsletter(**headers))["folder"] == "News"

    mailbox.run("learn", "INBOX", stdin=newsletter(**headers))
    for command in (["status"], ["import", mailbox.maildir], ["rebuild"]):
        mailbox.run(*command)
        assert mailbox.classify(newsletter(**headers))["folder"] is None


def test_moves_count_in_the_order_made_and_not_by_the_mails_age(mailbox):
    paths = [mailbox.deliver("INBOX", newsletter()) for _ in range(10)]
    trained(mailbox)
    moved = [mailbox.move(path, "News") for path in paths[:4]]
    mailbox.run("import", mailbox.maildir)
    assert "You keep moving" in mailbox.classify(newsletter())["reason"]
    mailbox.move(moved[0], "INBOX")
    mailbox.run("import", mailbox.maildir)
    mailbox.run("rebuild")
    assert mailbox.classify(newsletter())["folder"] is None


def test_a_list_that_mostly_lies_in_one_folder_is_filed_whatever_it_says(mailbox):
    for folder in ("INBOX", "Bees", "INBOX", "Bees"):
        mailbox.deliver(folder, post())
    trained(mailbox)
    assert mailbox.classify(post("Bills"))["folder"] != "Bees"
    mailbox.deliver("Bees", post())
    mailbox.run("import", mailbox.maildir)
    verdict = mailbox.classify(post("Bills"))
    assert verdict["folder"] == "Bees" and "bees.example.org" in verdict["reason"]

    mailbox.deliver("Garden", post())
    mailbox.run("import", mailbox.maildir)
    assert "You keep" not in mailbox.classify(post("Bills"))["reason"]


def test_where_a_senders_mail_merely_lies_is_no_habit(mailbox):
    trained(mailbox)
    assert mailbox.classify(about("Garden", sender="ana@example.net"))["folder"] != "Apollo"


def test_a_sender_with_mail_in_another_folder_gets_no_habit(mailbox):
    trained(mailbox)
    for _ in range(3):
        mailbox.run("learn", "Bills", stdin=about("Bills", sender="ana@example.net"))
    assert mailbox.classify(about("Apollo"))["guess"] == "Apollo"


def test_teaching_in_bulk_makes_no_habit(mailbox):
    mailbox.run("learn", "News", *(mailbox.save(newsletter()) for _ in range(11)))
    assert mailbox.classify(newsletter())["folder"] is None


def test_taking_many_messages_back_at_once_stops_a_habit_too(mailbox):
    paths = [mailbox.deliver("Bees", post()) for _ in range(15)]
    trained(mailbox)
    assert mailbox.classify(post())["folder"] == "Bees"
    mailbox.run("learn", "INBOX", *paths[:11])
    assert mailbox.classify(post())["folder"] is None


def test_correcting_many_misfiled_messages_at_once_changes_the_habit(mailbox):
    trained(mailbox)
    listed = {"list_id": "<news.shop.example>"}
    mailbox.run("learn", "News", *(mailbox.save(newsletter(**listed)) for _ in range(3)))
    mailbox.run("filing", "on")
    filed = [mailbox.save(mailbox.run("filter", stdin=newsletter(**listed), text=False).stdout)
             for _ in range(11)]
    mailbox.run("learn", "Shopping", *filed)
    assert mailbox.classify(newsletter(**listed))["folder"] == "Shopping"


def test_a_reply_follows_its_thread_unless_that_is_switched_off(mailbox):
    mailbox.deliver("Garden", about("Garden", message_id="<root@example.net>"))
    trained(mailbox)
    reply = message("Re: that", "Fine by me.", sender="new@example.com",
                    in_reply_to="<root@example.net>")
    verdict = mailbox.classify(reply)
    assert verdict["folder"] == "Garden" and "conversation" in verdict["reason"]
    mailbox.run("set", "threads", "off")
    assert mailbox.classify(reply)["folder"] is None


METHODS = ["linear", "bayes", "ripper"]
WORK = [f"{stem}{part}" for part in ("bar", "view", "list", "form", "page")
        for stem in "login search export upload theme locale queue index backup editor".split()]
_chance = random.Random()


@pytest.fixture(autouse=True)
def same_mail_in_any_order_of_tests():
    _chance.seed(2)


def notice(kind, **headers):
    """What a code forge sends. All kinds share the list, the sender and the footer."""
    title = " ".join(_chance.sample(WORK, 3))
    subject, text = {
        "review": (f"Review requested: {title}", "Kim has requested your review of this change."),
        "merged": (f"Merged: {title}", "This change was merged into the main branch."),
        "comment": (f"Comment on {title}", "Raj commented: " + " ".join(_chance.sample(WORK, 6))),
    }[kind]
    return message(subject, f"{text}\n\n-- \nYou receive this because you watch the repository.",
                   sender="noreply@forge.example", list_id="<app.forge.example>", **headers)


def holiday():
    plans = _chance.sample("flight hotel beach ferry passport museum luggage villa".split(), 5)
    return message("Our holiday", " ".join(plans) + "\n\nLove, Tom", sender="tom@example.com")


def habits(mailbox):
    return {(row["basis"], row["sender"] or row["list"]): row
            for row in mailbox.records("habit", "list")}


@pytest.mark.parametrize("spacing", [1, 12])
def test_a_few_saved_issues_do_not_outweigh_many_archived_ones(mailbox, spacing):
    saved = {38 - n * spacing for n in range(3)}
    for number in range(39):
        mailbox.deliver("Saved" if number in saved else "Archive",
                        newsletter(list_id="<news.shop.example>"))
    trained(mailbox)
    assert mailbox.classify(newsletter(list_id="<news.shop.example>"))["folder"] is None


@pytest.mark.parametrize("method", METHODS)
def test_three_moves_of_a_friends_holiday_mail_capture_only_holiday_mail(mailbox, method):
    mailbox.run("method", method)
    trained(mailbox, 30)
    for _ in range(3):
        mailbox.run("learn", "Travel", stdin=holiday())
    assert mailbox.classify(holiday())["folder"] == "Travel"
    plea = message("Help", "I'm locked out, call me.\n\nLove, Tom", sender="tom@example.com")
    assert mailbox.classify(plea)["folder"] is None


def test_somebody_whom_the_user_writes_to_forms_no_habit(mailbox):
    mailbox.deliver("Sent", message("my secret", sender="bo@example.org", to="Tom@example.com"))
    trained(mailbox)
    for _ in range(3):
        mailbox.run("learn", "Travel", stdin=holiday())
    dump = mailbox.run("dump").stdout
    assert "my secret" not in dump
    mailbox.run("restore", stdin=dump)
    assert "You keep moving" not in mailbox.classify(holiday())["reason"]
    assert habits(mailbox) == {}


def forge_mail(mailbox, reviews_go_to):
    for _ in range(8):
        mailbox.deliver("Forge", notice("merged"))
        mailbox.deliver(reviews_go_to, notice("review"))
        mailbox.deliver("Forge", notice("comment"))
    trained(mailbox)


def folders_of(mailbox, kind):
    files = [mailbox.save(notice(kind)) for _ in range(8)]
    return {verdict["folder"] for verdict in mailbox.records("classify", *files)}


@pytest.mark.parametrize("method", METHODS)
def test_the_part_of_a_list_that_is_kept_in_the_inbox_stays_there(mailbox, method):
    mailbox.run("method", method)
    forge_mail(mailbox, "INBOX")
    assert folders_of(mailbox, "review") == {None}
    assert folders_of(mailbox, "merged") == folders_of(mailbox, "comment") == {"Forge"}
    assert "Review requested" in habits(mailbox)["kept", "app.forge.example"]["subject"]


@pytest.mark.parametrize("method", METHODS)
def test_a_rescue_is_narrow_and_outlasts_moves_of_other_mail(mailbox, method):
    mailbox.run("method", method)
    forge_mail(mailbox, "Forge")
    assert folders_of(mailbox, "review") == {"Forge"}
    mailbox.run("learn", "INBOX", stdin=notice("review"))
    for kind in ("merged", "comment") * 2:
        mailbox.run("learn", "Forge", *(mailbox.save(notice(kind)) for _ in range(10)))
    for command in ("status", "rebuild"):
        mailbox.run(command)
        assert folders_of(mailbox, "review") == {None}
        assert folders_of(mailbox, "merged") == folders_of(mailbox, "comment") == {"Forge"}

    mailbox.run("learn", "Forge", *(mailbox.save(notice("review")) for _ in range(2)))
    assert folders_of(mailbox, "review") == {"Forge"}


def test_a_block_is_listed_and_lifted_and_that_can_be_tried_undone_and_dumped(mailbox):
    forge_mail(mailbox, "Forge")
    mailbox.run("learn", "INBOX", stdin=notice("review"))
    block = habits(mailbox)["rescued", "app.forge.example"]
    assert (block["kind"], block["folder"]) == ("block", "Forge")
    assert block["id"] in mailbox.run("habit", "list").stdout
    assert "by its id" in mailbox.run("habit", "lift", "app.forge.example", status=64).stderr

    mailbox.run("habit", "lift", block["id"], "--dry-run")
    assert folders_of(mailbox, "review") == {None}
    assert mailbox.records("habit", "lift", block["id"]) == [block]
    assert folders_of(mailbox, "review") == {"Forge"}
    dump = mailbox.run("dump").stdout
    mailbox.run("undo")
    assert folders_of(mailbox, "review") == {None}
    mailbox.run("restore", stdin=dump)
    assert list(habits(mailbox)) == [("lying", "app.forge.example")]


def test_a_habit_says_so_while_nothing_is_filed_into_its_folder(mailbox):
    forge_mail(mailbox, "Forge")
    assert "nothing is filed" not in mailbox.run("habit", "list").stdout
    mailbox.run("filing", "off", "Forge")
    assert ("But nothing is filed there now, because you switched it off."
            in mailbox.run("habit", "list").stdout)


def test_a_lifted_habit_stays_away_until_three_more_moves(mailbox):
    for _ in range(3):
        mailbox.run("learn", "News", stdin=newsletter())
    mailbox.run("habit", "lift", "News@shop.example")
    assert "no habit" in mailbox.run("habit", "lift", "news@shop.example", status=64).stderr
    for _ in range(3):
        mailbox.run("rebuild")
        assert mailbox.classify(newsletter())["folder"] is None
        mailbox.run("learn", "News", stdin=newsletter())
    assert habits(mailbox)["moved", "news@shop.example"]["folder"] == "News"
    assert mailbox.classify(newsletter())["folder"] == "News"


def test_a_move_that_an_import_finds_after_a_rescue_ends_it_however_old_the_mail(mailbox):
    def delivered():
        return f"X-Whyfolder-Status: inbox; mailbox={mailbox.user}\n".encode() + notice("review")

    forge_mail(mailbox, "Forge")
    rescued = mailbox.deliver("Forge", notice("review"))
    mailbox.run("import", mailbox.maildir)
    mailbox.move(rescued, "INBOX")
    mailbox.deliver("Forge", delivered())
    mailbox.run("import", mailbox.maildir)
    assert folders_of(mailbox, "review") == {None}
    moved = [mailbox.deliver("Forge", delivered()) for _ in range(8)]
    mailbox.run("import", mailbox.maildir)
    assert "or a filter" in mailbox.classify(moved[0].read_bytes())["reason"]
    assert "Forge" in folders_of(mailbox, "review")
