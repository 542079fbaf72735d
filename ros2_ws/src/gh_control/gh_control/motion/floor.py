"""How low the tool may go. A tilted gripper reaches further down than its fingertips do."""

from itertools import product

import numpy as np

from gh_control.motion.coordinates import Coordinates
from gh_core.robot import Robot


class Floor:
    """No corner of the open gripper, nor the camera, goes lower than the fingertips of a level tool may."""

    def __init__(self, robot: Robot) -> None:
        signs = product((1, -1), (1, -1), robot.gripper.corners)
        self._points = np.array([*((i * x, j * y, z) for i, j, (x, y, z) in signs), robot.hand_eye.xyz])
        self._level = robot.limits.lower[2]
        self._lowest = self._level - float(self._points[:, 2].max())

    def under(self, tool: Coordinates) -> float:
        """The least z for a tool that is turned like this one."""
        if not tool.tilt:
            return self._level
        return max(self._lowest - float((self._points @ tool.transform().rotation[2]).min()), self._level)
