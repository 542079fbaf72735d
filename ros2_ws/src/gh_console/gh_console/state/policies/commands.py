"""The commands that the graph has handed to the console, and their processes."""

import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence

from gh_core.processes import end_with_parent

GRACE = 10.0
"""s that a process gets to tidy up."""


def split_command(text: str) -> list[str]:
    """`ros2 launch` may run on another Python than the nodes do, so it cannot name ours."""
    return [sys.executable if word == "python" else word for word in shlex.split(text)]


class Child:
    """Start it from a thread that lasts, since it ends with that thread. `hear` gets each line of its stderr."""

    def __init__(self, command: Sequence[str], hear: Callable[[str], object] = lambda _: None) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            preexec_fn=end_with_parent(),  # noqa: PLW1509
        )
        self.output = self.last_line = ""
        """Its stdout once it has ended, and the newest line of its stderr, which is the reason for a failure."""
        self._readers = [threading.Thread(target=self._read_output), threading.Thread(target=self._read, args=(hear,))]
        for reader in self._readers:
            reader.daemon = True
            reader.start()

    @property
    def status(self) -> int | None:
        """None until it has ended and all that it said has been read."""
        return None if any(reader.is_alive() for reader in self._readers) else self._process.poll()

    def interrupt(self) -> None:
        """As Ctrl-C would, so that it leaves nothing half written."""
        self._process.send_signal(signal.SIGINT)

    def wait(self, timeout: float = GRACE) -> None:
        """It is killed if it takes longer."""
        try:
            self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def close(self) -> None:
        self.interrupt()
        self.wait()

    def _read_output(self) -> None:
        if pipe := self._process.stdout:
            with pipe:
                self.output = pipe.read()

    def _read(self, hear: Callable[[str], object]) -> None:
        if pipe := self._process.stderr:
            with pipe:
                for line in filter(None, map(str.strip, pipe)):
                    self.last_line = line
                    hear(line)
