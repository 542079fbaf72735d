"""Grasping with a gripper that has one moving jaw, which slides the item to the fixed finger."""

import math
from dataclasses import replace
from typing import Any

from gh_core.geometry.transforms import SE3, along_y
from gh_core.robot import Robot
from gh_core.state import Observation
from gh_policy.actions import is_closing
from gh_policy.following.phases import Phase, Stage
from gh_policy.selecting.transitions import CLEAR


class FixedFinger:
    """While the jaw moves, what becomes of the item is predicted, and not taken from the camera.

    On the live graph the scene is older than the opening, and the jaw's strike upsets the fit. Either would look like
    a missed grasp, and the jaw would open again. A release would look like a carry that is not over.
    """

    def __init__(self, robot: Robot) -> None:
        self._gripper = robot.gripper
        self._before_closing: dict[str, SE3] = {}
        self.slide = 0.0
        """Along the tool's y, to where the jaw has slid the item."""

    def at_the_item(self, seen: Observation, last: Phase | None) -> Observation:
        """With the tool frame moved by `slide`."""
        if not self._gripper.fixed_finger:
            return seen
        self.slide = self._gripper.slide(seen.joints.opening, last.width if last else 0.0)
        seen, closing = replace(seen, tool_frame=along_y(seen.tool_frame, self.slide)), is_closing(seen.command)
        if last and closing and last.stage in (Stage.REACH, Stage.APPROACH) and not last.subtask.pushed:
            return self._grasping(seen, last.subtask.item)
        self._before_closing = {one.name: one.transform for one in seen.scene.objects if not one.held}
        if last and not closing and last.carrying and last.last and math.hypot(*last.aim.shift) < CLEAR:
            return _with_item(seen, last.subtask.item, held=False)
        return seen

    def _grasping(self, seen: Observation, name: str) -> Observation:
        lay, item = self._before_closing.get(name), seen.scene.by_name().get(name)
        if lay is None or item is None or item.held:
            return seen
        shift = self.slide * seen.tool_frame.rotation[:, 1]
        return _with_item(seen, name, transform=SE3(lay.rotation, lay.translation + shift))


def _with_item(seen: Observation, name: str, **changes: Any) -> Observation:
    objects = tuple(replace(one, **changes) if one.name == name else one for one in seen.scene.objects)
    return replace(seen, scene=replace(seen.scene, objects=objects))
