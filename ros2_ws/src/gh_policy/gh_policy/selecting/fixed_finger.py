"""Grasping with a gripper that has one moving jaw, which slides the item to the fixed finger."""

from dataclasses import replace

from gh_core.geometry.transforms import SE3, along_y
from gh_core.robot import Robot
from gh_core.state import Observation
from gh_policy.actions import is_closing
from gh_policy.following.phases import Phase, Stage


class FixedFinger:
    """While the jaw closes, the item's pose is predicted from the opening.

    On the live graph the scene is older than the opening, and the jaw's strike upsets the fit. Either would look like
    a missed grasp, and the jaw would open again.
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
        seen = replace(seen, tool_frame=along_y(seen.tool_frame, self.slide))
        reaching = last and last.stage in (Stage.REACH, Stage.APPROACH) and not last.subtask.pushed
        if not (last and reaching and is_closing(seen.command)):
            self._before_closing = {one.name: one.transform for one in seen.scene.objects if not one.held}
            return seen
        if (lay := self._before_closing.get(item := last.subtask.item)) is None:
            return seen
        slid = SE3(lay.rotation, lay.translation + self.slide * seen.tool_frame.rotation[:, 1])
        objects = (
            replace(one, transform=slid) if one.name == item and not one.held else one for one in seen.scene.objects
        )
        return replace(seen, scene=replace(seen.scene, objects=tuple(objects)))
