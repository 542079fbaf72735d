"""Compliance through a position interface: the target gives way to the force at the wrist."""

from gh_core.poses import Pose
from gh_core.state import Command, Wrench

MAX_COMPLIANCE = 0.002
"""m/N. The loop's gain is this times the servo's stiffness; much softer, and it rings against a hard surface."""
MAX_YIELD = 0.03
"""m, on each axis."""
TIME_CONSTANT = 0.4
"""s. Slow beside the delay from wrench to motion."""


class Admittance:
    def __init__(self) -> None:
        self._offset = [0.0, 0.0, 0.0]

    def soften(self, request: Command, wrench: Wrench | None, dt: float) -> Pose:
        if wrench is None or request.compliance <= 0:
            self._offset = [0.0, 0.0, 0.0]
            return request.pose
        compliance, share = min(request.compliance, MAX_COMPLIANCE), dt / (TIME_CONSTANT + dt)
        forward, right, down = wrench.force
        for axis, force in enumerate((forward, -right, -down - request.contact_force)):
            wanted = min(max(compliance * force, -MAX_YIELD), MAX_YIELD)
            self._offset[axis] += share * (wanted - self._offset[axis])
        x, y, z = self._offset
        return request.pose.compose(Pose(x, y, z, 0.0))
