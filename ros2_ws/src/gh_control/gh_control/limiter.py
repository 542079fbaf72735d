"""Turns jumps in the requested pose into motion within the workspace, speed and acceleration limits."""

import math

from gh_core.poses import Pose
from gh_core.robot import Limits

Vector = tuple[float, float, float]


class MotionLimiter:
    def __init__(self, limits: Limits, pose: Pose) -> None:
        self.pose = pose
        self._limits = limits
        self._velocity = self._spin = (0.0, 0.0, 0.0)

    @property
    def at_rest(self) -> bool:
        return math.hypot(*self._velocity, *self._spin) < 1e-6

    def hold_back(self, pose: Pose, before: Pose, dt: float) -> None:
        """The last step, from `before`, got only as far as `pose`."""
        u, v, w, yaw_rate = ((now - then) / dt for now, then in zip(pose, before, strict=True))
        self.pose, self._velocity, self._spin = pose, (u, v, w), (0.0, 0.0, yaw_rate)

    def step(self, target: Pose | None, dt: float) -> Pose:
        """Advance toward `target`, or brake if there is none."""
        limits, pose = self._limits, self.pose
        goal = pose if target is None else limits.clamp(target)
        offset = (goal.x - pose.x, goal.y - pose.y, goal.z - pose.z)
        u, v, w = self._velocity = _steer(self._velocity, offset, limits.speed, limits.acceleration, dt)
        self._spin = _steer(self._spin, (0.0, 0.0, goal.yaw - pose.yaw), limits.yaw_speed, limits.yaw_acceleration, dt)
        moved = Pose(pose.x + u * dt, pose.y + v * dt, pose.z + w * dt, pose.yaw + self._spin[2] * dt)
        # An arm that starts outside the workspace comes in at the speed limit; one inside never leaves.
        self.pose = limits.clamp(moved) if limits.clamp(pose) == pose else moved
        return self.pose


def _steer(velocity: Vector, offset: Vector, speed: float, acceleration: float, dt: float) -> Vector:
    """The next velocity: as near as acceleration allows to the fastest from which it can still stop at `offset`."""
    (u, v, w), (x, y, z) = velocity, offset
    distance, gain = math.hypot(x, y, z), acceleration * dt
    braking_steps = int((math.sqrt(1 + 8 * distance / (gain * dt)) - 1) / 2)
    stoppable = distance / ((braking_steps + 1) * dt) + gain * braking_steps / 2
    scale = min(speed, stoppable) / distance if distance else 0.0
    du, dv, dw = x * scale - u, y * scale - v, z * scale - w
    share = gain / max(math.hypot(du, dv, dw), gain)
    return u + du * share, v + dv * share, w + dw * share
