"""The milter while its stores are replaced or harmed, and under long or outsized use."""

import os
import random
import resource
import shutil
import signal
import socket
import struct
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from milter_client import BODY_CHUNK, commands, packet
from support import LONG, WITH_CONCEPTS, is_sanitized
from support.account import Account
from support.faults import PAGE, data_file, spoil
from support.lists import FORGED, about, lessons
from support.mail import message
from support.milter import start
from support.pictures import carrying, examples, landscape, receipt, save
from support.processes import expecting_crashes, has_ended, open_files, status, wait_for

FOLDER = "X-Whyfolder-Folder"
MEGABYTE = 1 << 20


def enrol(home, user):
    account = Account(home, user)
    account.run("learn", "Space", *map(account.save, lessons("rockets")))
    account.run("learn", "Art", *map(account.save, lessons("sketches")))
    return account


def folder(milter, account):
    return milter.send(about("rockets"), account.user).header(FOLDER)


def kilobytes(milter, field):
    """Of the milter's own process and of each of its workers."""
    return [int(status(pid, field).split()[0]) for pid in (milter.process.pid, *milter.workers())]


@pytest.fixture
def bo(mailbox):
    return enrol(mailbox.home, "bo@example.org")


@pytest.fixture
def ana(mailbox):
    return enrol(mailbox.home, "ana@example.org")


@pytest.mark.parametrize("later_changes", [1, 2])
@pytest.mark.parametrize("put_back", [shutil.copyfile, os.rename])
@pytest.mark.parametrize("mail_first", [True, False])
def test_a_file_put_back_from_a_copy_counts_whole(bo, put_back, later_changes, mail_first):
    bo.run("rule", "add", "Saved", "launch")
    copy = shutil.copy(data_file(bo), bo.home)
    with start(bo) as milter:
        for number in range(later_changes):
            bo.run("rule", "add", f"Later{number}", "launch")
        assert folder(milter, bo).startswith("Later")
        put_back(copy, data_file(bo))
        assert not mail_first or folder(milter, bo) == "Saved"
        bo.run("rule", "add", "Boats", "ferry")
        assert folder(milter, bo) == "Saved"
    assert [rule["folder"] for rule in bo.records("rule", "list")] == ["Saved", "Boats"]


def test_mail_is_sorted_while_others_restore_grow_and_compact_the_store(bo):
    dump = bo.run("dump").stdout
    line = next(line for line in dump.splitlines() if '"type":"message"' in line)
    old_id = line.split('"id":"')[1].split('"')[0]
    # Kept but not learned, and together more than a reader maps to spare.
    padded = line.replace('"reason":"', '"reason":"' + "x" * 15000)
    padded = padded.replace('"corrected"', '"filed"')
    ballast = "".join(padded.replace(old_id, f"{number:0{len(old_id)}x}") + "\n"
                      for number in range(1400))

    def change():
        bo.run("restore", stdin=dump.replace('{"type":"end"', ballast + '{"type":"end"'))
        assert data_file(bo).stat().st_size > 20 * MEGABYTE
        bo.run("restore", stdin=dump)
        bo.run("compact")
        bo.run("rule", "add", "Moon", "launch")

    with start(bo) as milter, ThreadPoolExecutor(1) as thread:
        assert folder(milter, bo) == "Space"
        changing = thread.submit(change)
        while not changing.done():
            assert folder(milter, bo) in ("Space", "Moon")
            time.sleep(0.02)
        changing.result()
        assert folder(milter, bo) == "Moon"


def test_one_users_overwritten_pages_stop_neither_the_milter_nor_the_others(bo, ana):
    sound = data_file(bo).read_bytes()
    mail = about("rockets")
    with start(bo, env=expecting_crashes()) as milter, milter.connect() as connection:
        right = connection.send(mail, [bo.user]).added
        for seed in range(3000 if LONG else 100):
            data_file(bo).write_bytes(sound)
            assert connection.send(mail, [bo.user]).added == right
            how = spoil(data_file(bo), random.Random(seed))
            assert connection.send(mail, [bo.user]).added in (right, []), how
            assert connection.send(mail, [ana.user]).header(FOLDER) == "Space", how
        data_file(bo).write_bytes(sound[:2 * PAGE].ljust(len(sound), b"\1"))
        assert not connection.send(mail, [bo.user]).added
    assert " is damaged" in milter.log.read_text().splitlines()[-2]


@pytest.mark.parametrize("name", ["data.mdb", "lock.mdb"])
def test_a_file_cut_short_under_the_milter_harms_no_other_user(bo, ana, name):
    with start(bo, env=expecting_crashes()) as milter:
        assert folder(milter, bo) == "Space"
        os.truncate(data_file(bo).with_name(name), 0)
        assert folder(milter, ana) == "Space"
        assert folder(milter, bo) == ("Space" if name == "lock.mdb" else None)
        assert folder(milter, ana) == "Space"


def test_a_killed_worker_costs_no_verdict(bo):
    with start(bo) as milter:
        assert folder(milter, bo) == "Space"
        (worker,) = milter.workers()
        os.kill(worker, signal.SIGKILL)
        assert folder(milter, bo) == "Space"
        assert worker not in milter.workers()


