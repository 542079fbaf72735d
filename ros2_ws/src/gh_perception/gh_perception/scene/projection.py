"""Depth for a camera that has none: all that it sees is taken to lie on the table (inverse perspective mapping)."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gh_core.geometry.transforms import SE3
from gh_core.robots.gripper import Gripper
from gh_core.state import WRIST, CameraImages, Intrinsics
from gh_perception.scene.separation import gripper_boxes

OPENING_STEP = 0.004
"""m. The fingers' outline is worked out for openings this far apart."""


def onto_the_table(images: CameraImages, mount: SE3, tool: SE3, gripper: Gripper, opening: float) -> CameraImages:
    """Where the gripper may hide the table there is no depth. Any that the images had is dropped."""
    lens, on_wrist = images.intrinsics, images.camera == WRIST
    camera = tool * mount if on_wrist else mount
    fall = -_rays(lens) @ camera.rotation[2].astype(np.float32)
    depth = np.divide(camera.translation[2], fall, out=np.full_like(fall, np.nan), where=fall > 0)
    in_tool = tuple((mount if on_wrist else tool.actInv(mount)).homogeneous.ravel().tolist())
    depth[_hidden(lens, in_tool, gripper, round(opening / OPENING_STEP))] = np.nan
    return replace(images, depth=depth, segmentation=None)


@lru_cache(maxsize=8)
def _rays(lens: Intrinsics) -> NDArray[np.float32]:
    v, u = np.indices((lens.height, lens.width))
    return np.dstack(((u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy, np.ones_like(u))).astype(np.float32)


@lru_cache(maxsize=64)
def _hidden(lens: Intrinsics, camera: tuple[float, ...], gripper: Gripper, steps: int) -> NDArray[np.bool_]:
    """The pixels whose rays meet one of the gripper's boxes, by the slab test. `camera` is in the tool frame."""
    frame = np.reshape(camera, (4, 4))
    rays = _rays(lens) @ frame[:3, :3].T
    rays[rays == 0] = 1e-9
    hidden = np.zeros(rays.shape[:2], bool)
    for centre, half in np.array(gripper_boxes(gripper, steps * OPENING_STEP)):
        ends = [(centre - frame[:3, 3] + side * half) / rays for side in (-1, 1)]
        enters, leaves = np.minimum(*ends).max(axis=2), np.maximum(*ends).min(axis=2)
        hidden |= (enters > 0) & (enters < leaves)
    return hidden
