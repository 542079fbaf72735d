"""The simulator as a person at the table sees it, and videos of that."""

import math
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from gh_core.clock import POLICY_RATE
from gh_core.files.videos import check_written
from gh_core.geometry.transforms import from_rpy
from gh_sim.rendering.renderer import pinhole
from gh_sim.simulator import Simulator

WIDTH, HEIGHT = 512, 384
_LENS = pinhole(WIDTH, HEIGHT, 460.0)
_VIEWPOINT = from_rpy((-0.72, 0.0, 0.62), (-math.radians(128), 0.0, -math.pi / 2))


def overview(sim: Simulator, aside: float = 0.0) -> NDArray[np.uint8]:
    """RGB. `aside` is how far round the table to the right the viewer stands, rad."""
    picture = sim.photograph(_LENS, from_rpy((0, 0, 0), (0, 0, aside)) * _VIEWPOINT)
    return np.where(np.isnan(picture.depth)[..., None], np.uint8(255), picture.colour)


class Video:
    def __init__(self, path: Path) -> None:
        self._writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), POLICY_RATE, (WIDTH, HEIGHT))
        self._path, self._frames = path, 0
        if not self._writer.isOpened():
            check_written(path, 1, path)

    def add(self, sim: Simulator, caption: str) -> None:
        frame = cv2.cvtColor(overview(sim), cv2.COLOR_RGB2BGR)
        cv2.putText(frame, caption, (10, HEIGHT - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (40, 40, 40), 1, cv2.LINE_AA)
        self._writer.write(frame)
        self._frames += 1

    def close(self) -> None:
        self._writer.release()
        check_written(self._path, self._frames, self._path)
