"""How the operator stands a lying object up. The console has no read-out for that, so it judges from the 3D view."""

import math
from functools import partial
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from gh_console.state.driving.alignment import Alignment
from gh_core.geometry.transforms import SE3, Array, from_rpy
from gh_core.poses import Pose, pose_of
from gh_core.robot import Robot
from gh_core.state import Observation, SceneObject
from gh_core.tasks import Task
from gh_core.tasks.task import Step
from gh_core.tilt import tilt_in, tilted
from gh_policy.selecting.reachability import Reachability

LEANS = np.radians([32, 21])
HEADINGS = np.radians(np.arange(-120, 121, 30))
"""The leans that it considers for the grasp, and the yaws for the release."""
BELOW_CENTRE, RELEASE_GAP, RETREAT = 0.008, 0.003, 0.03
"""m."""
YAW_MARGIN, NEARLY_LEVEL = 0.15, 0.15
"""rad."""
TURN_COST = 0.3
"""For each radian of yaw, as `Reachability` counts."""


class Aim(NamedTuple):
    alignment: Alignment
    tilt: Array | None
    """That the tool should have."""


class Grasp(NamedTuple):
    facing: float
    """1 with the tool's x toward the object's top, and otherwise -1."""
    lean: float
    heading: float
    """The yaw at the release."""

    def on(self, item: SceneObject) -> SE3:
        x, y, _ = (self.facing * item.transform.rotation[:, 2]).tolist()
        pose = pose_of(item.transform * from_rpy((0, 0, -BELOW_CENTRE)))._replace(yaw=math.atan2(y, x))
        return tilted(pose, np.array([0.0, -self.facing * self.lean]))


class Standing:
    """It grasps across the object, leaning toward its top, and tilts the other way until the object is upright."""

    def __init__(self, task: Task, robot: Robot) -> None:
        self._task, self._robot, self._reach = task, robot, Reachability(robot)
        self._grasp: Grasp | None = None

    def aim(self, seen: Observation) -> Aim | None:
        if (step := self._task.current_step(seen.scene)) is None:
            return None
        if self._grasp is None:
            grasps = starmap(Grasp, product((1.0, -1.0), LEANS.tolist(), HEADINGS.tolist()))
            self._grasp = min(grasps, key=partial(self._cost, seen, step))
        if step.done:
            x, y, z = (-RETREAT * seen.tool_frame.rotation[:, 2]).tolist()
            offset, tilt = Pose(x, y, z, 0.0), None
        elif step.item.held and self._leans_still(seen):
            offset, tilt = Pose(0.0, 0.0, step.goal.z - step.item.pose.z, 0.0), np.zeros(2)
        elif step.item.held:
            x, y, z = np.subtract(step.goal[:3], step.item.transform.translation).tolist()
            offset = Pose(x, y, z + RELEASE_GAP, self._grasp.heading - seen.tool.yaw)
            tilt = _uprighting(seen.tool_frame, step)
        else:
            tool = self._grasp.on(step.item)
            offset, tilt = Pose(*np.subtract(pose_of(tool), seen.tool).tolist()), tilt_in(tool)
        return Aim(Alignment(step.item.name, step.base.name, step.item.held, offset, False, False, False), tilt)

    def _leans_still(self, seen: Observation) -> bool:
        """As it did for the grasp. The tool is levelled before it travels, since the arm reaches most places so."""
        return self._grasp is not None and self._grasp.facing * tilt_in(seen.command.transform)[1] < -NEARLY_LEVEL

    def _cost(self, seen: Observation, step: Step, grasp: Grasp) -> float:
        """With practice, one knows which poses cramp the arm."""
        start = grasp.on(step.item)
        yaw = pose_of(start).yaw
        if abs(yaw) > self._robot.limits.yaw - YAW_MARGIN:
            return math.inf
        end = tilted(step.goal._replace(yaw=grasp.heading), np.array([0.0, grasp.facing * (math.pi / 2 - grasp.lean)]))
        reaching, joints = self._reach.strain(seen.tool_frame, seen.joints.positions, start)
        turning = TURN_COST * (abs(yaw) + abs(grasp.heading - yaw))
        return reaching + self._reach.strain(start, joints, end)[0] + turning


def _uprighting(tool: SE3, step: Step) -> Array:
    """The tilt at which what the tool holds is upright."""
    x, y, z = (tool.rotation.T @ step.item.transform.rotation[:, 2]).tolist()
    sine = max(math.hypot(x, y), 1e-9)
    scale = math.atan2(sine, -z) / sine
    return np.array([-y * scale, x * scale])
