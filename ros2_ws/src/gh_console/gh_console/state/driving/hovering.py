"""Where a click sends the gripper."""

import math

import numpy as np

from gh_console.scene.picking import Hit
from gh_core.geometry.transforms import SE3, Array
from gh_core.poses import Pose, turn_within
from gh_core.robot import Robot
from gh_core.state import Scene, SceneObject
from gh_core.tasks import Task

CLEARANCE = 0.06
"""Of the fingertips over the tallest object when travelling, m. Leaves room for a carried one."""
_UP = (0.0, 0.0, 1.0)


def above_point(task: Task, scene: Scene, tool: Pose, x: float, y: float) -> Pose:
    """Over a point of the table, clear of everything on it."""
    tops = [
        shape.height if item.held else item.pose.z + shape.extent(item.transform.rotation, _UP)
        for item in scene.objects
        if (shape := task.objects.get(item.name))
    ]
    return Pose(x, y, max(tops, default=0.0) + CLEARANCE, tool.yaw)


def above_object(task: Task, scene: Scene, tool: Pose, target: SceneObject, yaw_limit: float) -> Pose:
    """Over an object and square with it. While carrying, it is the load that ends up so, however it was gripped."""
    load = _load(task, scene)
    here = load.pose if load else tool
    symmetry = task.symmetry(target.name, (load or target).name)
    turn = turn_within(tool.yaw, target.pose.yaw - here.yaw, symmetry, yaw_limit)
    pose = target.pose._replace(yaw=here.yaw + turn).compose(tool.relative_to(here))
    return above_point(task, scene, pose, pose.x, pose.y)


def above_hit(task: Task, scene: Scene, tool: Pose, hit: Hit, robot: Robot) -> Pose:
    """An upright box or cylinder, or a ball, counts as a whole. Of anything else, it is the part that was clicked.

    A container counts as a whole only if it is about to be grasped so: the gripper is empty, and opens wider than it.
    """
    shape, frame, load = task.objects[hit.item.name], hit.item.transform, _load(task, scene)
    fits = shape.wall and not load and max(shape.size[:2]) < robot.gripper.max_opening
    if shape.shape == "sphere" or ((shape.is_plain or fits) and shape.stands(frame)):
        return above_object(task, scene, tool, hit.item, robot.limits.yaw)
    if load:
        x, y, _ = (hit.point + tool[:3] - load.transform.translation).tolist()
        return above_point(task, scene, tool, x, y)
    part = min(shape.solids, key=lambda solid: float(solid.distance(frame.actInv(hit.point)[None])[0]))
    (x, y, _), yaw = hit.point.tolist(), tool.yaw
    if not part.hull and (pinch := _pinch(frame * part.transform, np.array(part.size), hit.point, robot)):
        x, y, yaw = pinch.x, pinch.y, yaw + turn_within(yaw, pinch.yaw - yaw, 2, robot.limits.yaw)
    return above_point(task, scene, tool._replace(yaw=yaw), x, y)


def _pinch(part: SE3, size: Array, clicked: Array, robot: Robot) -> Pose | None:
    """With the fingers across the part's thinnest level side, as on a handle or a rim. None if that is too wide."""
    slopes = np.abs(part.rotation[2])
    thinnest = min(np.argsort(slopes)[:2], key=lambda axis: size[axis] * (1 + slopes[axis]))
    if size[thinnest] >= robot.gripper.max_opening:
        return None
    local = part.actInv(clicked) * (size >= robot.gripper.max_opening)  # Centred along every short side.
    (x, y, z), across = part.act(local).tolist(), part.rotation[:, thinnest]
    return Pose(x, y, z, math.atan2(-across[0], across[1]))


def _load(task: Task, scene: Scene) -> SceneObject | None:
    return next((item for item in scene.objects if item.held and item.name in task.objects), None)
