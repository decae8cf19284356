"""contrib/install-packages, against stand-ins for apt-get and dpkg-query."""

import os
import subprocess

import pytest

from support import SOURCE


@pytest.fixture
def install(tmp_path):
    """Runs the script on a machine that lacks `missing`; returns its result and apt's calls."""
    def run(*sections, missing):
        calls = tmp_path / "calls"
        calls.touch()
        for name, script in {
            "apt-get": f'echo "$*" >>{calls}',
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
    result, (update, installation) = install("build", missing="liblmdb-dev")
    assert result.returncode == 0
    assert update.endswith(" update")
    assert installation.endswith(" install --no-install-recommends --no-remove liblmdb-dev")


def test_apt_is_left_alone_when_the_section_is_complete(install):
    result, calls = install("build", missing="shellcheck")
    assert (result.returncode, calls) == (0, [])


def test_an_unknown_section_is_named(install):
    result, calls = install("build", "biuld", missing="gcc")
    assert (result.returncode, calls) == (1, [])
    assert "[biuld]" in result.stderr
