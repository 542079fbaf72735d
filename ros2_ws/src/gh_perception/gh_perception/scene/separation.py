"""Finds the table, and separates what stands on it by height and by colour. It knows no object."""

import math
from dataclasses import astuple
from functools import lru_cache
from operator import itemgetter

import numpy as np

import gh_vision
from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3
from gh_core.robot import Vector
from gh_core.robots.gripper import Gripper
from gh_core.state import CameraImages, Intrinsics
from gh_core.tasks.task import TABLE_HALF_WIDTH
from gh_perception.scene.levelling import Levelling

FIRST_LOOK, LATER_LOOKS = (0.06, math.radians(10)), (0.012, math.radians(3))
"""How far the table may be from where the calibration puts it, m and rad. Once it is found, that is corrected."""
REACH = TABLE_HALF_WIDTH + 0.1
"""m from the table's centre in x and y. Nothing further out is looked at."""
MARGIN = 0.004
"""m around the gripper, for a wrong calibration."""
HAND_MARGIN, HAND_LENGTH = 0.02, 0.5

Box = tuple[Vector, Vector]
"""Its centre in the tool frame, and half its sides along that frame's axes."""


@lru_cache(maxsize=8)
def lens_of(intrinsics: Intrinsics) -> gh_vision.Lens:
    return gh_vision.Lens(*astuple(intrinsics))


class Separator:
    """`mount` is the camera's optical frame in that of whatever carries it."""

    def __init__(self, mount: SE3, gripper: Gripper) -> None:
        self._mount, self._gripper, self._levelling = mount, gripper, Levelling()
        self._tint: gh_vision.Tint | None = None

    def separate(self, images: CameraImages, carrier: SE3, tool: SE3, opening: float) -> gh_vision.Frame:
        """A segmentation, if the images have one, is taken as it is."""
        if images.colour is None and images.segmentation is None:
            raise GhostHandsError("Objects are found by depth and colour, and there is no colour image.")
        lens, nominal = lens_of(images.intrinsics), carrier * self._mount
        slack = LATER_LOOKS if self._levelling.has_learned else FIRST_LOOK
        table = gh_vision.find_table(images.depth, lens, self._levelling.corrected(nominal).homogeneous, *slack)
        if table and self._levelling.is_due():
            points = gh_vision.Frame(lens, images.depth, None, np.eye(4), None).points(table.pixels)
            self._levelling.learn(nominal, points)
        frame = gh_vision.Frame(
            lens, images.depth, images.colour, self._levelling.corrected(nominal).homogeneous, table
        )
        if images.segmentation is not None:
            frame.adopt(images.segmentation)
        elif tint := (frame.tint_of(table) if table else self._tint):
            frame.separate(tint, tool.homogeneous, gripper_boxes(self._gripper, opening), REACH)
            self._tint = tint
        return frame


def gripper_boxes(gripper: Gripper, opening: float) -> list[Box]:
    """Around the two fingers, and around the hand with all that is behind it."""
    (x, y, tip), (hand_x, hand_y, palm) = (pick(gripper.corners, key=itemgetter(2)) for pick in (max, min))
    thickness, palm = y - gripper.max_opening / 2, palm + MARGIN
    finger = x + MARGIN, thickness / 2 + MARGIN, (tip - palm) / 2 + MARGIN
    hand = hand_x + HAND_MARGIN, hand_y + HAND_MARGIN, HAND_LENGTH + HAND_MARGIN
    middle, apart = gripper.middle(opening), (opening + thickness) / 2
    fingers = (((0, at, (tip + palm) / 2), finger) for at in (middle - apart, middle + apart))
    return [*fingers, ((0, 0, palm - hand[2]), hand)]
