"""What the operator wants next: a move of the gripper, a tilt, and whether to pinch."""

import math

import numpy as np

from gh_console.state.driving.alignment import Alignment
from gh_core.clock import seconds
from gh_core.geometry.transforms import Array
from gh_lab.demonstrators.operator.view import View
from gh_lab.demonstrators.waypoints import funnel
from gh_policy.following.pursuit import GAIN
from gh_policy.following.steering import Steering

HOVER, MOUTH = 0.055, 0.018
"""m above the grasp or the goal, and to its side, where the descent begins."""
STRIDE = 0.2
"""m a frame. It is long, since the hand moves the faster the further ahead the operator looks."""
GRASP_WITHIN = np.array([0.005, 0.008, 0.12])
RELEASE_WITHIN = np.array([0.005, 0.004, 0.1])
"""Sideways (m), in height (m) and in yaw (rad)."""
TILT_WITHIN = 0.11
TILT_HEIGHTS, TILT_WHEN_WITHIN = (0.09, 0.17), np.array([0.06, 0.035, 0.3])
"""It tilts the tool between these heights above the grasp or the goal, once it is that near to there."""
CARE = 0.6
"""It makes for this share of the way there at a time, or it would overshoot."""
DWELL = 0.15
PATIENCE = 2.0
"""For a grasp to take hold or a release to be scored, before trying again, s."""


class Plan:
    def __init__(self) -> None:
        self.pinching = False
        self._tilting = False
        self._fingers_moved = self._last_unready = -math.inf

    def wanted_move(self, view: View) -> Array:
        """Forward, left, up (m) and turn (rad), from the ghost."""
        if view.alignment is None or self._works_the_fingers(view, view.alignment):
            return np.zeros(4)
        way = np.array(view.alignment.offset) - (np.array(view.ghost) - view.gripper)
        if _lacking(view).any():
            return self._make_room(way)
        self._tilting = False
        level = np.append(-way[:2], HOVER)  # From higher up, it comes down and across at once.
        return Steering(funnel(level, HOVER, MOUTH, STRIDE), way).step(way) / GAIN

    def wanted_tilt(self, view: View) -> Array:
        """Still to make, once the gripper is where it has room to."""
        return view.wanted_tilt - view.tilt if self._tilting and view.wanted_tilt is not None else np.zeros(2)

    def _make_room(self, way: Array) -> Array:
        """It rises before it moves across."""
        way[2] += np.clip(-way[2], *TILT_HEIGHTS)
        self._tilting = _is_within(way, TILT_WHEN_WITHIN * (1.5 if self._tilting else 1))
        if self._tilting:
            return np.zeros(4)
        return way * (CARE if way[2] < TILT_WHEN_WITHIN[1] else (0, 0, 1, 0))

    def _works_the_fingers(self, view: View, alignment: Alignment) -> bool:
        """They close or open once the read-out has stayed lined up, and open again if they have caught nothing."""
        now, within = seconds(view.stamp), RELEASE_WITHIN if self.pinching else GRASP_WITHIN
        if view.status.closed != self.pinching:
            self._fingers_moved = now
        waiting = now - self._fingers_moved <= PATIENCE and not (self.pinching and alignment.carrying)
        if waiting or _lacking(view).any() or not _is_within(np.array(alignment.offset), within):
            self._last_unready = now
        if not waiting and (now - self._last_unready >= DWELL or (self.pinching and not alignment.carrying)):
            self.pinching, self._fingers_moved, self._last_unready = not self.pinching, now, now
            return True
        return waiting


def _is_within(way: Array, tolerances: Array) -> bool:
    x, y, z, yaw = way.tolist()
    return bool((np.abs([math.hypot(x, y), z, yaw]) <= tolerances).all())


def _lacking(view: View) -> Array:
    """The tilt still to make, or zero if it will do."""
    lacking = np.zeros(2) if view.wanted_tilt is None else view.wanted_tilt - view.tilt
    return lacking * (math.hypot(*lacking) > TILT_WITHIN)
