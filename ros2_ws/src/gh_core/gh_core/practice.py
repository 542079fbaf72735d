"""What a practice run shows to whoever watches it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gh_core.state import Joints, Scene


@dataclass(frozen=True)
class Glimpse:
    """One moment of one episode."""

    task: str
    activity: str
    joints: Joints
    truth: Scene
    perceived: Scene
    wrist_image: NDArray[np.uint8] | None
    effort_use: float
    """The largest share of its limit that any motor delivers."""
    wrist_force: float
    grip_force: float
    payload: float
    """As the servo estimates it, kg."""


class StageStatus(NamedTuple):
    name: str
    summary: str
    passed: bool | None
    """None until it has ended."""


@dataclass(frozen=True)
class Standing:
    """The whole run so far."""

    stages: tuple[StageStatus, ...]
    episodes: int
    simulated_seconds: float
    speed: float
    """Simulated over wall seconds."""
    plots: Mapping[str, Path]
