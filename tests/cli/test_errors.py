"""A failure's hint reaches someone at a shell, and is kept apart for programs."""

import json

from support.owner import trained


def test_a_program_gets_the_error_and_its_hint_apart(mailbox):
    trained(mailbox, count=2)
    result = mailbox.run("--error-fd=1", "keyword", "list", "Nowhere", status=64)
    assert json.loads(result.stdout) == {"error": "there is no folder Nowhere",
                                         "hint": '"whyfolder status" lists them'}
    assert 'there is no folder Nowhere; "whyfolder status" lists them' in result.stderr


def test_a_descriptor_that_is_not_open_is_refused(mailbox):
    assert "no open file descriptor" in mailbox.run("--error-fd=7", "status", status=64).stderr
