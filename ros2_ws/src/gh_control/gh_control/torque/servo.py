"""The torque loop. It runs in the driver's process and sees only encoders and its own efforts."""

from collections.abc import Sequence
from math import copysign

from gh_core.robot import ServoGains

TRIM_RATE = 4.0
"""The integral gain as a multiple of stiffness, 1/s."""
TRIM_SPEED = 0.02
"""The integral learns only below this reference speed, m/s or rad/s: lag while moving is no steady load."""


class Servo:
    """Follows a straight line in time to each target, with gravity offset and a bounded integral for payloads.

    Given no `gravity`, it has to weigh the arm: its integral is unbounded until `finish_weighing`.
    """

    def __init__(self, gains: ServoGains, positions: Sequence[float], gravity: Sequence[float] | None = None) -> None:
        count = len(positions)
        self._gains = gains
        self._gravity = list(gravity or [0.0] * count)
        self._trim_limit = gains.trim if gravity else (float("inf"),) * count
        self._trim = [0.0] * count
        self.reference = list(positions)
        """Where the joints are meant to be now."""
        self._target = tuple(positions)
        self._remaining = 0.0

    def holding_efforts(self) -> list[float]:
        return self._gravity.copy()

    def aim(self, positions: Sequence[float], duration: float) -> None:
        self._target, self._remaining = tuple(positions), duration

    def efforts(self, positions: Sequence[float], velocities: Sequence[float], dt: float) -> list[float]:
        stiffness, damping, trims = self._gains.stiffness, self._gains.damping, self._trim
        horizon = max(self._remaining, dt)
        self._remaining -= dt
        efforts, references, targets, gravity = [], self.reference, self._target, self._gravity
        for joint, reference in enumerate(references):
            rate = (targets[joint] - reference) / horizon
            references[joint] = reference + rate * dt
            spring = stiffness[joint] * (reference - positions[joint])
            if -TRIM_SPEED < rate < TRIM_SPEED:
                trim, limit = trims[joint] + TRIM_RATE * spring * dt, self._trim_limit[joint]
                trims[joint] = trim if -limit <= trim <= limit else copysign(limit, trim)
            efforts.append(spring + damping[joint] * (rate - velocities[joint]) + gravity[joint] + trims[joint])
        return efforts

    def finish_weighing(self) -> tuple[float, ...]:
        """Take the efforts that hold the settled arm as its gravity, and return them."""
        self._gravity = [held + trim for held, trim in zip(self._gravity, self._trim, strict=True)]
        self._trim, self._trim_limit = [0.0] * len(self._trim), self._gains.trim
        return tuple(self._gravity)
