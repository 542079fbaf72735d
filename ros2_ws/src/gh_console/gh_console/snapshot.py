"""The newest of everything that the console shows. A field is None until its stream has begun."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gh_console.health import Health
from gh_core.hands import HandFrame, TeleopStatus
from gh_core.poses import Pose
from gh_core.state import Command, Joints, Scene, Source, Truth, Wrench


@dataclass(frozen=True)
class RecorderStatus:
    stamp: int
    recording: bool
    seconds: float = 0.0
    kept: int = 0
    folder: str = ""


@dataclass(frozen=True)
class Preview:
    """A webcam frame, and the landmarks found in that same frame."""

    jpeg: bytes
    frame: HandFrame | None


@dataclass
class Snapshot:
    joints: Joints | None = None
    tool: Pose | None = None
    applied: Command | None = None
    wrench: Wrench | None = None
    truth: Truth | None = None
    perceived: Scene | None = None
    wrist_image: NDArray[np.uint8] | None = None
    preview: Preview | None = None
    teleop: TeleopStatus | None = None
    recorder: RecorderStatus | None = None
    health: Health = field(default_factory=Health)

    @property
    def scene(self) -> Scene:
        """The true objects where a simulator publishes them, otherwise the perceived ones."""
        return self.truth.scene if self.truth else self.perceived or Scene(0, ())

    @property
    def driver(self) -> Source | None:
        return self.applied.source if self.applied else None
