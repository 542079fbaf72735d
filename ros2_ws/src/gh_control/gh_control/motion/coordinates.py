"""The six numbers in which the tool's motion is limited."""

import math
from typing import NamedTuple, Self

import numpy as np
from pinocchio import XYZQUATToSE3

from gh_core.geometry.transforms import DOWN, SE3, from_tilt_and_yaw, tilt_and_yaw
from gh_core.poses import Pose, pose_of

LEVEL = 1e-6
"""rad. A smaller tilt is rounding."""


class Coordinates(NamedTuple):
    """The tool's position, its yaw about the vertical, and then its tilt from straight down, as a rotation vector."""

    x: float
    y: float
    z: float
    yaw: float
    tilt_x: float = 0.0
    tilt_y: float = 0.0

    @classmethod
    def of(cls, tool: SE3) -> Self:
        if tool.rotation[2, 2] < LEVEL**2 / 2 - 1:
            return cls(*pose_of(tool))
        tilt_x, tilt_y, yaw = tilt_and_yaw(tool.rotation @ DOWN)
        x, y, z = tool.translation.tolist()
        return cls(x, y, z, yaw, tilt_x, tilt_y)

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.z, self.yaw)

    @property
    def tilt(self) -> float:
        return math.hypot(self.tilt_x, self.tilt_y)

    def transform(self) -> SE3:
        x, y, z, yaw, tilt_x, tilt_y = self
        if not (tilt_x or tilt_y):
            return XYZQUATToSE3((x, y, z, math.cos(yaw / 2), math.sin(yaw / 2), 0.0, 0.0))
        return SE3(from_tilt_and_yaw(tilt_x, tilt_y, yaw) @ DOWN, np.array((x, y, z), float))

    def tilted_as(self, other: "Coordinates") -> "Coordinates":
        return self._replace(tilt_x=other.tilt_x, tilt_y=other.tilt_y)
