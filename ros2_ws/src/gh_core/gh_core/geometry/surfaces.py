"""Between our shapes and trimesh's. Importing trimesh takes half a second, so plain tasks never come here."""

import math
from collections.abc import Sequence

import fast_simplification
import numpy as np
import trimesh
from scipy.spatial import KDTree

from gh_core.geometry.primitives import solids_mesh
from gh_core.geometry.solids import Mesh, Solid
from gh_core.geometry.symmetry import Symmetry
from gh_core.geometry.transforms import Rotation, about_z, rotation_from_vector

MAX_FACES = 1500
"""The simulated camera's time goes with the triangles that it draws."""
ALIKE = 0.0012
"""m. A shape that moves no further than this from itself looks the same."""
_SAMPLES = 40_000


def as_trimesh(mesh: Mesh) -> trimesh.Trimesh:
    return trimesh.Trimesh(mesh.points, mesh.triangles, process=False)


def surface_of(solids: Sequence[Solid]) -> trimesh.Trimesh:
    return as_trimesh(solids_mesh(solids))


def joined(meshes: Sequence[trimesh.Trimesh]) -> trimesh.Trimesh:
    return trimesh.Trimesh(*trimesh.util.append_faces([one.vertices for one in meshes], [one.faces for one in meshes]))


def simplified(mesh: trimesh.Trimesh) -> Mesh:
    if len(mesh.faces) <= MAX_FACES:
        return Mesh.of(mesh.vertices, mesh.faces)
    return Mesh.of(*fast_simplification.simplify(mesh.vertices, mesh.faces, target_count=MAX_FACES))


def find_symmetry(mesh: Mesh) -> Symmetry:
    """About the axes of its own frame: half and quarter turns, or any turn, about z, and turning over."""
    surface = as_trimesh(mesh)
    points, faces = trimesh.sample.sample_surface(surface, _SAMPLES, seed=0)[:2]
    tree, spacing = KDTree(points), math.sqrt(surface.area / _SAMPLES)
    reach = 2 * spacing + 10 * ALIKE

    def keeps(rotation: Rotation) -> bool:
        probes = points[:2000] @ rotation.T
        apart, nearest = tree.query(probes, distance_upper_bound=reach)  # Searching further is slow, and needless.
        apart, nearest = apart.clip(max=reach), nearest.clip(max=len(points) - 1)
        off = np.abs(((probes - points[nearest]) * surface.face_normals[faces[nearest]]).sum(axis=1))
        return bool(np.quantile(np.maximum(off, apart - 2 * spacing), 0.99) < ALIKE)

    turns = next((count for count, angle in ((0, 0.65), (4, math.pi / 2), (2, math.pi)) if keeps(about_z(angle))), 1)
    flips = [flip for flip in ((math.pi, 0.0, 0.0), (0.0, math.pi, 0.0)) if keeps(rotation_from_vector(flip))]
    return Symmetry(turns, tuple(flips[:1]))
