"""What makes a layout unfit: no room, or too little to do."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gh_core.geometry.transforms import SE3, Array, about_z
from gh_core.poses import pose_of
from gh_core.tasks import Task
from gh_core.tasks.goals import AnyGoal, Goal, Placed, PoseGoal
from gh_core.tasks.objects import TaskObject
from gh_core.tasks.task import TABLE_HALF_WIDTH


class Footprint(NamedTuple):
    """A circle. One with a place of its own, such as a wall, is the rectangle within that."""

    centre: list[float]
    radius: float
    rectangle: tuple[float, Array] | None = None
    """Its yaw and half its sides."""

    def gap_to(self, other: "Footprint") -> float:
        swap = other.rectangle and (not self.rectangle or other.radius > self.radius)
        long, short = (other, self) if swap else (self, other)
        if long.rectangle is None:
            return math.dist(self.centre, other.centre) - self.radius - other.radius
        yaw, half = long.rectangle
        beyond = np.abs(np.subtract(short.centre, long.centre) @ about_z(yaw)[:2, :2]) - half
        return float(np.linalg.norm(beyond.clip(0))) - short.radius


def find_misfits(task: Task, layout: Mapping[str, SE3]) -> set[str]:
    """The objects to draw again."""
    pairs = [*_crowded(task, layout), *_too_easy(task, layout), *_blocked(task, layout), *_overhanging(task, layout)]
    pairs += _out_of_reach(task, layout)
    return {name for pair in pairs for one in pair for name in _supports(task, one)}


def footprint(item: TaskObject, frame: SE3) -> Footprint:
    if not (any(item.tilt) or item.at or item.joint):
        return Footprint(frame.translation.tolist()[:2], item.radius)
    yaw = math.atan2(frame.rotation[1, 0], frame.rotation[0, 0]) if abs(frame.rotation[2, 0]) < 0.9 else _flat(frame)
    half = np.abs(about_z(-yaw) @ frame.rotation)[:2] @ item.size / 2
    if not (item.symmetry or any(item.tilt)):
        return Footprint(frame.translation.tolist()[:2], item.radius)
    return Footprint(
        frame.translation.tolist()[:2], float(np.linalg.norm(half)), (yaw, half) if item.at or item.joint else None
    )


def _flat(frame: SE3) -> float:
    """The yaw of a frame whose x points up or down."""
    return math.atan2(frame.rotation[1, 2], frame.rotation[0, 2])


def _supports(task: Task, name: str) -> list[str]:
    """The object, what it rests on, and so on down to the table."""
    support = task.objects[name].support
    return [name, *(_supports(task, support) if support else ())]


def room_needed(task: Task, layout: Mapping[str, SE3]) -> list[Footprint]:
    """Where the objects stand, and the places that the goals name."""
    standing = (part for name in task.objects for part in _room(task, name, layout))
    return [*standing, *(place for goal in task.goals for place in _places(task, goal, layout))]


def _room(task: Task, name: str, layout: Mapping[str, SE3]) -> list[Footprint]:
    """A joint needs room for all of its travel."""
    item = task.objects[name]
    ends = [layout[joint.parent] * joint.transform(at) for at in joint.limits] if (joint := item.joint) else []
    return [footprint(item, frame) for frame in (layout[name], *ends)]


def _places(task: Task, goal: AnyGoal, layout: Mapping[str, SE3]) -> list[Footprint]:
    if not isinstance(goal, PoseGoal) or None in goal.position[:2]:
        return []
    base = task.base_of(goal)
    frames = goal.base_frames(Placed(task.objects[base], layout[base]) if base else None, layout[goal.move])
    radius = task.objects[goal.move].radius
    return [Footprint((frame * goal.offset).translation.tolist()[:2], radius) for frame in frames]


def _crowded(task: Task, layout: Mapping[str, SE3]) -> Iterator[tuple[str, str]]:
    """Two with fixed places stand where they were told to."""
    parts, least = [(name, part) for name in task.objects for part in _room(task, name, layout)], task.layout.gap
    for (one, own), (other, its) in combinations(parts, 2):
        # The circles alone settle nearly every pair.
        if one == other or math.dist(own.centre, its.centre) - own.radius - its.radius >= least:
            continue
        if (gap := own.gap_to(its)) >= least:
            continue
        under_one, under_other = _supports(task, one), _supports(task, other)
        if all(_is_fixed(task.objects[name]) for name in (*under_one, *under_other)):
            continue
        siblings = under_one[1:] == under_other[1:] and not task.objects[one].joint
        if under_one[-1] != under_other[-1] or (siblings and gap < 0):
            yield one, other


def _overhanging(task: Task, layout: Mapping[str, SE3]) -> Iterator[tuple[str]]:
    """A drawer that opened beyond the table would take its handle out of reach."""
    for name, item in task.objects.items():
        if (joint := item.joint) and not task.objects[_supports(task, name)[-1]].at:
            for frame in (layout[joint.parent] * joint.transform(at) for at in joint.limits):
                if (np.abs(frame.translation) + np.abs(frame.rotation) @ item.size / 2)[:2].max() > TABLE_HALF_WIDTH:
                    yield (name,)


def _out_of_reach(task: Task, layout: Mapping[str, SE3]) -> Iterator[tuple[str]]:
    if (sector := task.layout.sector) is None:
        return
    places = [(name, part) for name in task.objects for part in _room(task, name, layout)]
    places += [
        (base, part) for goal in task.goals if (base := task.base_of(goal)) for part in _places(task, goal, layout)
    ]
    for name, place in places:
        if not (sector.holds(place.centre) or all(_is_fixed(task.objects[one]) for one in _supports(task, name))):
            yield (name,)


def _is_fixed(item: TaskObject) -> bool:
    return not any(isinstance(part, tuple) for part in item.at) if item.at else bool(item.support)


def _too_easy(task: Task, layout: Mapping[str, SE3]) -> Iterator[tuple[str, ...]]:
    rules = task.layout
    for number, goal in enumerate(task.goals if rules.min_carry or rules.min_turn else ()):
        base = task.base_of(goal)
        names = (goal.move, base) if base else (goal.move,)
        if base is None or isinstance(goal, PoseGoal):
            easy = task.miss(goal, layout[goal.move], layout[base] if base else None) < rules.min_carry
        else:
            item, under = pose_of(layout[goal.move]), pose_of(layout[base])
            easy = item.planar_distance_to(under) < rules.min_carry
            if not easy and isinstance(goal, Goal) and _may_turn(task, names):
                easy = abs(task.turn_needed(goal, item, under)) < rules.min_turn
        if easy and _depends_on_the_layout(task, number):
            yield names


def _may_turn(task: Task, names: tuple[str, ...]) -> bool:
    return bool(task.symmetry(*names)) and not any(task.objects[name].yaw_range for name in names)


def _depends_on_the_layout(task: Task, number: int) -> bool:
    """Whether another layout could make that goal's carry longer."""
    goal = task.goals[number]
    base = task.base_of(goal)
    anywhere = None in goal.position[:2] if isinstance(goal, PoseGoal) else base is None
    again = task.format_version > 1 and any(earlier.move == goal.move for earlier in task.goals[:number])
    own, other = _supports(task, goal.move), _supports(task, base) if base else []
    fixed = all(_is_fixed(task.objects[name]) for name in (*own, *other))
    return not (anywhere or again or fixed or own[-1] in other)


def _blocked(task: Task, layout: Mapping[str, SE3]) -> Iterator[tuple[str, ...]]:
    """A place that a goal names must be on the table, and free of what has not been moved by then."""
    for number, goal in enumerate(task.goals):
        if (base := task.base_of(goal)) in (moved := {earlier.move for earlier in task.goals[: number + 1]}):
            continue
        own = _supports(task, base)[-1] if base else None
        others = [name for name in task.objects if name not in moved and _supports(task, name)[-1] != own]
        for place in _places(task, goal, layout):
            if base and np.abs(place.centre).max() > min(task.layout.wider_reach + 0.02, TABLE_HALF_WIDTH):
                yield (base,)
            for name in others:
                other = task.objects[name]
                could_move = not _is_fixed(other) or (base and not _is_fixed(task.objects[base]))
                if could_move and place.gap_to(footprint(other, layout[name])) < task.layout.gap:
                    yield (name, base) if base else (name,)
