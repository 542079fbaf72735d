"""Moving a node of the 3D view only when the move would show, since every message makes the browser draw."""

import math

import viser

from gh_core.poses import Pose
from gh_core.robot import Vector

Wxyz = tuple[float, float, float, float]

_SMALLEST_MOVE = 2e-4
_SMALLEST_TURN = 1e-3
"""Between unit quaternions: about a tenth of a degree."""


def upright(yaw: float) -> Wxyz:
    return math.cos(yaw / 2), 0.0, 0.0, math.sin(yaw / 2)


def place(node: viser.SceneNodeHandle, position: Vector, wxyz: Wxyz) -> None:
    if math.dist(node.position, position) > _SMALLEST_MOVE:
        node.position = position
    if math.dist(node.wxyz, wxyz) > _SMALLEST_TURN:
        node.wxyz = wxyz


def show_at(node: viser.SceneNodeHandle, pose: Pose | None) -> None:
    """None hides it."""
    if pose is not None:
        place(node, (pose.x, pose.y, pose.z), upright(pose.yaw))
    node.visible = pose is not None
