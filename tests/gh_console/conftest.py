import sys
from pathlib import Path

import pytest

from gh_console.state.background_calls import attempt
from gh_console.state.controls import Controls
from gh_console.state.teaching import Teaching
from gh_console.web.server import LocalServer
from gh_core.clock import SECOND
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, object_transform, tool_transform
from gh_core.robot import load_robot
from gh_core.state import Command, Outcome, Scene, SceneObject, Source, ToolFrame, Truth
from gh_core.tasks import load_task

sys.path.append(str(Path(__file__).parent))

from page_operator import Operator


@pytest.fixture
def operator(page, live, wait_until):
    return Operator(page, live, wait_until)


@pytest.fixture
def server():
    server = LocalServer(0)
    yield server
    server.stop()


class Bench:
    """The controls, with a clock that the test turns and services that answer only when it says so."""

    CUBE, PAD = Pose(0.1, -0.1, 0.02, 0.3), Pose(-0.1, 0.1, 0.001, -0.4)

    def __init__(self):
        self.now, self.calls, self.refusals, self.lanes = SECOND, [], {}, []
        self.controls = Controls(load_robot(), load_task(), _Services(self), self._new_lane, lambda: self.now)
        self.teaching = Teaching(self.controls, _Services(self), self._new_lane(), ("place", "gantry"))
        self.show()

    def show(self, tool=None, cube=CUBE, held=False, opening=0.08, source=Source.HOLD, success=False):
        tool, snapshot = tool or self.controls.robot.home, self.controls.snapshot
        scene = Scene(
            self.now,
            (
                SceneObject("cube", object_transform(cube), self.now, held),
                SceneObject("pad", object_transform(self.PAD), self.now),
            ),
        )
        snapshot.tool_frames.add(ToolFrame(self.now, tool_transform(tool)))
        snapshot.applied = Command(self.now, source, tool_transform(tool), opening)
        snapshot.truth = Truth("place", 0, scene, Outcome(success, success, 0.003, ""))
        self.controls.refresh()

    def answer(self, lanes=None):
        """Let the waiting calls finish, and those that they lead to. Returns what was called."""
        self.calls.clear()
        for lane in self.lanes if lanes is None else lanes:
            while lane:
                self.now += SECOND // 100
                job, done = lane.pop(0)
                done(attempt(job))
        return list(self.calls)

    def _new_lane(self):
        self.lanes.append(lane := [])
        return lambda job, done: lane.append((job, done))


class _Services:
    def __init__(self, bench):
        self._bench = bench

    def __getattr__(self, name):
        def service(*arguments):
            self._bench.calls.append((name, *arguments) if arguments else name)
            if name in self._bench.refusals:
                raise GhostHandsError(self._bench.refusals[name])
            return "done"

        return service


@pytest.fixture
def bench():
    return Bench()
