"""Turns jumps in the requested pose into motion within the workspace, speed and acceleration limits."""

import math
from collections.abc import Sequence

from gh_core.poses import Pose
from gh_core.robot import Limits


class MotionLimiter:
    def __init__(self, limits: Limits, pose: Pose) -> None:
        self.pose = pose
        self._limits = limits
        self._velocity = [0.0, 0.0, 0.0]
        self._yaw_rate = [0.0]

    @property
    def at_rest(self) -> bool:
        return math.hypot(*self._velocity, *self._yaw_rate) < 1e-6

    def hold_back(self, pose: Pose, before: Pose, dt: float) -> None:
        """The last step, from `before`, got only as far as `pose`."""
        *self._velocity, yaw_rate = ((now - then) / dt for now, then in zip(pose, before, strict=True))
        self.pose, self._yaw_rate = pose, [yaw_rate]

    def step(self, target: Pose | None, dt: float) -> Pose:
        """Advance toward `target`, or brake if there is none."""
        limits, pose = self._limits, self.pose
        goal = pose if target is None else limits.clamp(target)
        offset = (goal.x - pose.x, goal.y - pose.y, goal.z - pose.z)
        self._velocity = _steer(self._velocity, offset, limits.speed, limits.acceleration, dt)
        self._yaw_rate = _steer(self._yaw_rate, (goal.yaw - pose.yaw,), limits.yaw_speed, limits.yaw_acceleration, dt)
        moved = Pose(*(value + rate * dt for value, rate in zip(pose, self._velocity + self._yaw_rate, strict=True)))
        # An arm that starts outside the workspace comes in at the speed limit; one inside never leaves.
        self.pose = limits.clamp(moved) if limits.clamp(pose) == pose else moved
        return self.pose


def _steer(
    velocity: Sequence[float], offset: Sequence[float], speed: float, acceleration: float, dt: float
) -> list[float]:
    """The next velocity: as near as acceleration allows to the fastest from which it can still stop at `offset`."""
    distance, gain = math.hypot(*offset), acceleration * dt
    braking_steps = int((math.sqrt(1 + 8 * distance / (gain * dt)) - 1) / 2)
    stoppable = distance / ((braking_steps + 1) * dt) + gain * braking_steps / 2
    scale = min(speed, stoppable) / distance if distance else 0.0
    change = [part * scale - now for part, now in zip(offset, velocity, strict=True)]
    share = gain / max(math.hypot(*change), gain)
    return [now + part * share for now, part in zip(velocity, change, strict=True)]
