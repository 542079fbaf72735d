"""All that the operator knows of the robot: what the console shows, late."""

from dataclasses import dataclass, field

import numpy as np

from gh_console.state.driving.alignment import Alignment, align
from gh_core.clock import nanoseconds
from gh_core.geometry.transforms import Array
from gh_core.hands import TeleopStatus
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.state import Observation
from gh_core.tasks import Task
from gh_core.tilt import tilt_in
from gh_lab.demonstrators.operator.standing import Standing

REACTION_LAG = nanoseconds(0.25)


@dataclass(frozen=True)
class View:
    stamp: int
    gripper: Pose
    ghost: Pose
    alignment: Alignment | None
    """The console's own read-out, or what the operator judges in its place. Both are from perceived objects."""
    status: TeleopStatus
    tilt: Array = field(default_factory=lambda: np.zeros(2))
    """The ghost's."""
    wanted_tilt: Array | None = None
    """None for level work, in which the operator pays the tilt no heed."""


class Console:
    def __init__(self, task: Task, robot: Robot) -> None:
        self._task, self._robot = task, robot
        self._standing = Standing(task, robot) if any(any(item.tilt) for item in task.objects.values()) else None

    def view(self, seen: Observation, status: TeleopStatus) -> View:
        alignment, wanted = align(self._task, seen.scene, seen.tool, self._robot.limits.yaw), None
        if self._standing and (aim := self._standing.aim(seen)):
            alignment, wanted = aim
        ghost = seen.command
        return View(seen.stamp, seen.tool, ghost.pose, alignment, status, tilt_in(ghost.transform), wanted)
