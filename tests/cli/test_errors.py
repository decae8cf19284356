"""A failure's hint reaches someone at a shell, and is kept apart for programs."""

import json

from support.owner import trained
from support.web import serving


def test_a_program_gets_the_error_and_its_hint_apart(mailbox):
    trained(mailbox, count=2)
    result = mailbox.run("--error-fd=1", "keyword", "list", "Nowhere", status=64)
    assert json.loads(result.stdout) == {"error": "there is no folder Nowhere",
                                         "hint": '"whyfolder status" lists them'}
    assert 'there is no folder Nowhere; "whyfolder status" lists them' in result.stderr


def test_a_descriptor_that_is_not_open_is_refused(mailbox):
    assert "no open file descriptor" in mailbox.run("--error-fd=7", "status", status=64).stderr


def test_the_page_shows_an_error_without_its_hint(mailbox):
    trained(mailbox, count=2)
    with serving(mailbox.command("web")) as web:
        page = web.post("folders", status=422, do="keyword-against", term="x1", folder="Nowhere")
    assert "There is no folder Nowhere." in page.text and "whyfolder status" not in page.text


def test_the_page_shows_why_a_job_failed(mailbox):
    trained(mailbox, count=2)
    with serving(mailbox.command("web", mailbox.maildir)) as web:
        mailbox.maildir.rename(mailbox.home / "elsewhere")
        said = mailbox.run("--error-fd=1", "import", mailbox.maildir, status=66).stdout
        web.post("", do="enrol")
        web.settle()
        assert json.loads(said)["error"] in web.get(part="live").text
