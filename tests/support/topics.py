"""A made-up mailbox whose three folders differ in their words."""

import itertools
import random

from support.mail import message

TOPICS = {
    "Garden": "tomato compost seedling pruning greenhouse mulch orchard trellis".split(),
    "Travel": "flight hotel passport luggage airport itinerary ferry visa".split(),
    "Music": "violin rehearsal concert sonata choir tuning encore quartet".split(),
}
COMMON = "update question weekend morning notes plan reminder detail".split()

_writers = itertools.count(1)


def about(topic, seed=0, **fields):
    """A message on a topic from a stranger, so that only its words tell where it belongs."""
    chance = random.Random(f"{topic} {seed}")
    words = chance.sample(TOPICS[topic], 6)
    fields.setdefault("subject", f"{words[0]} {chance.choice(COMMON)}")
    fields.setdefault("body", " ".join(words[1:] + chance.sample(COMMON, 2)))
    fields.setdefault("sender", f"writer{next(_writers)}@example.net")
    return message(**fields)


def fill(mailbox, each=30):
    """Puts messages into each topic's folder by turns, and returns their paths by folder."""
    paths = {topic: [] for topic in TOPICS}
    for seed in range(1, each + 1):
        for topic in TOPICS:
            paths[topic].append(mailbox.deliver(topic, about(topic, seed)))
    return paths


def imported(mailbox, each=30):
    paths = fill(mailbox, each)
    mailbox.run("import", mailbox.maildir)
    return paths
