"""Runs the `learn` and `practice` commands that the graph has handed to the console, and follows what they say."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gh_console.state.policies.commands import Child
from gh_console.state.policies.versions import POLICIES
from gh_core.processes import EVERY_STEP

PROGRESS = re.compile(r"(\w+): (\d+) of (\d+)")
QUICKLY = ("--multiply=24", "--steps=600", "--episodes=10")
BRIEFLY = ("--attempts=50", "--episodes=10")


class Progress(NamedTuple):
    stage: str
    done: int
    total: int


class PolicyMaker:
    """One run at a time. `world` holds the flags that name the task and the robot."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._child: Child | None = None
        self._cancelled = False
        self.progress = Progress("Starting", 0, 1)
        self.out: Path | None = None
        """The folder of the newest run."""

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.status is None

    @property
    def failure(self) -> str:
        """Why the last run left no policy."""
        if self._child is None or not self._child.status:
            return ""
        return "Cancelled." if self._cancelled else self._child.last_line

    def cancel(self) -> None:
        if self._child and self.running and not self._cancelled:
            self._cancelled = True
            self._child.interrupt()

    def close(self) -> None:
        self.cancel()
        if self._child:
            self._child.wait()

    def _start(self, bags: Path, flags: Sequence[str], paths: Sequence[str] = ()) -> None:
        if self.running:
            return
        self.out = bags / POLICIES / time.strftime("%Y-%m-%d_%H-%M-%S")
        self.progress, self._cancelled = Progress("Starting", 0, 1), False
        prefix = ("env", f"{EVERY_STEP}=1", "nice")  # At a low priority, since the graph keeps running.
        self._child = Child([*prefix, *self._command, *flags, f"--out={self.out}", "--json", *paths], self._hear)

    def _hear(self, line: str) -> None:
        if match := PROGRESS.fullmatch(line):
            self.progress = Progress(match[1], int(match[2]), int(match[3]))


class Learner(PolicyMaker):
    def start(self, bags: Path, world: Sequence[str], first_seed: int, *, quickly: bool = False) -> None:
        self._start(bags, (*world, *QUICKLY * quickly, f"--first-seed={first_seed}"), ("--", str(bags)))


class Practiser(PolicyMaker):
    def start(self, bags: Path, policy: Path, world: Sequence[str], *, quickly: bool = False) -> None:
        self._start(bags, (f"--from={policy}", *world, *BRIEFLY * quickly))
