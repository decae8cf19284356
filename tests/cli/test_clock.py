"""The shifted clock, on which the tests of summaries and of filing after reading depend."""

import os
import subprocess

import pytest

from support import WHYFOLDER
from support.clock import clock_at
from support.processes import TIMEOUT


@pytest.mark.parametrize("length", [1, 20, 40, 150])
def test_the_program_starts_under_it_from_a_path_of_any_length(tmp_path, length):
    (tmp_path / ("w" * length)).symlink_to(WHYFOLDER)
    done = subprocess.run(["./" + "w" * length, "--version"], cwd=tmp_path, capture_output=True,
                          text=True, env=os.environ | clock_at(0), timeout=TIMEOUT)
    assert (done.returncode, done.stderr) == (0, "")
