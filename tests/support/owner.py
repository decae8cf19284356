"""A made-up owner with a few folders, and ways to see what was learned of them."""

import random

from support.mail import message

TOPICS = {
    "Apollo": ("ana", "launch telemetry payload orbit booster antenna countdown sensors"),
    "Garden": ("gus", "tomatoes compost seedlings pruning greenhouse mulch watering beans"),
    "Bills": ("billing", "invoice payment ledger balance statement refund receipt account"),
    "INBOX": ("ida", "lunch weekend cinema birthday picnic coffee dinner concert"),
}
FILLER = "today please soon maybe quick note update thanks question morning later again".split()
_random = random.Random(1)


def about(topic, **fields):
    """A new message on one of TOPICS, from that topic's usual sender unless `fields` differ."""
    sender, words = TOPICS[topic]
    body = _random.sample(words.split(), 5) + _random.sample(FILLER, 3)
    _random.shuffle(body)
    fields.setdefault("sender", f"{sender}@example.net")
    fields.setdefault("subject", " ".join(_random.sample(words.split(), 2)))
    return message(body=" ".join(body), **fields)


def fill(mailbox, count=12, topics=tuple(TOPICS)):
    """Delivers mail on each topic to the folder of its name, and returns the paths by folder."""
    paths = {topic: [] for topic in topics}
    for _ in range(count):
        for topic in topics:
            paths[topic].append(mailbox.deliver(topic, about(topic)))
    return paths


def trained(mailbox, count=12):
    """fill() and import."""
    paths = fill(mailbox, count)
    mailbox.run("import", mailbox.maildir)
    return paths


def probes(mailbox):
    """Files on every topic, from usual senders and from a stranger, to compare verdicts on."""
    return [mailbox.save(about(topic, **fields))
            for topic in TOPICS for fields in ({}, {"sender": "new@example.com"})]


def examples(mailbox):
    """How many examples each folder has."""
    (status,) = mailbox.records("status")
    return {folder["name"]: folder["examples"] for folder in status["folders"]}


def labels(mailbox):
    """Each kept message's (folder, basis), by its subject."""
    return {line["digest"]["subject"]: (line["label"]["folder"], line["label"]["basis"])
            for line in mailbox.records("dump") if line["type"] == "message"}
