"""These need what only a full ROS install has. The Docker workflow runs them, and there nothing may be skipped."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def needs():
    def needs(*packages):
        listed = subprocess.check_output(["ros2", "pkg", "list"], text=True).split() if shutil.which("ros2") else ()
        if missing := [package for package in packages if package not in listed]:
            give_up = pytest.fail if os.environ.get("NEEDS_SYSTEM_ROS") else pytest.skip
            give_up(f"needs a sourced ROS workspace with {', '.join(missing)}")

    return needs
