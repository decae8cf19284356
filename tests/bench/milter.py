#!/usr/bin/python3
"""Drives milters over their sockets: ours for one mailbox and for many, within 1,024 descriptors;
one that does nothing (make tests/bench/idle-milter); and, as root, rspamd with only Bayes on.

Each has learned some messages of CORPUS (see README.md), and is sent the others. They take turns,
and each figure is the median of the rounds.
"""

import argparse
import os
import random
import resource
import select
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS.parent / "contrib")]

import peers  # noqa: E402
from milter_client import FLAGS, Connection, commands, packet  # noqa: E402
from support.account import Account  # noqa: E402
from support.milter import BareMilter  # noqa: E402
from support.processes import children  # noqa: E402

ENDS = (packet(b"a"), packet(b"c"))


@dataclass
class Contender:
    name: str
    socket: Path
    pids: list[int]
    users: list[str]
    proof: bytes  # what an answer with a verdict holds
    rounds: list[tuple[float, ...]] = field(default_factory=list)

    def processes(self) -> list[int]:
        """With all their descendants, since workers come and go."""
        found = list(self.pids)
        for pid in found:
            found += children(pid)
        return found

    def processor_seconds(self) -> float:
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
                 for pid in self.processes()]
        return sum(sum(map(int, stat[11:15])) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """The proportional set size, which counts each shared page once, mapped stores included."""
        return sum(int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
                   for pid in self.processes()) / 1000


def encode(messages: list[bytes], steps: int, users: list[str], count: int) -> list[bytes]:
    """Beforehand, so that the driver takes little of the processors."""
    def packets(said: list[tuple[bytes, bytes]]) -> bytes:
        return b"".join(packet(*each) for each in said if not steps & FLAGS[each[0]][0])

    contents = [packets(commands(message, [])[1:]) + packet(b"E") for message in messages]
    return [packets(commands(b"", [random.choice(users)])[:2]) + contents[number % len(contents)]
            for number in range(count)]


def drive(connections: list[Connection], waiting: list[bytes]) -> list[tuple[float, bytearray]]:
    """Keeps one message under way on each connection. Returns each latency and answer."""
    poller = select.epoll()
    under_way: dict[int, tuple[float, bytearray]] = {}
    results = []

    def send(fd: int) -> None:
        under_way[fd] = time.perf_counter(), bytearray()
        os.write(fd, waiting.pop())

    for connection in connections:
        connection.socket.setblocking(True)
        poller.register(connection.socket, select.EPOLLIN)
        send(connection.socket.fileno())
    while under_way:
        for fd, _ in poller.poll(60) or sys.exit("the milter does not answer"):
            sent, answer = under_way[fd]
            answer += os.read(fd, 65536) or sys.exit("the milter hung up")
            if answer.endswith(ENDS):
                results.append((1000 * (time.perf_counter() - sent), answer))
                del under_way[fd]
                if waiting:
                    send(fd)
    return results


def run_round(contender: Contender, messages: list[bytes], options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        connections = [stack.enter_context(Connection(contender.socket))
                       for _ in range(options.connections)]
        encoded = encode(messages, connections[0].steps, contender.users, options.send)
        used, started = contender.processor_seconds(), time.perf_counter()
        latencies, answers = zip(*drive(connections, encoded))
        contender.rounds.append((options.send / (time.perf_counter() - started),
                                 1000 * (contender.processor_seconds() - used) / options.send,
                                 statistics.median(latencies),
                                 statistics.quantiles(latencies, n=100)[-1],
                                 contender.megabytes(),
                                 100 * statistics.mean(contender.proof in a for a in answers)))


def limit_descriptors() -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))


def start_ours(stack: ExitStack, owner: Account, users: list[str]) -> Contender:
    home = Path(tempfile.mkdtemp(dir=owner.home))
    milter = stack.enter_context(BareMilter(home, "--config", owner.config, "--store", owner.store,
                                            preexec_fn=limit_descriptors))
    return Contender(f"whyfolder, {len(users)}", milter.socket, [milter.process.pid], users,
                     b"X-Whyfolder-Status")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mailboxes", type=int, default=5000, help="(5000)")
    parser.add_argument("--copies", type=int, default=500,
                        help="of the store's data; further mailboxes have links to these (500)")
    parser.add_argument("--learn", type=int, default=800, help="messages a mailbox learns (800)")
    parser.add_argument("--send", type=int, default=5000, help="messages a round (5000)")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--connections", type=int, default=4)
    parser.add_argument("--rspamd", type=Path, metavar="ROOT",
                        help="where it and Redis are: / or their unpacked packages")
    options = parser.parse_args()
    rows = [line.split("\t") for line in (options.corpus / "labels.tsv").read_text().splitlines()]
    random.seed(1)
    random.shuffle(rows)
    lessons = {options.corpus / file: folder for file, _, folder in rows[:options.learn]}
    messages = [(options.corpus / file).read_bytes() for file, _, _ in rows[options.learn:]]

    with ExitStack() as stack:
        owner = Account(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        for file, folder in lessons.items():
            owner.deliver(folder, file.read_bytes())
        owner.run("import", owner.maildir)
        users = [f"user{number}@example.org" for number in range(options.mailboxes)]
        for number, user in enumerate(users):
            (owner.store / user).mkdir()
            shutil.copy(owner.store / owner.user / "lock.mdb", owner.store / user)
            data = owner.store / user / "data.mdb"
            if number < options.copies:
                shutil.copy(owner.store / owner.user / data.name, data)
            else:
                os.link(owner.store / users[number % options.copies] / data.name, data)
        os.sync()

        contenders = [start_ours(stack, owner, [owner.user]), start_ours(stack, owner, users)]
        socket, pids = stack.enter_context(peers.idle_milter(owner.home))
        contenders.append(Contender("doing nothing", socket, pids, users, b"X-"))
        if options.rspamd:
            by_folder = sorted(lessons, key=lessons.__getitem__)
            socket, pids = stack.enter_context(peers.rspamd(owner.home, options.rspamd, by_folder))
            contenders.append(Contender("rspamd", socket, pids, users, b"X-Spam"))
        for _ in range(options.rounds):
            for contender in contenders:
                run_round(contender, messages, options)

    print(f"{'':16}  a second  processor ms  median ms  99th ms      PSS MB  % judged")
    for contender in contenders:
        print("{:16}{:10.0f}{:14.2f}{:11.2f}{:9.2f}{:12.1f}{:10.1f}".format(
            contender.name, *map(statistics.median, zip(*contender.rounds))))


if __name__ == "__main__":
    main()
