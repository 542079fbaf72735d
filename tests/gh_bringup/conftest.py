import os
import re
from pathlib import Path

import pytest

# A process's own segment has a random name. Ports have fixed ones, and are shared with whatever else is running.
SEGMENT_LOCK = re.compile(r"/dev/shm/fastrtps_[0-9a-f]+_el")


class Footprint:
    """A supervisor's children and their shared memory, noted while they run."""

    def __init__(self, supervisor):
        self.commands = {}
        self.shared_memory = set()
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if int(_stat(folder.name)[1]) == supervisor.pid:
                    self.commands[int(folder.name)] = (folder / "cmdline").read_text()
                    opened = (str(link.readlink()) for link in (folder / "fd").iterdir())
                    self.shared_memory.update(path for path in opened if SEGMENT_LOCK.fullmatch(path))
            except (FileNotFoundError, ProcessLookupError, PermissionError):
                continue
        self.shared_memory |= {path.removesuffix("_el") for path in self.shared_memory}

    def pid_of(self, word):
        return next(pid for pid, command in self.commands.items() if word in command)

    def leftovers(self):
        return [*filter(_is_running, self.commands), *filter(os.path.exists, self.shared_memory)]


def _stat(pid):
    """State, parent and so on: the fields after the program's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _is_running(pid):
    try:
        return _stat(pid)[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def footprint():
    return Footprint
