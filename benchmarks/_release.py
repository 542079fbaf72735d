"""The last release's code, to run beside today's in this environment. It comes from the checkout's git history."""

import io
import os
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from _commands import ENVIRONMENT, OUT

RELEASE = "a9e5d3d"


@contextmanager
def other_code(checkout: Path | None = None) -> Iterator[None]:
    """Commands that are started meanwhile run that checkout's Python, or by default the release's."""
    folder = checkout or OUT / RELEASE
    if not (checkout or folder.exists()):
        archive = subprocess.check_output(["git", "archive", RELEASE, "ros2_ws"], cwd=OUT.parents[1])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    with mock.patch.dict(ENVIRONMENT, PYTHONPATH=os.pathsep.join(map(str, folder.resolve().glob("ros2_ws/src/*")))):
        yield
