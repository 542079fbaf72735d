"""Compliance through a position interface: the target gives way to the force at the wrist."""

import math
from collections.abc import Sequence

from gh_control.motion.coordinates import Coordinates
from gh_core.geometry.transforms import about_z
from gh_core.poses import Pose
from gh_core.state import Command, Wrench

MAX_COMPLIANCE = 0.002
"""m/N. The loop's gain is this times the servo's stiffness; much softer, and it rings against a hard surface."""
MAX_YIELD = 0.03
"""m, on each axis."""
TIME_CONSTANT = 0.4
"""s. Slow beside the delay from wrench to motion."""
STIFF_DAMPING = 4000.0
"""N s/m. A position-driven arm is tens of times stiffer than our servo, so in contact it has to yield more slowly."""
TOUCH = 2.0
"""N."""
TOUCH_MEMORY = 1.0
"""s."""


class Admittance:
    def __init__(self, *, stiff: bool) -> None:
        self._stiff, self._untouched = stiff, TOUCH_MEMORY
        self._offset = [0.0, 0.0, 0.0]
        self._asked: tuple[Command, Coordinates] | None = None

    def relax(self) -> None:
        self._offset = [0.0, 0.0, 0.0]

    def soften(self, request: Command, wrench: Wrench | None, tool: Coordinates, dt: float) -> Coordinates:
        """`tool` is where the wrench was felt."""
        if self._asked is None or self._asked[0] is not request:  # A request lasts several steps.
            self._asked = request, Coordinates.of(request.transform)
        asked = self._asked[1]
        if wrench is None or request.compliance <= 0:
            self.relax()
            return asked
        compliance = min(request.compliance, MAX_COMPLIANCE)
        self._untouched = 0.0 if self._stiff and math.hypot(*wrench.force) > TOUCH else self._untouched + dt
        share = dt / (max(TIME_CONSTANT, compliance * STIFF_DAMPING * (self._untouched < TOUCH_MEMORY)) + dt)
        forward, left, up = _levelled(wrench, tool)
        for axis, force in enumerate((forward, left, up - request.contact_force)):
            wanted = min(max(compliance * force, -MAX_YIELD), MAX_YIELD)
            self._offset[axis] += share * (wanted - self._offset[axis])
        x, y, z = self._offset
        return Coordinates(*asked.pose.compose(Pose(x, y, z, 0.0)), *asked[4:])


def _levelled(wrench: Wrench, tool: Coordinates) -> Sequence[float]:
    """The force along the tool's heading, to its left, and up."""
    if tool.tilt:
        levelled: list[float] = (about_z(-tool.yaw) @ tool.transform().rotation @ wrench.force).tolist()
        return levelled
    forward, right, down = wrench.force
    return forward, -right, -down
