"""The rotations that leave a shape looking the same."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gh_core.geometry.transforms import SE3, Rotation, about_z, angle_between, rotation_from_vector


@dataclass(frozen=True)
class Symmetry:
    """The default is a shape with none."""

    turns: int = 1
    """How many times it looks the same in a turn about its own z. 0 if it is round."""
    tips: tuple[tuple[float, float, float], ...] = ()
    """Rotation vectors that stand it on another face, on which it looks the same."""
    spherical: bool = False

    @classmethod
    def of_box(cls, size: Sequence[float]) -> Self:
        x, y, z = size
        tips = [(math.pi, 0.0, 0.0)]
        tips += [(sign * math.pi / 2, 0.0, 0.0) for sign in (1, -1) if y == z]
        tips += [(0.0, sign * math.pi / 2, 0.0) for sign in (1, -1) if x == z]
        return cls(4 if x == y else 2, tuple(tips))

    @classmethod
    def of_cylinder(cls) -> Self:
        return cls(0, ((math.pi, 0.0, 0.0),))

    @cached_property
    def _tips(self) -> list[Rotation]:
        return [np.eye(3), *map(rotation_from_vector, self.tips)]

    def upright(self, frame: SE3) -> SE3:
        """The frame of the same shape whose z points most nearly up."""
        if self.spherical:
            return SE3(np.eye(3), frame.translation)
        if frame.rotation[2, 2] > math.sqrt(0.5):
            return frame
        return SE3(max((frame.rotation @ tip for tip in self._tips), key=lambda one: one[2, 2]), frame.translation)

    def tilt(self, frame: SE3) -> float:
        """How far the shape is from standing as it was made, rad."""
        return math.acos(min(max(float(self.upright(frame).rotation[2, 2]), -1.0), 1.0))

    def turned_towards(self, frame: SE3, wanted: Rotation) -> SE3:
        """The frame of the same shape, turned about its own z, that is nearest to `wanted`."""
        if self.spherical:
            return SE3(wanted, frame.translation)
        (xx, xy, _), (yx, yy, _), _ = (frame.rotation.T @ wanted).tolist()
        angle = math.atan2(yx - xy, xx + yy)
        if self.turns:
            angle -= math.remainder(angle, math.tau / self.turns)
        return SE3(frame.rotation @ about_z(angle), frame.translation) if angle else frame

    def nearest(self, frame: SE3, wanted: Rotation) -> SE3:
        """As `turned_towards`, any way up."""
        if frame.rotation[:, 2] @ wanted[:, 2] < math.sqrt(0.5):
            tipped = (frame.rotation @ tip for tip in self._tips)
            frame = SE3(max(tipped, key=lambda one: one[:, 2] @ wanted[:, 2]), frame.translation)
        return self.turned_towards(frame, wanted)

    def resting(self, frame: SE3, up: Sequence[float]) -> list[SE3]:
        """The frames of the same shape in which `up` points most nearly up, the best first.

        One stands for them all where the shape `spins`.
        """
        if self.spherical:
            return [self.upright(frame)]
        rotations = [frame.rotation @ tip for tip in self._tips]
        if self.turns:
            turns = [about_z(index * math.tau / self.turns) for index in range(self.turns)]
            rotations = [one @ turn for one in rotations for turn in turns]
        elif not self.spins(up):
            rotations = [
                one @ about_z(math.atan2(one[2, 1], one[2, 0]) - math.atan2(up[1], up[0])) for one in rotations
            ]
        heights = (np.array(rotations)[:, 2] @ up).round(6)
        order = np.argsort(-heights, kind="stable")
        return [SE3(rotations[at], frame.translation) for at in order if heights[at] > heights.max() - 0.3]

    def spins(self, up: Sequence[float]) -> bool:
        """Whether it looks the same after any turn about the vertical, when that is `up` in its own frame."""
        return self.spherical or (not self.turns and abs(up[2]) > 0.87)

    def ways_round(self, up: Sequence[float]) -> int:
        """As `turns`, about the vertical."""
        if self.spins(up):
            return 0
        turned = (SE3(rotation_from_vector(np.multiply(up, math.tau / count)), np.zeros(3)) for count in (4, 2))
        return next(
            (count for count, one in zip((4, 2), turned, strict=True) if self.is_within(one, np.eye(3), 0.1)), 1
        )

    def angle_between(self, frame: SE3, wanted: Rotation) -> float:
        """The smallest rotation after which the shape looks as it does at `wanted`, rad."""
        return min(self._angles(frame, wanted))

    def is_within(self, frame: SE3, wanted: Rotation, angle: float) -> bool:
        """Quicker than `angle_between`, since the first way up usually settles it."""
        return any(one <= angle for one in self._angles(frame, wanted))

    def _angles(self, frame: SE3, wanted: Rotation) -> Iterator[float]:
        tipped = (SE3(frame.rotation @ tip, frame.translation) for tip in self._tips)
        return (angle_between(self.turned_towards(one, wanted).rotation, wanted) for one in tipped)

    def lean_from(self, frame: SE3, wanted: Rotation) -> float:
        """As `angle_between`, where any turn about the vertical is as good."""
        if self.spherical:
            return 0.0
        up, nearest = wanted[2], math.pi
        for x, y, z in (frame.rotation[2] @ tip for tip in self._tips):
            apart = math.atan2(y, x) - math.atan2(up[1], up[0])
            apart = math.remainder(apart, math.tau / self.turns) if self.turns else 0.0
            cosine = math.hypot(x, y) * math.hypot(up[0], up[1]) * math.cos(apart) + z * up[2]
            nearest = min(nearest, math.acos(min(max(cosine, -1), 1)))
        return nearest
