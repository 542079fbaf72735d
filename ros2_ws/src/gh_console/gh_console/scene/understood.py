"""What the kept episodes say: a ghost where each step puts its object, and the last demonstration's path."""

from itertools import pairwise

import numpy as np
import viser

from gh_console.scene.placing import show_at
from gh_console.scene.shapes import Shape, add_object
from gh_console.state.controls import Controls
from gh_console.state.policies.goal_frames import goal_frames
from gh_console.state.policies.inference import Inference, Understood
from gh_core.geometry.transforms import SE3

OPACITY = 0.35
COLOURS = {"reach": (148, 163, 184), "carry": (192, 132, 252)}


class UnderstoodView:
    def __init__(self, scene: viser.SceneApi, controls: Controls, inference: Inference) -> None:
        self._scene, self._controls, self._inference = scene, controls, inference
        self._drawn = Understood()
        self._ghosts: list[Shape] = []
        self._paths: list[viser.LineSegmentsHandle] = []
        self._seed: int | None = None
        self._start: dict[str, SE3] = {}

    def draw(self) -> None:
        controls, said = self._controls, self._inference.understood
        if not all(step.move in controls.task.objects for step in said.steps):
            said = Understood()  # It is still that of the scene before.
        if said != self._drawn:
            self._replace(said)
        now = {item.name: item.transform for item in controls.snapshot.scene.objects}
        seed = controls.snapshot.truth.seed if controls.snapshot.truth else None
        at_rest = not (controls.flow.recording or controls.watching) or controls.flow.empty
        self._start, self._seed = now if at_rest or seed != self._seed else now | self._start, seed
        live = controls.review.snapshot is None
        for ghost, frame in zip(self._ghosts, goal_frames(controls.task, said.steps, self._start, now), strict=True):
            show_at(ghost, frame if live else None)
        for path in self._paths:
            path.visible = live and at_rest  # It is of another layout, and would mislead during an episode.

    def _replace(self, said: Understood) -> None:
        for node in (*self._ghosts, *self._paths):
            node.remove()
        objects, self._drawn = self._controls.task.objects, said
        self._ghosts = [
            add_object(self._scene, f"/understood/ghost{number}", objects[step.move], OPACITY)
            for number, step in enumerate(said.steps)
        ]
        stretches = {part: [pair for move in said.path for pair in pairwise(getattr(move, part))] for part in COLOURS}
        self._paths = [
            self._scene.add_line_segments(
                f"/understood/{part}", np.array(pairs), COLOURS[part], thickness=2.0, thickness_units="screen"
            )
            for part, pairs in stretches.items()
            if pairs
        ]
