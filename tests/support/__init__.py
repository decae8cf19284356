"""What the command-line and server tests share."""

import os
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WHYFOLDER_BUILD", SOURCE)).resolve()

WHYFOLDER = BUILD / "tools/whyfolder"
MILTER = BUILD / "milter/whyfolder-milter"
SAMPLE = SOURCE / "contrib/sample"

CONFIG_H = (BUILD / "config.h").read_text()
WITH_CONCEPTS = "#define WF_WITH_CONCEPTS" in CONFIG_H
READS_DOCUMENTS = all(f"#define WF_WITH_{library}" in CONFIG_H
                      for library in ("POPPLER", "ICAL", "YTNEF", "CRYPTO"))

# tests/endure sets it, to run the tests of faults at their full size.
LONG = bool(os.environ.get("WHYFOLDER_LONG"))


@cache
def is_sanitized() -> bool:
    return any(name in WHYFOLDER.read_bytes() for name in (b"__asan_init", b"__tsan_init"))
