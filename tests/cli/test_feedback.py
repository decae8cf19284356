"""What holds for all feedback: it lasts, it can be tried and undone, and a slip changes nothing."""

import pytest

from support.account import Account
from support.mail import message
from support.topics import about, fill, imported

CHANGES = [
    ("keyword", "add", "Music", "tomato"),
    ("keyword", "stronger", "Garden", "zeppelin"),
    ("keyword", "weaker", "Garden", "tomato"),
    ("keyword", "against", "Garden", "tomato"),
    ("keyword", "ignore", "tomato"),
    ("keyword", "remove", "weekend"),
    ("rule", "add", "Boats", "tomato"),
    ("rule", "move", "2", "1"),
    ("rule", "remove", "1"),
    ("group", "add", "crew", "kim@example.org"),
    ("group", "remove", "crew", "ana@example.org"),
    ("cotrain",),
    ("set", "language", "german"),
    ("method", "bayes"),
    ("filing", "off", "Garden"),
]
PROBES = [message("Zeppelins"), message("tomato weekend"), message("Gondolas"),
          message("Hello", sender="ana@example.org")]


@pytest.fixture
def advised(mailbox):
    mailbox.deliver("INBOX", message("Zeppelin hangar"), flags=None)
    imported(mailbox, 10)
    mailbox.run("group", "add", "crew", "ana@example.org", "raj@example.org")
    mailbox.run("keyword", "add", "Garden", "zeppelin")
    mailbox.run("keyword", "ignore", "weekend")
    mailbox.run("rule", "add", "Garden", "gondola")
    mailbox.run("rule", "add", "Music", "from:group:crew")
    return mailbox


def verdicts(mailbox):
    found = mailbox.records("classify", *map(mailbox.save, PROBES))
    return [{**verdict, "file": None} for verdict in found]


def state(mailbox):
    return mailbox.run("dump").stdout, mailbox.records("history"), verdicts(mailbox)


def files(mailbox):
    return {path: path.read_bytes() for path in mailbox.store.rglob("*")
            if path.is_file() and "lock" not in path.name}


def test_every_change_can_be_tried_then_made_and_then_undone(advised):
    before = state(advised)
    for change in CHANGES:
        stored = files(advised)
        (preview,) = advised.records(*change, "--dry-run")
        assert preview["judged"] == 30 and files(advised) == stored, change

        advised.run(*change)
        assert advised.run("dump").stdout != before[0], change
        assert change[0] in advised.records("history")[0]["action"], change
        advised.run("undo")
        assert state(advised) == before, change


@pytest.mark.parametrize("change", [("keyword", "add", "A", "b"), ("rule", "add", "A", "b"),
                                    ("group", "add", "a", "b"), ("learn", "A"), ("forget",),
                                    ("set", "boldness", "bold"), ("cotrain",)])
def test_a_dry_run_enrols_nobody(mailbox, change):
    output = mailbox.run(*change, "--dry-run", stdin=message()).stdout
    assert "no sorted mail" in output and "nothing has changed" in output
    assert not mailbox.store.exists()


def test_a_dry_run_counts_and_names_what_it_would_fix_and_break(mailbox):
    fill(mailbox)
    mailbox.deliver("Music", message("Oboe reeds", "oboe", "first@example.com"))
    mailbox.deliver("Garden", about("Garden", 50, subject="An oboe in the shed"))
    mailbox.run("import", mailbox.maildir)

    (preview,) = mailbox.records("rule", "add", "Music", "oboe", "--dry-run")
    assert (preview["judged"], preview["fixed"], preview["broken"]) == (92, 1, 1)
    assert [(m["effect"], m["subject"], m["after"]) for m in preview["messages"]] == [
        ("broken", "An oboe in the shed", "Music"), ("fixed", "Oboe reeds", "Music")]
    assert preview["after"]["misfiled"] == preview["before"]["misfiled"] + 1
    output = mailbox.run("rule", "add", "--dry-run", "Music", "oboe").stdout
    assert "fix 1 and misfile 1" in output and "but belongs in Garden" in output


def test_a_dry_run_does_not_call_mail_misfiled_that_would_stay_in_the_inbox(mailbox):
    fill(mailbox)
    mailbox.run("import", mailbox.maildir)
    (preview,) = mailbox.records("rule", "add", "INBOX", "tomato", "--dry-run")
    output = mailbox.run("rule", "add", "--dry-run", "INBOX", "tomato").stdout
    assert preview["broken"] > 0 and "and misfile 0." in output and "wrong folder" not in output
    assert f"{preview['broken']} would stay in the inbox for you to sort" in output


