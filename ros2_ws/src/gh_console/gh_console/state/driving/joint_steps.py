"""Keys move along the table's axes, and a drawer or a door in the fingers has a way of its own."""

import math

import numpy as np

from gh_core.geometry.joints import Joint
from gh_core.poses import Pose, pose_of
from gh_core.state import Scene
from gh_core.tasks import Task

SIDEWAYS = 0.3
"""A step whose cosine with the joint's way is less than this was not meant to follow it."""
PROBE = 1e-4
"""m or rad."""


def joint_in_the_fingers(task: Task, scene: Scene) -> tuple[str, Joint] | None:
    """The held part's name and its joint, if it has one and its parent has been seen."""
    seen = scene.by_name()
    held = ((name, task.objects[name].joint) for name, item in seen.items() if item.held and name in task.objects)
    return next(((name, joint) for name, joint in held if joint and joint.parent in seen), None)


def along_joint(task: Task, scene: Scene, tool: Pose, step: Pose) -> Pose:
    """A step of the same length that the held object's joint allows. Without such a joint, the step as it is."""
    if (held := joint_in_the_fingers(task, scene)) is None:
        return step
    (_, joint), seen = held, scene.by_name()
    rest, grasp = seen[joint.parent].transform * joint.transform(0), np.array(tool[:3])

    def after(travel: float) -> Pose:
        motion = seen[joint.parent].transform * joint.transform(travel) * rest.inverse()
        x, y, z = (motion.act(grasp) - grasp).tolist()
        return Pose(x, y, z, pose_of(motion).yaw)

    way, length = np.array(after(PROBE)[:3]) / PROBE, math.hypot(*step[:3])
    ahead, speed = float(way @ step[:3]), float(np.linalg.norm(way))
    if speed < length or abs(ahead) <= SIDEWAYS * length * speed:  # The first is a grasp on the hinge itself.
        return step
    return after(math.copysign(length / speed, ahead))
