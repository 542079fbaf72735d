"""The two models that `learn` trains: what each keeps of a generated episode, and how it is fitted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol

from gh_core.episodes import Demonstration
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.tasks import Task
from gh_lab.learning.segments.segment_library import SegmentLibrary
from gh_lab.learning.trimming import Trimmed
from gh_policy.checkpoint import Weights
from gh_policy.encoding.examples import Examples, make_examples
from gh_policy.encoding.keyframes import KeyframeEncoding
from gh_policy.following.phases import Phase
from gh_policy.models.recipes import BRIEF_KEYFRAMES, KEYFRAMES
from gh_policy.pixels.examples import PixelExamples, pixel_examples
from gh_policy.pixels.spec import CHUNK, PixelSpec

CORRECTION_SHARE = 0.2
"""Of the examples. Corrections (DAgger) are repeated up to that, or they would be lost among the rest."""
MAX_REPEATS = 10
PIXEL_TRIES = 800


@dataclass(frozen=True)
class Data:
    training: Sequence[Any]
    validation: Sequence[Any]
    """Each episode's examples."""
    corrections: Sequence[Trimmed]


@dataclass(frozen=True)
class Training:
    seed: int
    steps: int | None
    advance: Callable[[], object]
    brief: bool = False
    """Whether generation stopped early, because the task was easy."""


Fitted = tuple[dict[str, Any], Weights]
"""With its keys of the checkpoint's description."""


class Learner(Protocol):
    uses_images: ClassVar[bool]

    @property
    def usual_tries(self) -> int: ...

    @property
    def may_stop_early(self) -> bool:
        """Whether the first few tries give enough data, if they all succeed."""

    def generated(self, episode: Demonstration, phases: Sequence[Phase]) -> Any: ...

    def shown(self, frames: Trimmed) -> Any: ...

    def fit(self, data: Data, training: Training) -> Fitted: ...


@dataclass(frozen=True)
class KeyframeLearner:
    task: Task
    robot: Robot
    library: SegmentLibrary
    uses_images: ClassVar = False

    @property
    def usual_tries(self) -> int:
        """Six axes leave more to learn. An episode with several subtasks holds more examples."""
        one, several = (120, 80) if self.library.actions.planar else (200, 120)
        return one if len(self.library.subtasks) == 1 else several

    @property
    def may_stop_early(self) -> bool:
        """With one subtask, no tilt, and a tolerance of a centimetre or more."""
        return len(self.library.subtasks) == 1 and self.library.actions.planar and self.task.care == 1

    def _encoding(self) -> KeyframeEncoding:
        return KeyframeEncoding(self.library.subtasks, self.library.actions, self.task, self.robot)

    def generated(self, episode: Demonstration, phases: Sequence[Phase]) -> Examples:
        encoding = self._encoding()
        views = list(map(encoding.view_in, phases, episode.observations))
        return make_examples(episode, encoding, self.library.actions, views=views)

    def shown(self, frames: Trimmed) -> Examples:
        return make_examples(frames.episode, self._encoding(), self.library.actions, kept=frames.kept)

    def fit(self, data: Data, training: Training) -> Fitted:
        from gh_policy.training.fitting import fit  # Brings torch, which the workers do without.

        episodes = list(data.training)
        if corrections := list(filter(len, map(self.shown, data.corrections))):
            wanted = CORRECTION_SHARE / (1 - CORRECTION_SHARE) * sum(map(len, episodes))
            episodes += corrections * min(math.ceil(wanted / sum(map(len, corrections))), MAX_REPEATS)
        examples = Examples.joined(episodes), Examples.joined(data.validation)
        recipe = BRIEF_KEYFRAMES if training.brief else KEYFRAMES
        recipe = replace(recipe, steps=training.steps or recipe.steps)
        spec, weights, record = fit(recipe, self.library.actions, *examples, training.seed, training.advance)
        return {"model": "keyframes", "subtasks": self.library.subtasks, "network": spec, "training": record}, weights


@dataclass(frozen=True)
class PixelLearner:
    task: Task
    robot: Robot
    library: SegmentLibrary
    uses_images: ClassVar = True

    @property
    def usual_tries(self) -> int:
        return PIXEL_TRIES

    @property
    def may_stop_early(self) -> bool:
        return False

    @property
    def spec(self) -> PixelSpec:
        actions = self.library.actions.model_copy(update={"chunk": CHUNK})
        return PixelSpec(cameras=self.robot.cameras, colour_only=self.robot.webcams, actions=actions)

    def generated(self, episode: Demonstration, phases: Sequence[Phase]) -> PixelExamples:
        return pixel_examples(episode, phases, self.spec, self.robot)

    def shown(self, frames: Trimmed) -> PixelExamples:
        raise GhostHandsError("--model pixels learns only from generated episodes, so --multiply cannot be 0.")

    def fit(self, data: Data, training: Training) -> Fitted:
        from gh_policy.pixels.training import train_pixels  # Brings torch.

        examples = PixelExamples.joined(data.training), PixelExamples.joined(data.validation)
        weights, record = train_pixels(self.spec, *examples, training.seed, training.steps, training.advance)
        return {"model": "pixels", "pixels": self.spec, "training": record}, weights


LEARNERS: dict[str, Callable[[Task, Robot, SegmentLibrary], Learner]] = {
    "keyframes": KeyframeLearner,
    "pixels": PixelLearner,
}
