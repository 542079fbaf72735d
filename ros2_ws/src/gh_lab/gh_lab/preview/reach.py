"""Where on the table the fingertips can go, pointing down."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.leaning import leaning_of
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.tasks.task import TABLE_HALF_WIDTH

GRID = np.linspace(-TABLE_HALF_WIDTH, TABLE_HALF_WIDTH, 29)
HEIGHT = 0.03
"""m above the table, for the map."""
NEAR = 0.002
WAYPOINTS = 4
"""On the way from home. In one long step, the solver can end against a joint's stop."""


class Reach:
    def __init__(self, robot: Robot) -> None:
        self._limits, self._start, self._kinematics = robot.limits, robot.home, Kinematics(robot)
        self._home = home_positions(robot, self._kinematics)
        self._leaning = leaning_of(robot, self._kinematics)

    def reaches(self, point: Sequence[float]) -> bool:
        """What lies lower than the fingertips may go is taken from as low as they do."""
        x, y, z = point
        pose = Pose(x, y, max(z, self._limits.lower[2]), 0.0)
        if self._limits.clamp(pose).distance_to(pose) > NEAR:
            return False
        positions = self._home
        for waypoint in np.linspace(self._start, pose, WAYPOINTS + 1)[1:].tolist():
            goal = self._leaning(Coordinates(*waypoint)) if self._leaning else Coordinates(*waypoint)
            positions = self._kinematics.solve(goal.transform(), positions, weighted=True)[0]
        return math.dist(self._kinematics.forward(positions).translation, pose[:3]) < NEAR

    def map(self) -> NDArray[np.bool_]:
        """By x and then y, over `GRID`."""
        return np.array([[self.reaches((x, y, HEIGHT)) for y in GRID.tolist()] for x in GRID.tolist()])
