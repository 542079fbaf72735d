"""Poses in the table frame: origin at the centre of the table top, x forward, y left, z up."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from transforms3d.euler import euler2mat
from transforms3d.quaternions import mat2quat, quat2mat

TABLE_FRAME = "table"

Array = NDArray[np.float64]
Transform = Array
"""A 4x4 rigid transform."""
Quaternion = tuple[float, float, float, float]
"""In ROS's order, xyzw."""


class Pose(NamedTuple):
    """An upright object or a downward-pointing tool: metres, and radians about the vertical."""

    x: float
    y: float
    z: float
    yaw: float

    def distance_to(self, other: "Pose") -> float:
        return math.dist(self[:3], other[:3])

    def planar_distance_to(self, other: "Pose") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def way_to(self, other: "Pose", symmetry: int) -> "Pose":
        """Along the table's axes, with the smallest turn that `symmetry` allows."""
        return Pose(other.x - self.x, other.y - self.y, other.z - self.z, wrap(other.yaw - self.yaw, symmetry))

    def shifted(self, way: Iterable[float]) -> "Pose":
        """Along the table's axes."""
        return Pose(*(now + float(part) for now, part in zip(self, way, strict=True)))

    def compose(self, local: "Pose") -> "Pose":
        """`local`, given in this pose's own turned frame, in the table frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + cos * local.x - sin * local.y,
            self.y + sin * local.x + cos * local.y,
            self.z + local.z,
            self.yaw + local.yaw,
        )

    def relative_to(self, frame: "Pose") -> "Pose":
        """The inverse of `frame.compose`."""
        cos, sin = math.cos(frame.yaw), math.sin(frame.yaw)
        dx, dy = self.x - frame.x, self.y - frame.y
        return Pose(cos * dx + sin * dy, cos * dy - sin * dx, self.z - frame.z, self.yaw - frame.yaw)


def wrap(angle: float, symmetry: int = 1) -> float:
    """The smallest equivalent turn for a shape that repeats `symmetry` times a revolution; 0 means round."""
    return math.remainder(angle, math.tau / symmetry) if symmetry else 0.0


def make_transform(xyz: Sequence[float], rpy: Sequence[float]) -> Transform:
    """From a position and fixed-axis roll, pitch and yaw, as URDF writes them."""
    transform = np.eye(4)
    transform[:3, :3] = euler2mat(*rpy)
    transform[:3, 3] = xyz
    return transform


def tool_transform(pose: Pose) -> Transform:
    """The tool frame at `pose`: x along the yaw, z down."""
    cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
    return np.array([[cos, sin, 0, pose.x], [sin, -cos, 0, pose.y], [0, 0, -1, pose.z], [0, 0, 0, 1.0]])


def pose_of(transform: Transform) -> Pose:
    """Position, and the heading of the x axis."""
    (xx, _, _, x), (xy, _, _, y), (_, _, _, z) = transform[:3].tolist()
    return Pose(x, y, z, math.atan2(xy, xx))


def transform_from_quaternion(xyz: Sequence[float], quaternion: Quaternion) -> Transform:
    x, y, z, w = quaternion
    transform = np.eye(4)
    transform[:3, :3] = quat2mat((w, x, y, z))
    transform[:3, 3] = xyz
    return transform


def quaternion_of(transform: Transform) -> Quaternion:
    w, x, y, z = mat2quat(transform[:3, :3]).tolist()
    return x, y, z, w


def heading(quaternion: Quaternion) -> float:
    """The yaw of a frame's x axis, whichever way up the frame is."""
    x, y, z, w = quaternion
    return math.atan2(2 * (x * y + w * z), w * w + x * x - y * y - z * z)
