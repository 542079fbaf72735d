"""The simulated cameras: depth and colour with a stereo camera's faults, and a segmentation that has none."""

import math

import numpy as np

import gh_vision
from gh_core.geometry.transforms import SE3, rotation_from_vector
from gh_core.state import FIXED, WRIST
from gh_sim.rendering.renderer import pinhole

LENSES = {WRIST: pinhole(160, 120, 80.0), FIXED: pinhole(160, 120, 130.0)}
"""90 and 63 degrees across. The bridge shrinks a real camera's images to this width."""
FAULTS = {
    "noise": 0.0005,
    "noise_growth": 0.004,  # 0.7 mm at 20 cm and 1.5 mm at 50 cm.
    "dropout": 0.01,
    "edge": 0.012,
    "missing": 0.25,
    "swapped": 0.12,
    "flying": 0.08,
    "colour_noise": 2.0,
}
MOUNT_SHIFT = 0.002
MOUNT_TILT = math.radians(0.5)


def depth_faults(min_range: float) -> gh_vision.Faults:
    return gh_vision.Faults(min_range=min_range, **FAULTS)


def mounting_error(random: np.random.Generator) -> SE3:
    """How the camera really sits, against its calibration: a shift and a tilt of fixed size in random directions."""
    direction, axis = random.normal(size=(2, 3))
    tilt = rotation_from_vector(MOUNT_TILT * axis / np.linalg.norm(axis))
    return SE3(tilt, MOUNT_SHIFT * direction / np.linalg.norm(direction))
