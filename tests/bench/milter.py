#!/usr/bin/python3
"""Drives the milter over its socket, for one mailbox and for many, within 1,024 descriptors.

Each mailbox has learned the first messages of CORPUS (see chain.py), and is sent the others.
"""

import argparse
import os
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS / "server"), str(TESTS.parent / "contrib")]

from milter_client import FLAGS, commands, packet  # noqa: E402
from servers import BareMilter  # noqa: E402
from support.account import Account  # noqa: E402

CONNECTIONS = 4


def limit_descriptors() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(owner: Account, users: list[str], messages: list[bytes]) -> None:
    with BareMilter(owner.home, "--config", owner.config, "--store", owner.store,
                    preexec_fn=limit_descriptors) as milter:
        with milter.connect() as connection:
            steps = connection.steps
        # Encoded beforehand, so that the driver takes little of the processors.
        encoded = [b"".join(packet(*said) for said in commands(message, [random.choice(users)])
                            if not steps & FLAGS[said[0]][0]) + packet(b"E")
                   for message in messages]

        def send(share: int) -> list[float]:
            latencies = []
            with milter.connect() as connection:
                for message in encoded[share::CONNECTIONS]:
                    sent = time.perf_counter()
                    connection.socket.sendall(message)
                    if not connection.read_answer().added:
                        sys.exit(f"no verdict: {milter.log.read_text().splitlines()[-1]}")
                    latencies.append(1000 * (time.perf_counter() - sent))
            return latencies

        started = time.perf_counter()
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            latencies = [ms for share in threads.map(send, range(CONNECTIONS)) for ms in share]
        rate = len(messages) / (time.perf_counter() - started)
        cost = 1000 * processor_seconds(milter.process.pid) / len(messages)
        print(f"{len(users)} mailboxes: {rate:.0f} messages/s, {cost:.2f} ms of processor each; "
              f"latency median {statistics.median(latencies):.1f} ms, 99th percentile "
              f"{statistics.quantiles(latencies, n=100)[-1]:.1f} ms; "
              f"private memory {milter.status('RssAnon')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mailboxes", type=int, default=5000)
    parser.add_argument("--learn", type=int, default=50, help="messages a mailbox learns (50)")
    parser.add_argument("--send", type=int, default=10000, help="messages to send (10000)")
    options = parser.parse_args()
    rows = [line.split("\t") for line in (options.corpus / "labels.tsv").read_text().splitlines()]
    mail = [((options.corpus / file).read_bytes(), folder) for file, _, folder in rows]
    random.seed(1)
    messages = random.choices([message for message, _ in mail[options.learn:]], k=options.send)

    with tempfile.TemporaryDirectory() as directory:
        owner = Account(Path(directory))
        for message, folder in mail[:options.learn]:
            owner.deliver(folder, message)
        owner.run("import", owner.maildir)
        users = [f"user{number}@example.org" for number in range(options.mailboxes)]
        for user in users:
            shutil.copytree(owner.store / owner.user, owner.store / user)
        os.sync()
        measure(owner, [owner.user], messages)
        measure(owner, users, messages)


if __name__ == "__main__":
    main()
