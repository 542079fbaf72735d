"""Turns jumps in the requested pose into motion within the workspace, speed and acceleration limits."""

import math

from gh_control.motion.coordinates import LEVEL, Coordinates
from gh_control.motion.floor import Floor
from gh_core.robot import Limits, Vector

FLOOR_SLACK = 0.001
"""m. A tool further under the floor than this began there, and rises at its own pace."""
_STILL, _LEVEL = (0.0, 0.0, 0.0), (0.0, 0.0)


class MotionLimiter:
    """Position, yaw and tilt each have a speed and an acceleration of their own."""

    def __init__(self, limits: Limits, floor: Floor, start: Coordinates) -> None:
        self.here = start
        self._limits, self._floor = limits, floor
        self._velocity = self._spin = self._tilting = _STILL
        self._inside = False

    @property
    def at_rest(self) -> bool:
        return math.hypot(*self._velocity, *self._spin, *self._tilting) < 1e-6

    def hold_back(self, here: Coordinates, before: Coordinates, dt: float) -> None:
        """The last step, from `before`, got only as far as `here`."""
        u, v, w, yaw_rate, about_x, about_y = ((now - then) / dt for now, then in zip(here, before, strict=True))
        self.here, self._velocity = here, (u, v, w)
        self._spin, self._tilting = (0.0, 0.0, yaw_rate), (about_x, about_y, 0.0)

    def step(self, target: Coordinates | None, dt: float) -> Coordinates:
        """Advance toward `target`, or brake if there is none."""
        limits, before = self._limits, self.here
        x, y, z, yaw, _, _ = before
        goal = before if target is None else self._clamp(target)
        self._spin = _steer(self._spin, (0.0, 0.0, goal.yaw - yaw), limits.yaw_speed, limits.yaw_acceleration, dt)
        yaw, tilt = yaw + self._spin[2] * dt, self._tilt(target, dt)
        floor = -math.inf if tilt == _LEVEL else self._floor.under(Coordinates(x, y, z, yaw, *tilt))
        offset = (goal.x - x, goal.y - y, (floor if target and goal.z < floor else goal.z) - z)
        u, v, w = self._velocity = _steer(self._velocity, offset, limits.speed, limits.acceleration, dt)
        moved = Coordinates(x + u * dt, y + v * dt, z + w * dt, yaw, *tilt)
        # An arm that starts outside the workspace comes in at the speed limit; one inside never leaves.
        self._inside = self._inside or self._clamp(before) == before
        self.here = self._clamp(moved) if self._inside else moved
        if self.here.z < floor and z > self._floor.under(before) - FLOOR_SLACK:
            self.hold_back(self._lifted(before, floor, limits.speed * dt), before, dt)
        return self.here

    def _clamp(self, tool: Coordinates) -> Coordinates:
        limits, (x, y, z, yaw, tilt_x, tilt_y) = self._limits, tool
        (x0, y0, z0), (x1, y1, z1) = limits.lower, limits.upper
        if x0 <= x <= x1 and y0 <= y <= y1 and z0 <= z <= z1 and -limits.yaw <= yaw <= limits.yaw:
            return tool
        return Coordinates(*limits.clamp(tool.pose), tilt_x, tilt_y)

    def _tilt(self, target: Coordinates | None, dt: float) -> tuple[float, float]:
        limits, now = self._limits, self.here[4:]
        goal = now if target is None else _within(target[4:], limits.tilt) if limits.tilt else _LEVEL
        if goal == now and self._tilting == _STILL:
            return now
        offset = (goal[0] - now[0], goal[1] - now[1], 0.0)
        self._tilting = _steer(self._tilting, offset, limits.tilt_speed, limits.tilt_acceleration, dt)
        moved = now[0] + self._tilting[0] * dt, now[1] + self._tilting[1] * dt
        return goal if math.dist(moved, goal) < LEVEL**2 else _within(moved, max(limits.tilt, self.here.tilt))

    def _lifted(self, before: Coordinates, floor: float, reach: float) -> Coordinates:
        """Rising to the floor comes before travel. If one step's `reach` is too little for it, the turn waits."""
        here = self.here
        if (rise := floor - before.z) > reach:
            return before._replace(z=before.z + reach)
        x, y = _within((here.x - before.x, here.y - before.y), math.sqrt(max(reach**2 - rise**2, 0.0)))
        return here._replace(x=before.x + x, y=before.y + y, z=floor)


def _within(vector: tuple[float, float], length: float) -> tuple[float, float]:
    if (own := math.hypot(*vector)) <= length:
        return vector
    return vector[0] * length / own, vector[1] * length / own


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
