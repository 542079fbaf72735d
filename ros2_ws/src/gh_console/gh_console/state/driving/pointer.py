"""Driving with the pointer and the keyboard: goals in, a smooth stream of requests out."""

import math
from dataclasses import replace

import numpy as np

from gh_core.clock import SECOND, seconds
from gh_core.geometry.transforms import Array
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.state import Command, Source
from gh_core.tilt import at_most, tilt_in, tilted

SPEED = 0.3
"""m/s. A held key asks for about this much, so the gripper stops when the key comes up."""
LINGER = SECOND // 2
"""How long requests go on once the applied command has arrived. After that the hand may drive again."""
PATIENCE = 3 * SECOND
"""How long they go on if it never arrives."""
LONGEST_STEP = 0.1
"""s. After a stall, the request does not leap to catch up."""
LEVEL = 1e-3
"""rad. A smaller tilt is none."""


class PointerDriver:
    """Silent until it is given a goal. It then starts from the applied command, grip included, so nothing jumps."""

    def __init__(self, robot: Robot) -> None:
        self.clings = False
        """Whether it drives until it is released. A policy would otherwise step in between two presses."""
        self._limits, self._max_opening = robot.limits, robot.gripper.max_opening
        self._request: Command | None = None
        self._pose = robot.home
        """Of the request."""
        self._route: list[Pose] = []
        self._tilt = self._tilt_goal = np.zeros(2)
        """A rotation vector in the level tool frame, so that it turns with the yaw."""
        self._last_motion = 0

    @property
    def goal(self) -> Command | None:
        """Where the requests will end. None while the pointer is not in use."""
        return replace(self._request, transform=tilted(self._route[-1], self._tilt_goal)) if self._request else None

    def nudge(self, step: Pose, applied: Command, now: int) -> None:
        """Shift the goal in the table frame."""
        self.take_over(applied, now)
        self._route[-1] = self._limits.clamp(self._route[-1].shifted(step))

    def tilt(self, angle: float, applied: Command, now: int) -> None:
        """About the line along which the fingers close. A positive angle points them toward the tool's x.

        A step that would pass through level stops there.
        """
        self.take_over(applied, now)
        left, forward = self._tilt_goal.tolist()
        crosses = abs(forward) > LEVEL and forward * (forward + angle) < 0
        self.tilt_to(np.array([left, 0.0 if crosses else forward + angle]), applied, now)

    def tilt_to(self, tilt: Array, applied: Command, now: int) -> None:
        if np.isfinite(tilt).all():
            self.take_over(applied, now)
            self._tilt_goal = at_most(tilt, self._limits.tilt)

    def move_to(self, pose: Pose, applied: Command, now: int) -> None:
        if all(map(math.isfinite, pose)):
            self.take_over(applied, now)
            self._route = [self._limits.clamp(pose)]

    def travel_to(self, pose: Pose, applied: Command, now: int) -> None:
        """Rise to the goal's height before moving sideways, so that nothing on the table is swept along."""
        if all(map(math.isfinite, pose)):
            start, goal = self.take_over(applied, now).pose, self._limits.clamp(pose)
            self._route = [start._replace(z=goal.z), goal] if start.z < goal.z else [goal]

    def toggle_grip(self, applied: Command, now: int) -> None:
        request = self.take_over(applied, now)
        self._request = replace(request, opening=0.0 if request.opening > self._max_opening / 2 else self._max_opening)

    def release(self) -> None:
        self._request, self._route = None, []

    def step(self, applied: Command, now: int) -> Command | None:
        """The request to publish now, if any."""
        if self._request is None or applied.source in (Source.STOPPED, Source.HOME) or self._is_done(applied, now):
            self.release()
            return None
        duration = min(seconds(now - self._request.stamp), LONGEST_STEP)
        pose, lacking = self._towards(self._pose, self._route[0], duration), self._tilt_goal - self._tilt
        if pose != self._pose or lacking.any():
            self._last_motion = now
        self._tilt = self._tilt_goal - (lacking - at_most(lacking, self._limits.tilt_speed * max(duration, 0.0)))
        if pose == self._route[0] and len(self._route) > 1:
            del self._route[0]
        self._pose, self._request = pose, replace(self._request, stamp=now, transform=tilted(pose, self._tilt))
        return self._request

    def take_over(self, applied: Command, now: int) -> Command:
        if self._request is None:
            tilt = tilt_in(applied.transform)
            self._tilt = self._tilt_goal = tilt * (np.abs(tilt) > LEVEL)
            frame = tilted(applied.pose, self._tilt)
            self._request = Command(now, Source.POINTER, frame, applied.opening, applied.grip_force)
            self._pose, self._route = applied.pose, [applied.pose]
        self._last_motion = now
        return self._request

    def _is_done(self, applied: Command, now: int) -> bool:
        goal = self.goal
        if self.clings or goal is None or self._request is None or self._pose != self._route[-1]:
            return False
        if self._request.stamp <= self._last_motion:  # The newest input has not been sent yet.
            return False
        arrived = math.dist(applied.pose, goal.pose) < 2e-4 and abs(applied.opening - goal.opening) < 1e-3
        return now - self._last_motion > (LINGER if arrived else PATIENCE)

    def _towards(self, start: Pose, goal: Pose, duration: float) -> Pose:
        speed = min(SPEED, self._limits.speed)
        needed = max(start.distance_to(goal) / speed, abs(goal.yaw - start.yaw) / self._limits.yaw_speed)
        if needed <= max(duration, 0.0):
            return goal
        share = max(duration, 0.0) / needed
        return Pose(*(a + share * (b - a) for a, b in zip(start, goal, strict=True)))