def test_a_worker_that_hangs_costs_one_verdict_and_hides_no_forgery(bo, ana):
    with start(bo) as milter, milter.connect() as connection, ThreadPoolExecutor(1) as thread:
        assert folder(milter, bo) == "Space"
        (worker,) = milter.workers()
        os.kill(worker, signal.SIGSTOP)
        hanging = thread.submit(connection.send, FORGED % b"" + about("rockets"), [bo.user])
        assert (hanging.result().added, len(hanging.result().removed)) == ([], 7)
        assert has_ended(worker)
        assert folder(milter, bo) == folder(milter, ana) == "Space"
    assert "gave no verdict within 7 s" in milter.log.read_text()


def converse(milter, users, count, seed):
    """Sends so many messages, with every way of breaking off in between."""
    chance = random.Random(seed)
    mail = about("rockets") + b"WORD\n"
    while count > 0:
        with socket.socket(socket.AF_UNIX) as bare:
            bare.connect(str(milter.socket))
        with milter.connect() as connection:
            for _ in range(min(count, chance.randint(1, 20))):
                user = chance.choice(users)
                said = commands(mail.replace(b"WORD", b"w%x" % chance.getrandbits(32)), [user])
                if chance.random() < 0.2:
                    connection.say(said[:chance.randrange(len(said))])
                    connection.abort()
                connection.say(said)
                assert bool(connection.finish().added) == (user != "nobody@example.org")
                count -= 1
            connection.say(said[:chance.randrange(len(said) + 1)])
            connection.socket.sendall(chance.choice([b"", packet(b"Q"), packet(b"E"),
                                                     packet(b"B", b"cut short")[:-3]]))


def test_memory_and_descriptors_stay_flat_in_long_use(bo, ana):
    users = [bo.user, ana.user] * 5 + ["nobody@example.org"]
    each = 5000 if LONG else 60
    with start(bo) as milter, ThreadPoolExecutor(4) as threads:
        assert folder(milter, bo) == folder(milter, ana) == "Space"
        # Each talk may come to have a worker, which takes one.
        descriptors = len(milter.open_files()) + 3
        memory = []
        for tenth in range(10):
            talks = [threads.submit(converse, milter, users, each, f"{tenth} {thread}")
                     for thread in range(4)]
            bo.run("rule", "add", "Boats", f"ferry{tenth}")
            for talk in talks:
                talk.result()
            wait_for(lambda: len(milter.open_files()) <= descriptors, "connections to be closed")
            own, *workers = kilobytes(milter, "RssAnon")
            memory.append(own + max(workers))
        assert all(len(open_files(worker)) <= 4 + 2 * 3 for worker in milter.workers())
    print(f"{40 * each} messages; kB after each tenth: {memory}; {descriptors} descriptors")
    if not is_sanitized():  # which holds on to freed memory, and finds leaks by itself
        assert max(memory[5:]) < max(memory[:5]) + 2000


def picture_of_gigabytes():
    """A PNG whose 40,000 by 40,000 pixels are 1.6 GB, or 4.8 in colour."""
    def chunk(kind, data):
        return struct.pack("!I", len(data)) + kind + data + struct.pack(
            "!I", zlib.crc32(kind + data))

    header = struct.pack("!IIBBBBB", 40000, 40000, 1, 0, 0, 0, 0)
    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(5001 * 1000)) for _ in range(40)) + packer.flush()
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows)
            + chunk(b"IEND", b""))


def outsized():
    head = b"From: ana@example.net\nSubject: Plans\n"
    nest = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n)
                    for n in range(10_000))
    return [head + nest,
            head + b"\n" + b"x" * 10_000_000,
            head + b"To: " + b",\n ".join(b"u%d@example.org" % n for n in range(100_000)) + b"\n",
            head + b"Content-Type: text/html\n\n" + b"<table><b><td><i></b></table>" * 100_000,
            carrying(picture_of_gigabytes())]


def test_outsized_mail_passes_under_a_cap_while_other_mail_flows(bo):
    if WITH_CONCEPTS:
        bo.run("concept", "teach", "receipt", *examples(
            *(save(bo.home / "pictures", draw, range(2)) for draw in (receipt, landscape))))
    ballast = [(b"B", b"word " * (BODY_CHUNK // 5))] * 16 * 50
    talks = [commands(mail, [bo.user]) for mail in outsized()]
    talks += [commands(message(), [bo.user]) + ballast] * (50 if LONG else 1)

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if not is_sanitized():  # which maps terabytes
            resource.setrlimit(resource.RLIMIT_DATA, (1024 * MEGABYTE, resource.RLIM_INFINITY))

    def send(said):
        with milter.connect() as connection:
            connection.say(said)
            return connection.finish()

    waits = []
    with start(bo, preexec_fn=cap) as milter, ThreadPoolExecutor(len(talks)) as threads:
        sending = [threads.submit(send, said) for said in talks]
        while not (waits and all(sent.done() for sent in sending)):
            began = time.monotonic()
            assert folder(milter, bo) == "Space"
            waits.append(time.monotonic() - began)
            time.sleep(0.05)
        judged = sum(bool(sent.result().added) for sent in sending)
        peak = max(kilobytes(milter, "VmHWM"))
    print(f"{judged} of {len(talks)} judged and all passed; peak {peak} kB; "
          f"{len(waits)} others meanwhile, the slowest in {max(waits):.2f} s")
    assert judged + milter.log.read_text().count("outcome=busy") == len(talks)
    assert is_sanitized() or peak < 256_000
