"""How far a five-axis arm has to lean its tool outward, to reach what it cannot reach pointing straight down.

Left to itself, weighted inverse kinematics leans as little as it can, which is with the elbow straight: a singularity.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_core.geometry.transforms import SE3
from gh_core.robot import Robot

CELL, STEP = 0.015, 0.04
"""m between the places at which the lean is worked out, and rad between the leans that are tried."""
DEXTERITY, STOP_MARGIN, REACHED = 0.028, 0.06, 1e-3


class Leaning:
    """For an arm that turns at its base, bends in one plane, and rolls its tool. Places are on the roll's axis."""

    def __init__(self, kinematics: Kinematics, posture: Sequence[float], most: float) -> None:
        self._kinematics, self._posture, self._most = kinematics, posture, most
        first, *_, last = kinematics.joint_frames(posture)
        self._tool = tool = kinematics.forward(posture)
        self._base = first.translation[:2]
        self._on_the_axis = tool.actInv(last.translation) * (1, 1, 0)
        self._least = cache(self._search)

    def __call__(self, goal: Coordinates) -> Coordinates:
        """With no less lean than it needs."""
        x, y, radius, height = self._outward(goal.transform())
        (ring, out), (level, up) = divmod(radius / CELL, 1), divmod(height / CELL, 1)
        corners = [[self._least(ring + i, level + j) for j in (0, 1)] for i in (0, 1)]
        lean = float(np.dot((1 - out, out), corners) @ (1 - up, up))
        enough = not lean or goal.tilt_x * y - goal.tilt_y * x >= lean
        return goal if enough else goal._replace(tilt_x=lean * y, tilt_y=-lean * x)

    def _outward(self, tool: SE3) -> tuple[float, float, float, float]:
        """The direction from the base, the distance and the height."""
        place = tool.act(self._on_the_axis)
        x, y = (place[:2] - self._base).tolist()
        radius = max(math.hypot(x, y), 1e-9)
        return x / radius, y / radius, radius, float(place[2])

    def _search(self, ring: float, level: float) -> float:
        kinematics, (x, y, _, _), positions = self._kinematics, self._outward(self._tool), self._posture
        place = np.array((*(self._base + ring * CELL * np.array((x, y))), level * CELL))
        yaw, least = Coordinates.of(self._tool).yaw, None
        for lean in np.append(np.arange(self._most, 0, -STEP), 0).tolist():
            turn = Coordinates(0, 0, 0, yaw, lean * y, -lean * x).transform().rotation
            found, left = kinematics.solve(SE3(turn, place - turn @ self._on_the_axis), positions)
            room = min(min(at - low, high - at) for at, (low, high) in zip(found, kinematics.ranges, strict=True))
            if left < REACHED and room > STOP_MARGIN and kinematics.dexterity(found) > DEXTERITY:
                least, positions = lean, found
            elif least is not None:
                break
        return self._most if least is None else least


_known: dict[Kinematics, Leaning] = {}


def leaning_of(robot: Robot, kinematics: Kinematics) -> Leaning | None:
    """None for any other arm. What has been worked out lasts from one episode to the next."""
    if not (robot.is_underactuated and kinematics.turns and len(robot.joints) == 5):
        return None
    if kinematics not in _known:
        _known[kinematics] = Leaning(kinematics, home_positions(robot, kinematics), robot.limits.tilt - STEP)
    return _known[kinematics]
