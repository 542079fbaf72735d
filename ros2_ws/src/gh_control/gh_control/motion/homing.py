"""The way home: up, and then straight there, with other ways for when the straight one is out of reach."""

import math

from gh_control.motion.coordinates import Coordinates
from gh_control.motion.path import REACHED, Path
from gh_core.poses import Pose
from gh_core.robot import Robot

TOLERANCE = 0.002
"""m from home, and rad from its yaw divided by ten."""
LIFT = 0.08
"""m. The open fingers rise this far first, so that they do not sweep what they have just let go of."""
STALL = 0.3
"""s without getting any nearer."""
SETTLING = 0.5
"""s without the measured tool getting any nearer. An arm that sags never gets there, and this outlasts any delay."""


class Homing:
    def __init__(self, robot: Robot, path: Path) -> None:
        here, self._home = path.here, Coordinates(*robot.home)
        self._limits, self._path = robot.limits, path
        self._waypoints = [here._replace(z=max(here.z, min(here.z + LIFT, self._home.z))), self._home]
        self._nearest, self._stalled = math.inf, 0.0
        self._least_error, self._settled = math.inf, 0.0
        self._detoured = False
        self._joints: tuple[float, ...] | None = None

    def step(self, measured: Pose, dt: float) -> bool:
        """Advance the path. False once the arm is home, or has come to rest as near as it will."""
        path, waypoint = self._path, self._waypoints[0]
        if self._joints:
            if path.step_joints(self._joints, dt):
                self._joints = None
            return True
        last, goal = len(self._waypoints) == 1, self._limits.clamp(waypoint.pose)
        there = _error(path.here.pose, goal) < TOLERANCE
        if last:
            passed = there and path.at_rest and path.here.tilt < REACHED and self._has_settled(measured, goal, dt)
        else:
            passed = there or path.blocked
        path.step(waypoint, dt)
        if passed:
            del self._waypoints[0]
        elif last and self._is_stalled(dt):
            self._find_another_way()
        return bool(self._waypoints)

    def _has_settled(self, measured: Pose, goal: Pose, dt: float) -> bool:
        if (error := _error(measured, goal)) < self._least_error - TOLERANCE / 4:
            self._least_error, self._settled = error, 0.0
        self._settled += dt
        return error < TOLERANCE or self._settled > SETTLING

    def _is_stalled(self, dt: float) -> bool:
        left = math.dist(self._path.here, self._home)
        if left < TOLERANCE or left < self._nearest - REACHED:
            self._nearest, self._stalled = left, 0.0
        self._stalled += dt
        return self._stalled > STALL

    def _find_another_way(self) -> None:
        path, self._nearest = self._path, math.inf
        if path.here.tilt > REACHED and self._limits.tilt:
            # Tilting can flip the wrist, and no straight line undoes that.
            self._joints = path.level_joints(self._home)
        elif not self._detoured:
            # Beside the base, the straight way leads through places that the arm cannot fold into.
            self._waypoints.insert(0, Coordinates(0.0, 0.0, path.here.z, self._home.yaw))
            self._detoured, path.blocked = True, False


def _error(here: Pose, goal: Pose) -> float:
    return max(here.distance_to(goal), abs(here.yaw - goal.yaw) / 10)
