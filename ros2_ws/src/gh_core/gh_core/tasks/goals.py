"""What a task asks for. Each kind of goal can judge itself, and say itself in words."""

import math
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Discriminator, Field, PositiveFloat, Tag

from gh_core.files.settings import Settings
from gh_core.geometry.joints import Joint
from gh_core.geometry.symmetry import Symmetry
from gh_core.geometry.transforms import SE3, about_z, from_rpy
from gh_core.poses import pose_of, wrap
from gh_core.tasks.objects import TaskObject

TABLE = "table"
SEATED = 0.002
"""m above the bottom of a hole."""
LEAST_DEPTH = 0.005
"""m by which what is in a container reaches below its rim."""
LEAST_HEIGHT_TOLERANCE = 0.01
_TABLE_WAYS = ("forward", "back"), ("left", "right")


class Placed(NamedTuple):
    shape: TaskObject
    frame: SE3


class Tolerance(NamedTuple):
    distance: float
    angle: float


class _Goal(Settings):
    within: PositiveFloat | None = Field(None, exclude_if=lambda within: within is None)
    """In place of the task's strict distance."""

    @property
    def objects(self) -> set[str]:
        """Those that it names."""
        return {getattr(self, key, TABLE) for key in ("move", "onto", "into", "relative_to")} - {TABLE}


class Goal(_Goal):
    """Standing, centred on another object and square with it. Or standing anywhere on the table."""

    move: str
    onto: str

    def miss(self, item: Placed, base: Placed | None) -> float:
        return math.dist(item.frame.translation[:2], base.frame.translation[:2]) if base else 0.0

    def is_met(self, item: Placed, base: Placed | None, tolerance: Tolerance) -> bool:
        at = pose_of(item.frame)
        if base is None:
            return item.shape.stands(item.frame) and abs(at.z - item.shape.height / 2) <= SEATED
        under, inserted = pose_of(base.frame), fits_the_hole(item.shape, base.shape)
        return (
            at.planar_distance_to(under) <= tolerance.distance
            and abs(wrap(under.yaw - at.yaw, common_symmetry(item.shape, base.shape))) <= tolerance.angle
            and abs(at.z - under.z - rise(item.shape, base.shape))
            <= max(SEATED, item.shape.height / 4 * (not inserted))
            and item.shape.stands(item.frame)
            and base.shape.stands(base.frame)
        )

    def sentence(self) -> str:
        return f"Put {self.move} onto {self.onto}."


class IntoGoal(_Goal):
    """Any way up, with its centre over an upright container and its lowest point inside."""

    move: str
    into: str

    def miss(self, item: Placed, base: Placed | None) -> float:
        """Sideways, to the container's outline."""
        if base is None:
            return 0.0
        local, half = base.frame.actInv(item.frame.translation)[:2], np.array(base.shape.size[:2]) / 2
        beyond = np.abs(local) - half if base.shape.symmetry else np.hypot(local[:1], local[1:]) - half[0]
        return float(np.linalg.norm(beyond.clip(0)))

    def is_met(self, item: Placed, base: Placed | None, tolerance: Tolerance) -> bool:
        if base is None or self.miss(item, base) > 0 or not base.shape.stands(base.frame):
            return False
        lowest = item.frame.translation[2] - item.shape.extent(item.frame.rotation) - base.frame.translation[2]
        return bool(-base.shape.height / 2 - SEATED <= lowest <= base.shape.height / 2 - LEAST_DEPTH)

    def sentence(self) -> str:
        return f"Put {self.move} into {self.into}."


