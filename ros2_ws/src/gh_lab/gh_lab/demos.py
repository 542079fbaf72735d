"""Synthetic demonstrations, written as bags."""

import math
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from gh_core.robot import Robot
from gh_core.state import Source
from gh_core.tasks import Task
from gh_data.episode import Provenance
from gh_data.writer import EpisodeWriter
from gh_lab.demonstrator import Demonstrator
from gh_lab.rollouts import shared_environment
from gh_policy.actions import Action, to_command

MAX_NOISE = 0.3
"""As a share of the motion asked for. Each episode draws its own level from zero to this."""
NOISE_FLOOR = 0.1
"""The motion that standing still counts as."""
JOLT = 0.04
"""The chance, each step, of a sudden push in any direction."""
NOISE_MEMORY = 0.6
FALSE_GRIP = 0.015
"""The chance, each step with empty fingers, that the gripper closes unasked for a moment."""
BLACKOUT = 0.35
"""The chance that the camera is covered once in an episode, which shows what to do when something is lost."""
_STREAM = 2
"""Keeps these draws apart from the layout's."""


class Shaking:
    """Noise on what the arm does, not on what was asked. The bag then shows how to come back from small mistakes."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng([seed, _STREAM])
        self._level = self._random.uniform(0, MAX_NOISE) * math.sqrt(1 - NOISE_MEMORY**2)
        self._noise = np.zeros(4)
        self._false_grip = 0
        start, length = self._random.integers((3, 8), (30, 22)).tolist()
        self.blackout = range(start, start + length * (self._random.random() < BLACKOUT))
        """The steps during which the camera is covered."""

    def shake(self, action: Action, *, holding: bool) -> Action:
        self._noise = NOISE_MEMORY * self._noise + self._random.normal(0, self._level, 4)
        self._false_grip -= 1
        if not holding and self._random.random() < FALSE_GRIP:
            self._false_grip = int(self._random.integers(1, 6))
        motion = np.array(action[:4])
        motion += self._noise * (NOISE_FLOOR + np.abs(motion).max())
        if self._random.random() < JOLT:
            motion += self._random.uniform(-1, 1, 4)
        x, y, z, yaw = motion.tolist()
        return Action(x, y, z, yaw, 1.0 if self._false_grip > 0 else action.grip)


@dataclass(frozen=True)
class DemoJob:
    task: Task
    robot: Robot
    out: Path
    images: bool

    def __call__(self, seed: int) -> Path | None:
        """The episode's folder, or None if the demonstrator failed."""
        settings = {
            "style": "clean",
            "max_noise": MAX_NOISE,
            "jolt": JOLT,
            "false_grip": FALSE_GRIP,
            "blackout": BLACKOUT,
            "moved_objects": False,
        }
        environment = shared_environment(self.task, self.robot, "camera")
        writer = EpisodeWriter(self.out, self.robot, self.task, Provenance("synthetic", settings), self.images)
        try:
            environment.reset(seed=seed, options={"listener": writer})
            demonstrator, shaking = Demonstrator(self.task, self.robot), Shaking(seed)
            for step in takewhile(lambda _: not environment.is_over(), count()):
                environment.lockstep.sim.cover_camera(step in shaking.blackout)
                seen = environment.lockstep.observe()
                if (action := demonstrator.act(seen)) is None:
                    break
                shaken = shaking.shake(action, holding=any(item.held for item in seen.scene.objects))
                environment.advance(*(to_command(a, seen, self.robot, Source.SYNTHETIC) for a in (action, shaken)))
        except BaseException:
            writer.close()
            raise
        if environment.lockstep.truth().outcome.success:
            return writer.keep()
        writer.discard()
        return None
