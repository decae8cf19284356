"""Pictures for tests, as files and in mail."""

import email
import email.policy

from drawings import disc, landscape, png, receipt  # noqa: F401 (tests take them from here)
from support.mail import message

TRACKING_PIXEL = png([[(255, 255, 255)]])


def save(directory, draw, numbers):
    """Writes pictures, named as receipt-1.png is, and returns their paths."""
    directory.mkdir(parents=True, exist_ok=True)
    paths = [directory / f"{draw.__name__}-{number}.png" for number in numbers]
    for path, number in zip(paths, numbers):
        path.write_bytes(draw(number))
    return paths


def examples(yes=(), no=()):
    """The options of `concept teach`."""
    return [word for option, pictures in (("--yes", yes), ("--no", no))
            for picture in pictures for word in (option, str(picture))]


def carrying(*pictures, name="scan.png", disposition="attachment"):
    """A message whose words say nothing of its pictures."""
    mail = email.message_from_bytes(message("Here", "As promised."), policy=email.policy.default)
    for picture in pictures:
        mail.add_attachment(picture, "image", "png", filename=name, disposition=disposition)
    return mail.as_bytes()
