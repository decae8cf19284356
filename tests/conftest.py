"""Fixtures for all Python tests. $WHYFOLDER_BUILD names the build to test."""

import os
import re
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import WITH_CONCEPTS  # noqa: E402 (must follow the line above)
from support.account import Account  # noqa: E402

collect_ignore_glob = [] if WITH_CONCEPTS else ["*/test_concept*.py"]

# What the leak checker says of a process that is killed as it exits, as helpers are.
KILLED_WHILE_CHECKED = re.compile(
    r"^==\d+==(Unable to get registers from thread|Running thread \d+ was not suspended).*$", re.M)


def pytest_report_header():
    return [] if WITH_CONCEPTS else "built with --disable-concepts: test_concept*.py are left out"


def fail_on_reports(directory):
    reports = []
    for path in directory.iterdir():
        report = KILLED_WHILE_CHECKED.sub("", path.read_text(errors="replace"))
        if report.strip():
            reports.append(report)
        path.unlink()
    if reports:
        pytest.fail("\n".join(reports), pytrace=False)


@pytest.fixture(scope="session", autouse=True)
def sanitizer_reports():
    """The directory for reports, where even those of a daemon that nobody watches are found."""
    with tempfile.TemporaryDirectory(prefix="whyfolder-reports-") as directory:
        os.chmod(directory, 0o1733)  # programs that drop their privileges write here too
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
            os.environ[name] = f"{os.environ.get(name, '')}:log_path={directory}/report"
        yield Path(directory)
        fail_on_reports(Path(directory))


@pytest.fixture(autouse=True)
def no_sanitizer_reports(sanitizer_reports):
    yield
    fail_on_reports(sanitizer_reports)


@pytest.fixture(scope="session", autouse=True)
def plain_environment(tmp_path_factory):
    """Keeps the tester's own home, language and time zone from the programs."""
    for name in list(os.environ):
        if name.startswith(("XDG_", "LC_", "LANG")):
            del os.environ[name]
    os.environ.update(HOME=str(tmp_path_factory.mktemp("home")), LANG="C.UTF-8", TZ="UTC",
                      G_DEBUG="fatal-criticals")


@pytest.fixture
def mailbox(tmp_path, monkeypatch):
    """A user with an empty Maildir and config file, and no store yet."""
    monkeypatch.setenv("HOME", str(tmp_path))
    return Account(tmp_path)
