"""Ways to harm a store, and to see whether that changed what it holds."""

import mmap
import re
import shutil
import struct

from support.account import Account

PAGE = mmap.PAGESIZE
SECTOR = 512
HEADER = 152  # the bytes that LMDB uses of each of its two header pages


def data_file(account):
    return account.store / account.user / "data.mdb"


def twin(account):
    """Another account, with a copy of this one's store in place of any earlier twin's."""
    other = Account(account.home / "twin", account.user)
    shutil.rmtree(other.store, ignore_errors=True)
    if account.store.exists():
        shutil.copytree(account.store, other.store)
    return other


def given(account):
    """The dump, less the times at which the user acted."""
    return re.sub(r'"(acted|left)":\d+', "", account.run("dump").stdout)


def state(account, files):
    return given(account), account.records("classify", *files)


def spoil(path, chance):
    """Writes over a page or part of one, and says how."""
    pages = path.stat().st_size // PAGE
    size = chance.choice([1, 16, SECTOR, PAGE])
    start = chance.choice([0, chance.randrange(0, PAGE, size)])
    at = chance.randrange(pages) * PAGE + start
    name, junk = chance.choice([("zeros", bytes(size)), ("ones", b"\xff" * size),
                                ("noise", chance.randbytes(size))])
    with path.open("r+b") as file:
        file.seek(at)
        file.write(junk)
    return f"{size} bytes of {name} at {at}"


def make_lmdb_crash(account):
    """Makes every page an empty branch, on which LMDB fails an assertion before we see a record."""
    data = bytearray(data_file(account).read_bytes())
    for page in range(2 * PAGE, len(data), PAGE):
        struct.pack_into("=HH", data, page + 10, 1, 16)
    data_file(account).write_bytes(data)
