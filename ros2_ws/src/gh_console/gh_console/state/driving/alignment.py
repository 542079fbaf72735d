"""How far the gripper is from where the task needs it: what a flat screen hides."""

import math
from dataclasses import dataclass

from gh_console.state.driving.joint_steps import joint_in_the_fingers
from gh_core.poses import Pose, turn_within
from gh_core.state import Scene
from gh_core.tasks import Task
from gh_core.tasks.goals import Goal

MARGIN = 0.7
"""The share of the task's tolerances that counts as lined up, since a release shifts the object a little."""
FINGERS = 2
"""The gripper is the same after half a turn."""


@dataclass(frozen=True)
class Alignment:
    item: str
    base: str
    carrying: bool
    offset: Pose
    """The move still to make, in the table frame."""
    centred: bool
    turned: bool
    level: bool

    @property
    def target(self) -> str:
        return self.base if self.carrying else self.item


def align(task: Task, scene: Scene, tool: Pose, yaw_limit: float = math.inf) -> Alignment | None:
    """The gripper against the object to pick, or the carried object against its goal.

    None until both are seen, and unless the goal is to put an upright box or cylinder onto another object.
    """
    step = task.current_step(scene)
    if step is None:
        return None
    item = task.objects[step.item.name]
    if not item.is_plain or any(item.tilt):
        return None
    offset = task.way_to_go(step, tool)
    symmetry = task.symmetry(step.item.name, (step.base if step.item.held else step.item).name)
    offset = offset._replace(yaw=turn_within(tool.yaw, offset.yaw, symmetry, yaw_limit))
    if not step.item.held:
        offset = offset._replace(z=offset.z + task.grasp_height(Goal(move=step.item.name, onto=step.base.name)))
    return Alignment(
        step.item.name,
        step.base.name,
        step.item.held,
        offset,
        centred=math.hypot(offset.x, offset.y) <= MARGIN * task.success.strict_distance,
        turned=abs(offset.yaw) <= MARGIN * task.success.yaw,
        level=abs(offset.z) <= item.height / 5,
    )


def nearest_object(task: Task, scene: Scene, tool: Pose) -> tuple[str, Pose] | None:
    """Its name and the way to its centre, for where no goal says what comes next. One in the gripper is passed over."""
    others = [item for item in scene.objects if item.name in task.objects and not item.held]
    item = min(others, key=lambda item: tool.planar_distance_to(item.pose), default=None)
    return (item.name, tool.way_to(item.pose, math.lcm(task.symmetry(item.name), FINGERS))) if item else None


def held_joint(task: Task, scene: Scene) -> tuple[str, str] | None:
    """The name of the jointed part that is in the gripper, and its position in words."""
    if (held := joint_in_the_fingers(task, scene)) is None:
        return None
    (name, joint), seen = held, scene.by_name()
    return name, joint.in_words(joint.position_at(seen[name].transform, seen[joint.parent].transform))
