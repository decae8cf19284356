"""What `recent --search` finds."""

import pytest

from support.mail import message


@pytest.fixture
def searched(mailbox):
    mailbox.deliver("INBOX", message("Café", "Meet me at the\nGroße Straße in Zürich. It’s near."))
    mailbox.deliver("INBOX", message("Cafe", "The strasse is grosse, so meet me elsewhere."))
    mailbox.run("import", mailbox.maildir)
    return lambda words: {row["subject"] for row in mailbox.records("recent", "--search", words)}


def test_accents_make_no_difference_on_either_side(searched):
    assert searched("cafe") == searched("CAFÉ") == searched("straße") == {"Café", "Cafe"}
    assert searched("zurich it's") == searched("Zu\u0308rich") == {"Café"}


def test_quoted_words_must_follow_each_other_within_one_field(searched):
    assert searched("grosse strasse") == {"Café", "Cafe"}
    for phrase in ('"grosse strasse"', "“the Große” meet", '"at  the grosse'):
        assert searched(phrase) == {"Café"}
    assert searched('"cafe meet"') == set()
