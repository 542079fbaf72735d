"""The slide of a drawer, or the hinge of a door."""

import math
from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat

from gh_core.files.settings import Settings
from gh_core.geometry.solids import Vector
from gh_core.geometry.transforms import SE3, from_rpy, rotation_from_vector


class Joint(Settings):
    """It holds an object to its parent. Its `axis` and `pivot` are in the object's own frame."""

    name: str
    parent: str
    kind: Literal["prismatic", "revolute"]
    position: Vector
    rpy: Vector
    """Of the object in its parent's frame, with the joint at zero."""
    axis: Vector
    pivot: Vector
    limits: tuple[float, float]
    damping: NonNegativeFloat = 0.0
    friction: NonNegativeFloat = 0.0
    start: float = 0.0

    def transform(self, at: float) -> SE3:
        """The object in its parent's frame."""
        rest, motion = from_rpy(self.position, self.rpy), at * np.array(self.axis)
        if self.kind == "prismatic":
            return rest * SE3(np.eye(3), motion)
        turn = rotation_from_vector(motion)
        return rest * SE3(turn, self.pivot - turn @ self.pivot)

    def in_words(self, amount: float) -> str:
        return f"{round(100 * amount, 1) + 0:g} cm" if self.kind == "prismatic" else f"{round(math.degrees(amount))}°"

    def position_at(self, item: SE3, parent: SE3) -> float:
        """The inverse of `transform`. A turn is taken within half a turn of the middle of its limits."""
        middle = sum(self.limits) / 2
        motion = (parent * self.transform(middle)).actInv(item)
        if self.kind == "prismatic":
            return middle + float(motion.translation @ self.axis)
        skew = motion.rotation - motion.rotation.T
        return middle + math.atan2(skew[(2, 0, 1), (1, 2, 0)] @ self.axis, motion.rotation.trace() - 1)
