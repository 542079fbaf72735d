"""Lending the arm to a learned policy: the policy and coach nodes run for as long as it is watched."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from gh_console.state.background_calls import Services
from gh_console.state.controls import Controls
from gh_console.state.episodes import Stage
from gh_console.state.policies.commands import Child
from gh_console.state.policies.versions import TASK_FILE
from gh_core.errors import GhostHandsError

NodeCommand = Callable[[dict[str, object]], Sequence[str]]
"""From a node's own parameters to its command line."""
KEEPING_TIME = 40.0
"""s that the coach gets to save its episode."""


class Watcher:
    def __init__(self, controls: Controls, services: Services, policy: NodeCommand, coach: NodeCommand) -> None:
        self._controls, self._services, self._commands = controls, services, (policy, coach)
        self._children: list[Child] = []
        self._scene = ""
        self.checkpoint: Path | None = None
        self.failure = ""

    @property
    def has_ended(self) -> bool:
        """The coach has tried all its layouts, or a node has failed."""
        return self._controls.watching and any(child.status is not None for child in self._children)

    def watch(self, checkpoint: Path, seeds: range, scene: str) -> None:
        """`scene` is the task in use, to go back to."""
        started = partial(self._lend, checkpoint, scene)
        self._controls.flow.between_episodes(Stage.WATCH, partial(self._start, checkpoint, seeds), started)

    def end(self, seed: int, then: Callable[[], object] = lambda: None) -> None:
        """It leaves the layout `seed` on the table."""

        def ended() -> None:
            self._lend(None, "")
            then()

        self._controls.pointer.release()
        self._controls.flow.take_back(partial(self._end, seed), ended)

    def close(self) -> None:
        for child in self._children:
            child.interrupt()
        for child in self._children:
            child.wait()

    def _lend(self, checkpoint: Path | None, scene: str) -> None:
        controls, self.checkpoint, self._scene = self._controls, checkpoint, scene
        controls.watching = controls.pointer.clings = checkpoint is not None
        controls.flow.obstacle = "The policy has the arm. Press B to go back to demonstrating." * controls.watching
        controls.snapshot.health.forget("policy", "coach")
        controls.snapshot.prompt = ""

    def _start(self, checkpoint: Path, seeds: range) -> str:
        """The checkpoint's task has the goals that were inferred, and the simulator judges by those."""
        task, (policy, coach) = str(checkpoint / TASK_FILE), self._commands
        self._services.go_home()
        if not self._controls.task.goals:
            self._services.set_task(task, only_simulator=True)
        self.failure, self._children = (
            "",
            [
                Child(policy({"task": task, "checkpoint": str(checkpoint)})),
                Child(coach({"task": task, "first_seed": seeds.start, "episodes": len(seeds)})),
            ],
        )
        return ""

    def _end(self, seed: int) -> str:
        """It cannot fail, or the page would be left watching nothing."""
        self.failure = next((child.last_line for child in self._children if child.status), "")
        if (coach := self._children[-1]).status is None:
            with suppress(GhostHandsError):  # It is still starting.
                self._services.end_trials()
                coach.wait(KEEPING_TIME)
        self.close()
        with suppress(GhostHandsError):  # The arm is stopped, and stays where it is.
            self._services.go_home()
        try:
            if not self._controls.task.goals:
                self._services.set_task(self._scene, only_simulator=True)
            self._services.reset(seed)
        except GhostHandsError as error:
            self.failure = self.failure or str(error)
        return ""
