"""The manual and the sample file keep up with the table of settings."""

import re

from support import SOURCE

SETTINGS = set(re.findall(r"\{FIELD\((\w+)\)", (SOURCE / "learner/base/settings.c").read_text()))
SAMPLE = (SOURCE / "contrib/whyfolder.conf").read_text()


def test_the_manual_describes_exactly_the_settings_there_are():
    manual = (SOURCE / "man/whyfolder.conf.5").read_text()
    assert set(re.findall(r"^\.It Ic (\w+)", manual, re.MULTILINE)) == SETTINGS


def test_the_sample_shows_every_setting():
    assert set(re.findall(r"^#?(\w+) = ", SAMPLE, re.MULTILINE)) == SETTINGS


def test_every_line_of_the_sample_works_once_uncommented(mailbox):
    lines = re.sub(r"^#(?=\S)(?!account)", "", SAMPLE, flags=re.MULTILINE)
    mailbox.config.write_text(lines)
    mailbox.config.with_name("urgent-words.txt").touch()
    mailbox.user = "bo.lind@example.com"
    assert "bo@example.com" in mailbox.run("status").stdout
