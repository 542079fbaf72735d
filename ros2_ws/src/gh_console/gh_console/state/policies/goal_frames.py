"""Where the objects would be after each step, in the layout that is on the table."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gh_core.geometry.transforms import SE3
from gh_core.poses import object_transform, pose_of
from gh_core.tasks import Task
from gh_core.tasks.goals import AnyGoal, Goal, IntoGoal, JointGoal, Placed


def goal_frames(
    task: Task, steps: Sequence[AnyGoal], start: Mapping[str, SE3], now: Mapping[str, SE3]
) -> list[SE3 | None]:
    """For each step, its object's frame. None where any place will do, or an object has not been seen."""
    return list(_frames(task, steps, start, dict(now)))


def _frames(task: Task, steps: Sequence[AnyGoal], start: Mapping[str, SE3], at: dict[str, SE3]) -> Iterator[SE3 | None]:
    moved: set[str] = set()
    for goal in steps:
        base = task.base_of(goal)
        known = {goal.move, base or goal.move} <= at.keys() & start.keys()
        under = (start if base == goal.move and base not in moved else at).get(base or "")
        frame = _frame(task, goal, start[goal.move], under) if known else None
        if frame is not None:
            at[goal.move] = frame
            moved.add(goal.move)
        yield frame


def _frame(task: Task, goal: AnyGoal, item: SE3, base: SE3 | None) -> SE3 | None:
    shape = task.objects[goal.move]
    if isinstance(goal, JointGoal):
        return base * shape.joint.transform(goal.to) if base and shape.joint else None
    if isinstance(goal, Goal):
        return object_transform(task.goal_pose(goal, pose_of(base))) if base else None
    if isinstance(goal, IntoGoal):
        container = task.objects[goal.into]
        rise = (shape.height - container.height) / 2 + container.wall
        return object_transform((pose := pose_of(base))._replace(z=pose.z + rise)) if base else None
    if None in goal.position[:2]:
        return None
    placed = Placed(task.objects[goal.relative_to], base) if base else None
    frame = goal.base_frames(placed, item)[0] * goal.offset
    x, y, z = frame.translation.tolist()
    return SE3(frame.rotation, np.array((x, y, max(z, shape.extent(frame.rotation)))))
