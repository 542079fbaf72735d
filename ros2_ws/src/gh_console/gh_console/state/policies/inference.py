"""What the kept episodes say so far, by `learn --dry-run`."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from gh_console.state.policies.commands import Child
from gh_core.robot import Vector
from gh_core.tasks.goals import AnyGoal


class LeftOut(BaseModel):
    name: str
    reason: str


class MovePath(BaseModel):
    reach: list[Vector]
    carry: list[Vector]


class Understood(BaseModel):
    goals: list[str] = []
    assumptions: list[str] = []
    steps: list[AnyGoal] = []
    left_out: list[LeftOut] = []
    path: list[MovePath] = []


class Inference:
    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._child: Child | None = None
        self._revision = 0
        self.understood = Understood()
        self.failure = ""

    @property
    def running(self) -> bool:
        return self._child is not None

    def follow(self, bags: Path | None, world: Sequence[str], revision: int) -> None:
        """It runs again when `revision` has changed. Without `bags` there are no episodes."""
        if child := self._child:
            if child.status is None:
                return
            self._child = None
            if revision == self._revision:
                self.understood = Understood() if child.status else Understood.model_validate_json(child.output)
                self.failure = child.last_line if child.status else ""
        if revision != self._revision:
            self._revision = revision
            if bags:
                self._child = Child(["nice", *self._command, *world, "--dry-run", "--json", "--", str(bags)])
            else:
                self.understood, self.failure = Understood(), ""

    def close(self) -> None:
        if self._child:
            self._child.close()
