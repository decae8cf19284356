"""How the milter gives up the privileges of root."""

import grp
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import MILTER
from support.account import Account
from support.lists import about, lessons
from support.milter import start
from support.processes import status

NOBODY = pwd.getpwnam("nobody")


@pytest.fixture
def site():
    """Unlike pytest's directories, this one is open to other accounts."""
    with tempfile.TemporaryDirectory(prefix="whyfolder-") as directory:
        os.chmod(directory, 0o755)
        yield Account(Path(directory))


def test_an_unwritable_socket_directory_stops_the_start(site):
    program = shutil.copy(MILTER, site.home)
    os.chmod(program, 0o755)
    site.config.chmod(0o644)
    result = subprocess.run([program, "--config", site.config, "--store", site.store, "--socket",
                             f"unix:{site.home}/milter.sock"], capture_output=True, text=True,
                            timeout=60, user="nobody", cwd=site.home)
    assert result.returncode == 77
    assert f"cannot make a socket in {site.home}: Permission denied" in result.stderr


def test_root_leaves_all_to_the_service_account(site):
    site.config.write_text("account = nobody\nsocket_group = mail\nsocket_mode = 0620\n")
    private = [site.save(mail) for mail in lessons("rockets")]
    for path in private:
        path.chmod(0o600)
    site.run("learn", "Space", *private)
    assert {path.stat().st_uid for path in (site.store, *site.store.rglob("*"))} == {NOBODY.pw_uid}

    with start(site) as milter:
        assert milter.send(about("rockets"), site.user).header("X-Whyfolder-Folder") == "Space"
        for pid in milter.processes():
            assert set(status(pid, "Uid").split()) == {str(NOBODY.pw_uid)}
            assert set(status(pid, "Gid").split() + status(pid, "Groups").split()) == {
                str(NOBODY.pw_gid)}
            assert int(status(pid, "CapPrm"), 16) == 0
        made = milter.socket.stat()
    assert (made.st_uid, made.st_gid, made.st_mode & 0o777) == (
        NOBODY.pw_uid, grp.getgrnam("mail").gr_gid, 0o620)


def test_with_no_account_root_keeps_no_capability(site):
    with start(site) as milter:
        assert int(milter.status("CapPrm"), 16) == 0