class PoseGoal(_Goal):
    """The moved object's centre and turn, in the frame of another object or of the table. None is any.

    Relative to the object itself, it is from where that started.
    """

    move: str
    relative_to: str
    position: tuple[float | None, float | None, float | None] = (None, None, None)
    rpy: tuple[float | None, float | None, float | None] = (0.0, 0.0, None)
    axes: Literal["own", "table"] = Field("own", exclude_if=lambda axes: axes == "own")
    """With `table`, the other object gives only the origin: "to its left", however it is turned."""

    @property
    def offset(self) -> SE3:
        return from_rpy([part or 0.0 for part in self.position], [part or 0.0 for part in self.rpy])

    def miss(self, item: Placed, base: Placed | None) -> float:
        return min(math.hypot(*self._offsets(local)[:2]) for local in self._seen_from(item, base))

    def is_met(self, item: Placed, base: Placed | None, tolerance: Tolerance) -> bool:
        height = max(item.shape.extent(item.frame.rotation) / 2, self.within or LEAST_HEIGHT_TOLERANCE)
        for local in self._seen_from(item, base):
            x, y, z = self._offsets(local)
            if (
                math.hypot(x, y) <= tolerance.distance
                and abs(z) <= height
                and self._turn(item, local) <= tolerance.angle
            ):
                return base is None or base.shape.stands(base.frame) or any(base.shape.tilt)
        return False

    def base_frames(self, base: Placed | None, towards: SE3) -> list[SE3]:
        """All that look like the base's own. A round one's is turned so that the goal lies `towards` that frame."""
        if base and self.axes == "table":
            return [SE3(np.eye(3), base.frame.translation)]
        if base is None or base.shape.known_yaw is not None:
            return [base.frame if base else SE3.Identity()]
        frame, turns = base.shape.symmetries.upright(base.frame), base.shape.symmetry
        if turns:
            return [frame * SE3(about_z(index * math.tau / turns), np.zeros(3)) for index in range(turns)]
        local, (x, y, _) = frame.actInv(towards), self.offset.translation
        if math.hypot(x, y) < SEATED:
            return [Symmetry(0).turned_towards(frame, towards.rotation @ self.offset.rotation.T)]
        return [frame * SE3(about_z(math.atan2(*local.translation[1::-1]) - math.atan2(y, x)), np.zeros(3))]

    def _seen_from(self, item: Placed, base: Placed | None) -> Iterator[SE3]:
        return (frame.actInv(item.frame) for frame in self.base_frames(base, item.frame))

    def _offsets(self, local: SE3) -> list[float]:
        pairs = zip(local.translation.tolist(), self.position, strict=True)
        return [0.0 if wanted is None else now - wanted for now, wanted in pairs]

    def _turn(self, item: Placed, local: SE3) -> float:
        if None in self.rpy[:2]:
            return 0.0
        symmetry = item.shape.symmetries
        return (symmetry.lean_from if self.rpy[2] is None else symmetry.angle_between)(local, self.offset.rotation)

    def sentence(self) -> str:
        own = self.axes == "own" and self.relative_to != TABLE
        origin = {TABLE: "the table's centre", self.move: "where it lay"}.get(self.relative_to, self.relative_to)
        angles = zip(("roll", "pitch", "yaw"), (round(math.degrees(angle or 0)) for angle in self.rpy), strict=True)
        turn = ", ".join(f"{name} {degrees}°" for name, degrees in angles if degrees)
        if None in self.rpy[:2]:
            facing = "any way up"
        elif self.rpy[2] is None:
            facing = f"with {turn}, facing any way" if turn else "upright, facing any way"
        else:
            facing = f"with {turn}" if turn else f"square with {'it' if own else 'the table'}"
        closely = f", to within {100 * self.within:.3g} cm" if self.within else ""
        return f"Put {self.move} {self._place(origin, own=own)}, {facing}{closely}."

    def _place(self, origin: str, *, own: bool) -> str:
        """The table's x runs away from the robot, and its y to the left."""
        x, y, z = (None if at is None else round(100 * at, 1) + 0 for at in self.position)
        if x is None and y is None:
            return "anywhere" + (f", {z:g} cm above {origin}" if z and self.relative_to != TABLE else "")
        ways = (("along its x", "against its x"), ("along its y", "against its y")) if own else _TABLE_WAYS
        pairs = zip((x, y, z), (*ways, ("up", "down")), strict=True)
        offsets = [f"{abs(at):g} cm {words[at < 0]}" for at, words in pairs if at]
        return (
            f"{', '.join(offsets)} from {origin}"
            if not own
            else f"by {origin}: {', '.join(offsets) or 'at its centre'}"
        )


class JointGoal(_Goal):
    joint: str
    """The object that it moves."""
    to: float

    @property
    def move(self) -> str:
        return self.joint

    def miss(self, item: Placed, base: Placed | None) -> float:
        """Of the moved object's centre."""
        if item.shape.joint is None or base is None:
            return math.inf
        return math.dist(item.frame.translation, (base.frame * item.shape.joint.transform(self.to)).translation)

    def is_met(self, item: Placed, base: Placed | None, tolerance: Tolerance) -> bool:
        if (joint := item.shape.joint) is None or base is None:
            return False
        most = tolerance.distance if joint.kind == "prismatic" else self.within or tolerance.angle
        return abs(joint.position_at(item.frame, base.frame) - self.to) <= most

    def sentence(self) -> str:
        return f"Move {self.joint} to {self.to:g} along its joint."

    def sentence_for(self, joint: Joint) -> str:
        closely = f", to within {joint.in_words(self.within)}" if self.within else ""
        return f"{'Slide' if joint.kind == 'prismatic' else 'Turn'} {self.joint} to {joint.in_words(self.to)}{closely}."


def fits_the_hole(item: TaskObject, base: TaskObject) -> bool:
    return base.hole > 2 * item.radius


def rise(item: TaskObject, base: TaskObject) -> float:
    """From the base's centre to that of an item on it. What fits a hole goes into it."""
    return (base.height * (-1 if fits_the_hole(item, base) else 1) + item.height) / 2


def common_symmetry(*objects: TaskObject) -> int:
    """How many ways round they can be square with each other; 0 if any yaw is as good."""
    counts = [one.symmetry for one in objects]
    return max(counts) if all(counts) else 0


_KINDS = {"joint": JointGoal, "into": IntoGoal, "relative_to": PoseGoal, "position": PoseGoal, "rpy": PoseGoal}


def _kind(goal: object) -> str:
    keys = goal if isinstance(goal, dict) else getattr(goal, "__dict__", {})
    return next((kind for key, kind in _KINDS.items() if key in keys), Goal).__name__


AnyGoal = Annotated[
    Annotated[Goal, Tag(Goal.__name__)]
    | Annotated[IntoGoal, Tag(IntoGoal.__name__)]
    | Annotated[PoseGoal, Tag(PoseGoal.__name__)]
    | Annotated[JointGoal, Tag(JointGoal.__name__)],
    Discriminator(_kind),
]
