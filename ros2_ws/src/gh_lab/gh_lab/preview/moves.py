"""Where each goal takes its object from, and to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gh_core.geometry.transforms import SE3, about_z
from gh_core.poses import pose_of
from gh_core.tasks import Task
from gh_core.tasks.goals import AnyGoal, IntoGoal, JointGoal, Placed, PoseGoal, rise
from gh_sim.placement.layouts import Layout


class Move(NamedTuple):
    goal: AnyGoal
    start: SE3
    end: SE3
    """What the goal leaves open stays as it was at the start."""


def moves(task: Task, layout: Layout) -> Iterator[Move]:
    frames = dict(layout)
    for goal in task.goals:
        start, name = frames[goal.move], task.base_of(goal)
        base = Placed(task.objects[name], (layout if name == goal.move else frames)[name]) if name else None
        frames[goal.move] = _end(goal, Placed(task.objects[goal.move], start), base)
        yield Move(goal, start, frames[goal.move])


def _end(goal: AnyGoal, item: Placed, base: Placed | None) -> SE3:
    if isinstance(goal, PoseGoal):
        return _posed(goal, item, base)
    if base is None:
        x, y, _, yaw = pose_of(item.frame)
        return SE3(about_z(yaw), np.array((x, y, item.shape.height / 2)))
    if isinstance(goal, JointGoal):
        return base.frame * item.shape.joint.transform(goal.to) if item.shape.joint else item.frame
    if isinstance(goal, IntoGoal):
        above_floor = item.shape.extent(item.frame.rotation) + base.shape.wall - base.shape.height / 2
        return SE3(item.frame.rotation, np.add(base.frame.translation, (0, 0, above_floor)))
    x, y, z, yaw = pose_of(base.frame)
    return SE3(about_z(yaw), np.array((x, y, z + rise(item.shape, base.shape))))


def _posed(goal: PoseGoal, item: Placed, base: Placed | None) -> SE3:
    """Of the base's sides that look alike, the one nearest the table's centre."""
    ends = []
    for frame in goal.base_frames(base, item.frame):
        local = frame.actInv(item.frame)
        parts = zip(goal.position, local.translation, strict=True)
        position = np.array([now if wanted is None else wanted for wanted, now in parts])
        ends.append(frame * SE3(local.rotation if None in goal.rpy[:2] else goal.offset.rotation, position))
    return min(ends, key=lambda end: float(np.hypot(*end.translation[:2])))
