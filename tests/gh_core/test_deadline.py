import subprocess
import sys

import pytest

IMPORTS = "import ctypes, time\nfrom gh_core.deadline import exit_if_stuck\n"


def run(program):
    command = [sys.executable, "-c", IMPORTS + program]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, check=False)


@pytest.mark.parametrize("status", [0, 2])
def test_a_call_that_never_gives_back_the_interpreter_ends_with_the_status_and_the_output(status):
    ended = run(f"print('saved')\nwith exit_if_stuck(1, {status}): ctypes.PyDLL(None).pause()\nprint('went on')")
    assert (ended.returncode, ended.stdout, ended.stderr) == (status, "saved\n", "")


def test_the_limit_ends_with_the_block():
    ended = run("with exit_if_stuck(1, 3): pass\ntime.sleep(1.5)\nprint('went on')")
    assert (ended.returncode, ended.stdout) == (0, "went on\n")
