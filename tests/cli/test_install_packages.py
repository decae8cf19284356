"""contrib/install-packages, against stand-ins for apt-get and dpkg-query."""

import os
import subprocess

import pytest

from support import SOURCE


@pytest.fixture
def install(tmp_path):
    """Runs the script on a machine that lacks `missing`; returns its result and apt's calls."""
    def run(*sections, missing, plan=""):
        calls = tmp_path / "calls"
        calls.touch()
        for name, script in {
            "apt-get": f'echo "$*" >>{calls}; echo "{plan}"',
            "dpkg-query": f'[ "$4" != "{missing}" ] && echo installed',
            "sudo": 'exec "$@"',
        }.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        result = subprocess.run([SOURCE / "contrib/install-packages", *sections], text=True,
                                env={"PATH": f"{tmp_path}:{os.defpath}"}, capture_output=True)
        return result, calls.read_text().splitlines()

    return run


def test_only_what_is_missing_is_installed(install):
    result, (update, _, installation) = install("build", missing="liblmdb-dev")
    assert result.returncode == 0
    assert update.endswith(" update")
    assert installation.endswith(" --no-remove install --no-install-recommends liblmdb-dev")


def test_a_package_that_would_have_to_go_is_named_and_left(install):
    result, (_, trial) = install("build", missing="libetpan-dev",
                                 plan="Remv libcurl4-openssl-dev [7.88.1]")
    assert result.returncode == 1 and "--simulate" in trial
    assert result.stderr.endswith("apt-get remove libcurl4-openssl-dev\n")


def test_apt_is_left_alone_when_the_section_is_complete(install):
    result, calls = install("build", missing="shellcheck")
    assert (result.returncode, calls) == (0, [])


def test_an_unknown_section_is_named(install):
    result, calls = install("build", "biuld", missing="gcc")
    assert (result.returncode, calls) == (1, [])
    assert "[biuld]" in result.stderr
