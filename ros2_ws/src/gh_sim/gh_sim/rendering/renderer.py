"""Pictures of the table, the objects and the arm through a pinhole camera."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import gh_vision
from gh_core.geometry.primitives import solid_mesh
from gh_core.geometry.solids import Mesh
from gh_core.geometry.transforms import SE3
from gh_core.robot import Robot
from gh_core.robots.visuals import RobotVisuals, Visual
from gh_core.state import ROBOT_LABEL, Intrinsics, Joints
from gh_core.tasks.drawing import drawn_surface
from gh_core.tasks.objects import TaskObject
from gh_sim.physics import TABLE, TABLE_FRAME
from gh_sim.rendering.appearance import Lighting, object_texture, table_texture

_TABLE_POSE = TABLE_FRAME.homogeneous


class Picture(NamedTuple):
    depth: NDArray[np.float32]
    """NaN where a ray meets nothing."""
    labels: NDArray[np.uint8]
    """As a segmentation image's."""
    colour: NDArray[np.uint8]


def pinhole(width: int, height: int, focal_length: float) -> Intrinsics:
    return Intrinsics(width, height, focal_length, focal_length, (width - 1) / 2, (height - 1) / 2)


class Renderer:
    def __init__(self, robot: Robot) -> None:
        self._visuals = RobotVisuals(robot)
        self._parts = [(_placed_mesh(shape), shape.colour) for shape in self._visuals.shapes]
        self._joints = [shape.joint for shape in self._visuals.shapes]

    def dress(self, listed: Iterable[TaskObject], unlisted: Iterable[TaskObject], random: np.random.Generator) -> None:
        """For a new layout."""
        self._stage, self._lighting = gh_vision.Stage(), Lighting(random)
        self._stage.add(_native(drawn_surface(TABLE)), 0, *table_texture(random))
        for label, item in (*enumerate(listed, start=1), *((ROBOT_LABEL, item) for item in unlisted)):
            self._stage.add(_native(drawn_surface(item)), label, *object_texture(item.colour, random))
        for mesh, colour in self._parts:
            self._stage.add(mesh, ROBOT_LABEL, colour, 1.0)

    def render(
        self,
        objects: Sequence[SE3],
        joints: Joints,
        seconds: float,
        lens: Intrinsics,
        camera: SE3,
        faults: tuple[gh_vision.Faults | None, int] = (None, 0),
    ) -> Picture:
        """`objects` are in the order of `dress`, and `camera` is the optical frame. `faults` come with their seed."""
        frames = [frame.homogeneous for frame in self._visuals.joint_frames(joints)]
        poses = [_TABLE_POSE, *(frame.homogeneous for frame in objects), *map(frames.__getitem__, self._joints)]
        return Picture(*self._stage.render(poses, self._lighting.at(seconds), _lens(lens), camera.homogeneous, *faults))


@lru_cache(maxsize=8)
def _lens(intrinsics: Intrinsics) -> gh_vision.Lens:
    return gh_vision.Lens(*astuple(intrinsics))


@lru_cache(maxsize=64)
def _native(mesh: Mesh) -> gh_vision.Mesh:
    return gh_vision.Mesh(mesh.points, mesh.triangles)


def _placed_mesh(visual: Visual) -> gh_vision.Mesh:
    """In the frame of its joint."""
    mesh, place = visual.shape if isinstance(visual.shape, Mesh) else solid_mesh(visual.shape), visual.placement
    return gh_vision.Mesh(mesh.points @ place.rotation.T + place.translation, mesh.triangles)
