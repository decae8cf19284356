"""Pictures for tests, as files and in mail."""

import email
import email.policy
import random

from drawings import disc, landscape, png, receipt  # noqa: F401 (tests take them from here)
from support.mail import message

TRACKING_PIXEL = png([[(255, 255, 255)]])


def boxes(dice, places):
    """Rectangles (left, top, right, bottom) on a light or a dark ground, in colours at random."""
    ground = dice.choice([(dice.randint(220, 255),) * 3, (dice.randint(0, 40),) * 3])
    colour = tuple(dice.randint(60, 200) for _ in range(3))
    rows = [[ground] * 96 for _ in range(72)]
    for left, top, right, bottom in places:
        for row in rows[top:bottom]:
            row[left:right] = [colour] * (right - left)
    return png(rows)


def chart(number):
    """A bar chart. The kind varies, and only its shapes tell it from a mosaic."""
    dice = random.Random(f"chart {number}")
    step = dice.randint(7, 13)
    return boxes(dice, [(left, dice.randint(6, 45), left + step * 3 // 5, 66)
                        for left in range(6, 86, step)])


def mosaic(number):
    dice = random.Random(f"mosaic {number}")
    corners = [(dice.randint(0, 70), dice.randint(0, 58)) for _ in range(dice.randint(3, 9))]
    return boxes(dice, [(left, top, left + dice.randint(10, 25), top + dice.randint(6, 14))
                        for left, top in corners])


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
