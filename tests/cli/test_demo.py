"""contrib/demo, on the programs under test."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import BUILD, SOURCE, WHYFOLDER, WITH_CONCEPTS
from support.web import serving


@pytest.fixture
def scratch():
    """Shorter than tmp_path, since a socket's path holds only 107 bytes."""
    with tempfile.TemporaryDirectory() as directory:
        yield Path(directory)


def demo(build, scratch):
    environment = {**os.environ, "WHYFOLDER_BUILD": str(build), "TMPDIR": str(scratch)}
    return subprocess.run([SOURCE / "contrib/demo"], env=environment, capture_output=True,
                          encoding="utf-8", timeout=120)


def test_the_demo_sorts_mail_and_shows_a_correction_take_effect(scratch):
    result = demo(BUILD, scratch)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.findall(r"Goes to +(.+)", result.stdout) == [
        "Projects/Apollo", "Receipts", "Lists/Beekeeping", "Travel", "Hiring", "the inbox",
        "the inbox", "Family",
    ]
    assert "office@larkfield.example.net" in result.stdout.rpartition("Why")[2]
    assert list(scratch.iterdir()) == []


def test_the_demo_says_why_the_milter_did_not_start(tmp_path, scratch):
    (tmp_path / "tools").symlink_to(WHYFOLDER.parent)
    milter = tmp_path / "milter/whyfolder-milter"
    milter.parent.mkdir()
    milter.write_text("#!/bin/sh\necho 'no room for a socket' >&2\nexit 1\n")
    milter.chmod(0o755)
    result = demo(tmp_path, scratch)
    assert result.returncode == 1
    assert "the milter did not start:\nno room for a socket" in result.stderr
    assert list(scratch.iterdir()) == []


def test_the_web_demo_shows_the_new_mail_and_cleans_up(scratch):
    with serving(["env", f"WHYFOLDER_BUILD={BUILD}", f"TMPDIR={scratch}", SOURCE / "contrib/demo",
                  "--web"]) as web:
        inbox = web.get()
        assert inbox.all("button", value="Projects/Apollo", **{"class": "primary"})
        first = inbox.all("input", name="message")[0]["value"]
        assert "Moved to Travel" in web.post("", do="learn", message=first, folder="Travel").text
        assert not WITH_CONCEPTS or "receipt" in web.get("concepts").text
    assert list(scratch.iterdir()) == []
