"""The per-pixel loops of the simulated cameras and of object perception. The headers in `src` give the details.

Poses are 4x4 matrices in the table frame, and a camera's is its optical frame. Pixels are counted row by row.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Array = NDArray[np.float64]
_Triple = Sequence[float] | _Array

TILE: int
TABLE: int
UNCLAIMED: int
OTHER: int

class Lens:
    def __init__(self, width: int, height: int, fx: float, fy: float, cx: float, cy: float, /) -> None: ...

class Mesh:
    def __init__(self, vertices: ArrayLike, faces: ArrayLike, /) -> None: ...

class Light:
    def __init__(
        self, towards: _Triple, ambient: _Triple, direct: _Triple, shadow: _Triple, shadow_offset: float, /
    ) -> None: ...

class Faults:
    def __init__(
        self,
        *,
        min_range: float,
        noise: float,
        noise_growth: float,
        dropout: float,
        edge: float,
        missing: float,
        swapped: float,
        flying: float,
        colour_noise: float,
    ) -> None: ...

class Stage:
    def add(self, mesh: Mesh, label: int, texture: ArrayLike, texel: float, /) -> None: ...
    def render(
        self, poses: Sequence[_Array], light: Light, lens: Lens, camera: _Array, faults: Faults | None, seed: int, /
    ) -> tuple[NDArray[np.float32], NDArray[np.uint8], NDArray[np.uint8]]:
        """Depth, labels and colour."""

class Tint: ...

class Table:
    up: list[float]
    eye_height: float
    pixels: NDArray[np.int32]

class Agreement:
    support: int
    through: int
    occluded: int
    covered: int
    misfit: float
    chroma: tuple[float, float]
    edges: int
    missing: int
    continued: int
    outside: int
    points: int
    edge_misfit: float
    swell: float

def find_table(
    depth: NDArray[np.float32], lens: Lens, camera: _Array, height: float, tilt: float, /
) -> Table | None: ...

class Frame:
    owners: NDArray[np.uint8]
    labelled: bool
    def __init__(
        self,
        lens: Lens,
        depth: NDArray[np.float32],
        colour: NDArray[np.uint8] | None,
        camera: _Array,
        table: Table | None,
        /,
    ) -> None:
        """Without a table, it is where the camera's pose says."""
    def tint_of(self, table: Table, /) -> Tint: ...
    def separate(self, table: Tint, tool: _Array, robot: Sequence[tuple[_Triple, _Triple]], reach: float, /) -> None:
        """The robot is boxes along the tool's axes, each a centre and half its sides."""
    def adopt(self, labels: NDArray[np.uint8], /) -> None: ...
    def regions(self, least_pixels: int, /) -> list[NDArray[np.int32]]: ...
    def points(self, pixels: ArrayLike, /) -> _Array:
        """In the table frame, of those that have a reading."""
    def release(self, label: int, /) -> None: ...
    def claim(self, mesh: Mesh, pose: _Array, label: int, /) -> Agreement:
        """Its contour is not looked at."""
    def check(self, mesh: Mesh, pose: _Array, label: int, /) -> Agreement: ...
    def refine(
        self, mesh: Mesh, pose: _Array, label: int, information: _Array, reach: int, iterations: int, /
    ) -> tuple[_Array, _Array, Agreement]:
        """The pose, its information and how well it agrees."""
