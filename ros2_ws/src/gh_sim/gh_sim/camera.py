"""The wrist camera: 96x72 depth, colour and segmentation, with a real camera's faults."""

import math

import numpy as np
from transforms3d.axangles import axangle2mat

from gh_core.poses import Transform
from gh_core.state import ROBOT_LABEL, Intrinsics, WristImages
from gh_sim.bullet import pybullet as pb
from gh_sim.world import World

WIDTH, HEIGHT = 96, 72
FOCAL_LENGTH = 48.0
"""Pixels: 90 degrees across the long side."""
NEAR, FAR = 0.02, 2.0
DEPTH_NOISE = 0.001
DROPOUT = 0.01
MOUNT_SHIFT = 0.002
MOUNT_TILT = math.radians(0.5)

INTRINSICS = Intrinsics(WIDTH, HEIGHT, FOCAL_LENGTH, FOCAL_LENGTH, cx=WIDTH / 2, cy=HEIGHT / 2 - 1)
"""The renderer samples pixel (u, v) at its lower-left corner, not its centre; the principal point absorbs that."""

_PROJECTION = pb.computeProjectionMatrixFOV(
    math.degrees(2 * math.atan(HEIGHT / 2 / FOCAL_LENGTH)), WIDTH / HEIGHT, NEAR, FAR
)


def mounting_error(random: np.random.Generator) -> Transform:
    """How the camera really sits, against its calibration: a shift and a tilt of fixed size in random directions."""
    direction, axis = random.normal(size=(2, 3))
    error = np.eye(4)
    error[:3, :3] = axangle2mat(axis, MOUNT_TILT)
    error[:3, 3] = MOUNT_SHIFT * direction / np.linalg.norm(direction)
    return error


class WristCamera:
    def __init__(self, world: World, arm_body: int, mount: Transform, random: np.random.Generator) -> None:
        self._client, self._mount, self._random = world.client, mount, random
        self._labels = np.zeros(max(arm_body, *world.bodies.values()) + 2, np.uint8)  # The last is for "nothing", -1.
        self._labels[list(world.bodies.values())] = np.arange(1, len(world.bodies) + 1)
        self._labels[arm_body] = ROBOT_LABEL

    def capture(self, tool: Transform, stamp: int) -> WristImages:
        _, down, forward, eye = (tool @ self._mount)[:3].T
        view = pb.computeViewMatrix(eye.tolist(), (eye + forward).tolist(), (-down).tolist())
        _, _, rgba, buffer, bodies = pb.getCameraImage(
            WIDTH, HEIGHT, view, _PROJECTION, renderer=pb.ER_TINY_RENDERER, physicsClientId=self._client
        )
        # Arrays or flat tuples, depending on whether PyBullet was compiled with NumPy.
        bodies = np.asarray(bodies, np.intp).reshape(HEIGHT, WIDTH)
        depth = NEAR * FAR / (FAR - (FAR - NEAR) * np.asarray(buffer, np.float32).reshape(HEIGHT, WIDTH))
        depth += DEPTH_NOISE * self._random.standard_normal(depth.shape, np.float32)
        depth[(bodies < 0) | (self._random.random(depth.shape, np.float32) < DROPOUT)] = np.nan
        colour = np.asarray(rgba, np.uint8).reshape(HEIGHT, WIDTH, 4)[..., :3]
        return WristImages(stamp, INTRINSICS, depth.astype(np.float32, copy=False), self._labels[bodies], colour)