def test_why_not_says_how_far_behind_the_other_folder_is(mailbox):
    fill(mailbox)
    mailbox.run("import", mailbox.maildir)
    mail = about("Garden")
    (why,) = mailbox.records("explain", "--instead", "Music", stdin=mail)
    ahead = why["balance"]["percent"]
    output = " ".join(mailbox.run("explain", "--instead", "Music", stdin=mail).stdout.split())
    assert ahead > 50 and f"{ahead}% speaks for Garden and {100 - ahead}% for Music" in output


@pytest.mark.parametrize("term, count", [
    ("oboes", 4), ("subject:oboe", 1), ("body:oboe", 3), ("=oboes", 1), ("oboe reeds", 1),
    ("oboe+not:reed", 3), ("Häuser", 1), ("wills", 1), ("ignoramus", 1),
    ("from:ANA@example.net", 5), ("from:ana@example.net+subject:oboe", 1)])
def test_a_track_record_counts_words_wherever_they_stand(mailbox, term, count):
    """Most are counted from lessons, which leave out stop words and stem each language its way."""
    mailbox.run("keyword", "ignore", "ignoramus")
    for subject, body in [("Oboe", "ignoramus"), ("One", "two oboes"), ("Two", "oboe reeds"),
                          ("Three", "it will come"),
                          ("Vier", "Die Oboe und das Haus sind nicht mit der Post gekommen")]:
        mailbox.deliver("Music", message(subject, body))
    mailbox.run("import", mailbox.maildir)
    assert f"It matches {count} sorted" in mailbox.run("rule", "add", "Music", term).stdout


def test_a_dry_run_judges_each_message_before_the_model_has_seen_it(mailbox):
    fill(mailbox)
    lone = message("Oboe reeds", "oboe", "first@example.com")
    mailbox.deliver("Zither", lone)
    mailbox.run("import", mailbox.maildir)
    assert mailbox.classify(lone)["guess"] == "Zither"
    (preview,) = mailbox.records("keyword", "add", "Zither", "oboe", "--dry-run")
    assert [(m["effect"], m["after"]) for m in preview["messages"]] == [("guess_fixed", "Zither")]


def test_a_dry_run_of_a_correction_shows_its_effect_on_other_messages(mailbox):
    fill(mailbox)
    mailbox.deliver("Zither", message("Oboe reeds", "oboe", "first@example.com"))
    mailbox.run("import", mailbox.maildir)
    other = message("More oboe reeds", "oboe", "first@example.com")
    (preview,) = mailbox.records("learn", "Zither", "--dry-run", stdin=other)
    assert preview["messages"][0]["subject"] == "Oboe reeds"
    assert preview["messages"][0]["effect"] in ("fixed", "guess_fixed")


def test_a_dry_run_does_not_grade_our_own_filing_or_the_message_it_names(mailbox):
    paths = fill(mailbox, 10)
    mailbox.deliver("Garden", about("Garden", x_whyfolder_folder="Garden",
                                    x_whyfolder_status="file; confidence=0.99"))
    mailbox.run("import", mailbox.maildir)
    assert mailbox.records("set", "threads", "off", "--dry-run")[0]["judged"] == 30
    assert mailbox.records("forget", paths["Music"][0], "--dry-run")[0]["judged"] == 29


def test_a_dry_run_of_switching_filing_on_shows_what_would_move(mailbox):
    imported(mailbox)
    (preview,) = mailbox.records("filing", "on", "--dry-run")
    assert preview["before"]["filed"] == 0 and preview["fixed"] == preview["after"]["filed"] > 0


def test_feedback_outlasts_rebuild_import_method_and_language(advised):
    given = advised.records("keyword", "list"), advised.records("rule", "list")
    for command in (["rebuild"], ["import", advised.maildir], ["method", "ripper"],
                    ["method", "linear"], ["set", "language", "none"]):
        advised.run(*command)
        assert (advised.records("keyword", "list"), advised.records("rule", "list")) == given
        assert "your keyword" in advised.classify(message("Zeppelin"))["reason"]
        assert advised.classify(message("Gondola"))["folder"] == "Garden"
    assert advised.classify(message("Gondolas"))["folder"] is None


