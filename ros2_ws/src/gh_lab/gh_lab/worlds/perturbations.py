"""Moves the object during the approach, or its target during the carry. Where it lands depends only on the seed."""

import math

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3
from gh_core.poses import Pose, pose_of
from gh_core.state import Scene
from gh_core.tasks import Task
from gh_core.tasks.goals import JointGoal
from gh_core.tasks.objects import as_range
from gh_lab.evaluation.suites import Suite
from gh_sim.placement.layout_rules import find_misfits
from gh_sim.placement.layouts import ATTEMPTS, on_the_table

MIN_MOVE, MAX_MOVE = 0.08, 0.15
APPROACH = 0.10
"""m. The object moves once the fingertips have come this near it."""
CARRIED = 0.5
"""The target moves once the object has been carried this share of the way."""
_STREAM = 1
"""Keeps these draws apart from the layout's."""


def why_not(task: Task, suite: Suite) -> str:
    """Why the suite does not apply to the task. Nothing, if it does."""
    if suite is Suite.HELD_OUT:
        return ""
    if suite is Suite.WIDER:
        return "every object has its own place" * all(item.at or item.support for item in task.objects.values())
    if (names := _names(task, suite)) is None:
        return "no goal moves an object"
    item, name = names
    if name is None or (suite is Suite.MOVED_TARGET and name == item):
        return f"{item} has no target object"
    if any(name in (other, one.support) for other, one in task.objects.items() if one.support):
        return f"{name} cannot move by itself"
    return f"{name} has too little room to move" * (math.dist(*zip(*_room(task, name), strict=True)) < 2 * MIN_MOVE)


def _names(task: Task, suite: Suite) -> tuple[str, str | None] | None:
    """The first object that the arm is to move, and the one that the suite moves."""
    goal = next((goal for goal in task.goals if not isinstance(goal, JointGoal)), None)
    return (goal.move, goal.move if suite is Suite.MOVED_OBJECT else task.base_of(goal)) if goal else None


def _room(task: Task, name: str) -> list[tuple[float, float]]:
    """The ranges of x and y in which a layout can put it."""
    at, reach = task.objects[name].at, task.layout.reach
    return list(map(as_range, at)) if at else [(-reach, reach)] * 2


class Disturbance:
    def __init__(self, task: Task, suite: Suite, seed: int, start: Scene) -> None:
        self._item, name = _names(task, suite) or ("", None)
        if (reason := why_not(task, suite)) or name is None:
            raise GhostHandsError(f"Task {task.name} has no suite {suite}: {reason}.")
        self._suite, self._may_push = suite, task.format_version > 1
        layout = {item.name: item.transform for item in start.objects}
        self.name, self.pose = name, _draw_move(task, layout, name, np.random.default_rng([seed, _STREAM]))
        self._carry = pose_of(layout[self._item]).planar_distance_to(pose_of(layout[name]))

    def is_due(self, truth: Scene, tool: Pose) -> bool:
        objects = truth.by_name()
        item, base = objects[self._item], objects[self.name]
        if self._suite is Suite.MOVED_OBJECT:
            return tool.distance_to(item.pose) < APPROACH
        near = item.pose.planar_distance_to(base.pose) < (1 - CARRIED) * self._carry
        return near and (item.held or self._may_push)


def _draw_move(task: Task, layout: dict[str, SE3], name: str, random: np.random.Generator) -> Pose | None:
    """A pose that would have made a valid layout too. Goals of version 2 take room, and now and then leave none."""
    old, ((x0, x1), (y0, y1)) = pose_of(layout[name]), _room(task, name)
    for _ in range(ATTEMPTS):
        distance, direction = random.uniform((MIN_MOVE, 0), (MAX_MOVE, math.tau)).tolist()
        new = old._replace(x=old.x + distance * math.cos(direction), y=old.y + distance * math.sin(direction))
        if (x0 <= new.x <= x1 and y0 <= new.y <= y1) and not find_misfits(
            task, {**layout, name: on_the_table(task, name, new)}
        ):
            return new
    if task.format_version > 1:
        return None
    raise GhostHandsError(f"Task {task.name}: no room to move {name} by {MIN_MOVE} m. Raise layout.reach.")
