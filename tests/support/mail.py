"""Builds messages for tests."""

import itertools
from datetime import datetime, timedelta, timezone
from email.message import EmailMessage
from email.utils import format_datetime

_serials = itertools.count(1)
_start = datetime.now(timezone.utc) - timedelta(days=20)


def message(subject="Hello", body="Just a few words.", sender="ana@example.net",
            to="bo@example.org", date=None, html=None, **headers):
    """Returns a message as bytes; list_id="x" adds the header List-Id.

    Each has its own Message-ID and, unless `date` says otherwise, is about twenty days old and a
    second newer than the one before.
    """
    serial = next(_serials)
    fields = {
        "From": sender,
        "To": to,
        "Subject": subject,
        "Date": format_datetime(date or _start + timedelta(seconds=serial)),
        "Message-Id": f"<{serial}@tests.example.org>",
    }
    fields.update({name.replace("_", "-").title(): value for name, value in headers.items()})
    mail = EmailMessage()
    for name, value in fields.items():
        mail[name] = value
    mail.set_content(body)
    if html is not None:
        mail.add_alternative(html, subtype="html")
    return mail.as_bytes()