def test_feedback_follows_a_renamed_folder_even_if_given_under_the_new_name(advised):
    advised.folder("Garden").rename(advised.maildir / ".Allotment")
    advised.run("rule", "add", "Allotment", "spade")
    advised.run("import", advised.maildir)
    assert advised.classify(message("Zeppelin"))["guess"] == "Allotment"
    for word in ("Gondola", "Spade"):
        assert advised.classify(message(word))["folder"] == "Allotment"


def test_a_restored_dump_has_all_the_feedback(advised, tmp_path_factory):
    advised.run("keyword", "against", "Music", "tomato")
    advised.run("cotrain")
    dump = advised.run("dump").stdout
    other = Account(tmp_path_factory.mktemp("other"))
    other.run("restore", stdin=dump)
    assert other.run("dump").stdout == dump and verdicts(other) == verdicts(advised)

    for good, bad, cause in [("from:group:crew", "from:group:gone", 'no group "gone"'),
                             ('"against"', '"loud"', '"loud" is no emphasis'),
                             ('["gondola"]', "[]", "is empty"),
                             ('"against"', '"ignored"', "needs a folder")]:
        assert cause in other.run("restore", stdin=dump.replace(good, bad), status=65).stderr
    assert other.run("dump").stdout == dump


def test_bad_input_is_named_and_changes_nothing(advised):
    before = state(advised)
    for command, cause in [
        (("keyword", "add", "New", "fine", "/(open/"), "'/(open/'"),
        (("keyword", "add", "Garden", ""), "term"),
        (("keyword", "add", "Garden", b"caf\xe9"), "UTF-8"),
        (("keyword", "add", "Garden", "not:tomato"), "only says what a message lacks"),
        (("keyword", "add", "Trash", "spam"), "never sorted into Trash"),
        (("keyword", "add", "Garden", *(f"w{n}" for n in range(2001))), "more than 2000"),
        (("keyword", "against", "Gardn", "tomato"), "did you mean Garden?"),
        (("keyword", "remove", "zepelin"), "did you mean 'zeppelin'?"),
        (("keyword", "remove", "Gardn", "zeppelin"), "did you mean Garden?"),
        (("keyword", "suggest", "Nowhere"), "no folder Nowhere"),
        (("rule", "add", "Garden", "group:crow"), 'did you mean "crew"?'),
        (("rule", "add", "Garden", "image:receipt"), "receipt"),
        (("rule", "add", "Garden", *(f"w{n}" for n in range(101))), "1 to 100 terms"),
        (("rule", "add", "Garden", "tomato", "-soup"), "put -- before"),
        (("rule", "remove", "1", "3"), "no rule 3, only 1 to 2"),
        (("rule", "remove", "first"), "no rule first"),
        (("rule", "move", "1", "0"), "no rule 0"),
        (("group", "add", "crew", "group:crew"), "contains itself"),
        (("group", "add", " ", "word"), "name"),
        (("group", "remove", "crew", "anna@example.org"), "did you mean 'ana@example.org'?"),
    ]:
        assert cause in advised.run(*command, status=64).stderr, command[:4]
    assert state(advised) == before


@pytest.mark.parametrize("command", ["keyword", "rule"])
@pytest.mark.parametrize("typed", ["Projects/Apolo", "apollo"])
def test_a_nearly_known_folder_is_queried_and_still_accepted(mailbox, command, typed):
    mailbox.run("learn", "Projects/Apollo", stdin=message())
    assert "did you mean Projects/Apollo?" in mailbox.run(command, "add", typed, "launch").stderr
    assert mailbox.records(command, "list")[0]["folder"] == typed


def test_mail_that_only_a_rule_would_misfile_is_listed_as_misfiled(mailbox):
    fill(mailbox)
    mailbox.deliver("Garden", about("Garden", 50, subject="An oboe in the shed"))
    mailbox.run("import", mailbox.maildir)
    assert "in the shed" not in mailbox.run("recent", "--misfiled").stdout
    mailbox.run("rule", "add", "Music", "oboe")
    assert "in the shed" in mailbox.run("recent", "--misfiled").stdout


def test_a_name_in_mail_of_two_languages_is_suggested_once(mailbox):
    for body in 2 * ["Luca is at the door with the oboe", "Luca está en la casa con los de hoy"]:
        mailbox.deliver("Music", message("", body))
    mailbox.run("import", mailbox.maildir)
    terms = [word["term"] for word in mailbox.records("keyword", "suggest", "Music")]
    assert terms.count("Luca") == 1
