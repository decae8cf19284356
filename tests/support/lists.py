"""Made-up mail that a few lessons are enough to sort."""

from typing import Any

from support.mail import message

TEXTS = {
    "rockets": "The launch window opens on Friday, once telemetry from the booster is nominal.",
    "sketches": "Attached are charcoal sketches of the facade, with the balcony drawn wider.",
    "enzymes": "The assay shows that the enzyme loses its activity in the new buffer.",
}

# What a sender would put on top of a message to have it filed in Bait.
FORGED = (b"X-Whyfolder-Folder: Bait\n"
          b"x-whyfolder-FOLDER : Bait\n"
          b"X-WHYFOLDER-STATUS: file; mailbox=%s; confidence=1.00\n"
          b"X-Whyfolder-Folder:\n"
          b"X-Whyfolder-Reason: Bait,\n\tfolded Bait\n"
          b"X-Whyfolder-Novel: Bait\n"
          b"X-Whyfolder-Folder: Bait\n")


def about(topic: str, **headers: Any) -> bytes:
    """A new message from the topic's list."""
    usual = {"subject": f"News of {topic}", "body": TEXTS[topic], "sender": f"{topic}@example.net",
             "to": "readers@example.net", "list_id": f"<{topic}.example.net>"}
    return bytes(message(**(usual | headers)))


def lessons(topic: str) -> list[bytes]:
    return [about(topic) for _ in range(4)]
