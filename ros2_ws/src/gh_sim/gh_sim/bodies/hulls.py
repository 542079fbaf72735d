"""Convex hulls for a robot's meshes. CoACD would take minutes on each, and a finger needs no more than slices."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from gh_core.geometry.solids import Mesh
from gh_core.geometry.transforms import Array, Rotation

CUTS = 0.015, 0.035, 0.06
"""m back from a mesh's tip, along the tool's axis."""
MARGIN = 0.001
"""m that PyBullet adds all round a hull."""
DIRECTIONS = 64
SETTINGS = CUTS, MARGIN, DIRECTIONS


def whole_hull(mesh: Any) -> list[Mesh]:
    return [_hull(np.array(mesh.vertices))]


def finger_hulls(turn: Rotation, mesh: Any) -> list[Mesh]:
    """One hull would fill the gap between a fixed finger and its palm. `turn` takes the mesh's axes to the tool's."""
    points = np.array(mesh.vertices) @ turn.T
    tip, root = points[:, 2].max(), points[:, 2].min()
    levels = [tip, *(tip - cut for cut in CUTS if tip - cut > root + CUTS[0] / 2), root]
    hulls = []
    for top, bottom in pairwise(levels):
        within = points[(points[:, 2] <= top) & (points[:, 2] >= bottom)]
        slab = np.vstack([within, *(_crossings(points[mesh.edges_unique], level) for level in (top, bottom))])
        if len(slab):
            middle, half = (slab.max(axis=0) + slab.min(axis=0)) / 2, np.ptp(slab, axis=0) / 2
            hull = _hull(middle + (slab - middle) * (1 - MARGIN / half.clip(2 * MARGIN)))
            hulls.append(Mesh.of(hull.points @ turn, hull.triangles))
    return hulls


def _crossings(edges: Array, level: float) -> Array:
    start, end = edges[(edges[:, 0, 2] - level) * (edges[:, 1, 2] - level) < 0].transpose(1, 0, 2)
    return np.asarray(start + (end - start) * ((level - start[:, 2:]) / (end - start)[:, 2:]))


def _hull(points: Array) -> Mesh:
    """Of the outermost points in evenly spread directions, and along the axes."""
    from scipy.spatial import ConvexHull

    z, angle = np.linspace(-1, 1, DIRECTIONS), math.pi * (3 - math.sqrt(5)) * np.arange(DIRECTIONS)
    spread = np.column_stack((np.sqrt(1 - z**2) * np.cos(angle), np.sqrt(1 - z**2) * np.sin(angle), z))
    directions = np.vstack((spread / np.ptp(points, axis=0).clip(MARGIN), np.eye(3), -np.eye(3)))
    outermost = points[np.unique((points @ directions.T).argmax(axis=0))]
    corners = np.vstack((outermost, points.mean(axis=0) + np.eye(4, 3) * MARGIN / 10))  # A flat mesh has a hull too.
    return Mesh.of(corners, ConvexHull(corners, qhull_options="QJ").simplices)
