"""The loop on one page: show, see what was understood, learn, watch, correct, and learn again."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gh_console.state.background_calls import Answer, Services, Submit
from gh_console.state.controls import Controls
from gh_console.state.episodes import Stage
from gh_console.state.folder import Folder
from gh_console.state.policies.inference import Inference
from gh_console.state.policies.learning import Learner, Practiser
from gh_console.state.policies.versions import Version
from gh_console.state.policies.watching import Watcher
from gh_console.state.scenes import Scenes
from gh_core import seeds

WATCHED = 10
"""Layouts in a row."""


class Teaching:
    """`world` is the task's and the robot's name or path. Without `learn` nothing is inferred or learned."""

    def __init__(
        self,
        controls: Controls,
        services: Services,
        lane: Submit,
        world: tuple[str, str],
        learn: Sequence[str] = (),
        watcher: Watcher | None = None,
        *,
        practice: Sequence[str] = (),
    ) -> None:
        self._controls, self._services, self.watcher = controls, services, watcher
        self.scenes, self.robot = Scenes(controls, services, world[0]), world[1]
        self.folder, self.inference, self.learner = Folder(lane), Inference(learn), Learner(learn)
        self.practiser, self.can_learn, self.can_practise = Practiser(practice), bool(learn), bool(practice)
        self.quickly = False
        """Whether learning and practice are cut short, for a first look."""
        self._next: Callable[[], object] | None = None

    def refresh(self) -> None:
        controls, folder = self._controls, self.folder
        if recorder := controls.snapshot.recorder:
            runs = [(one.out, one.running) for one in (self.learner, self.practiser)]
            folder.follow(Path(recorder.folder), controls.task, (recorder.kept, runs))
        if self.can_learn:
            self.inference.follow(folder.path if folder.episodes else None, self._world(), folder.revision)
        if self.watcher and self.watcher.has_ended:
            self.stop_watching()
        if self._next and controls.flow.stage is None and not (controls.watching or controls.flow.recording):
            action, self._next = self._next, None
            action()

    def learn(self) -> None:
        if not (self.folder.path and self.folder.episodes):
            self._controls.tell(Answer(False, "Keep an episode first."))
        elif self.practiser.running:
            self._controls.tell(Answer(False, "Wait for the practice to end, or cancel it."))
        else:
            first_seed = self.folder.next_validation_seed()
            self.learner.start(self.folder.path, self._world(), first_seed, quickly=self.quickly)

    def practise(self, version: Version | None) -> None:
        """In simulation, and by the goals that the version inferred."""
        if not (version and self.folder.path):
            self._controls.tell(Answer(False, "Learn a policy first."))
        elif self.learner.running:
            self._controls.tell(Answer(False, "Wait for the learning to end, or cancel it."))
        else:
            self.practiser.start(self.folder.path, version.path, [f"--robot={self.robot}"], quickly=self.quickly)

    def watch(self, version: Version, seed: int | None = None) -> None:
        """On that layout, or else on some that it has not been corrected on."""
        if self._controls.watching:
            self.stop_watching(partial(self.watch, version, seed))
        elif self.watcher:
            first = self.folder.next_seed(seeds.CORRECTIONS) if seed is None else seed
            self.watcher.watch(version.path, range(first, first + (WATCHED if seed is None else 1)), self.scenes.source)

    def stop_watching(self, then: Callable[[], object] | None = None) -> None:
        if self.watcher and self._controls.watching:
            self.watcher.end(self.folder.next_seed(seeds.DEMONSTRATIONS), partial(self._queue, then))

    def demonstrate(self, seed: int) -> None:
        if self._controls.watching:
            self.stop_watching(partial(self.demonstrate, seed))
        else:
            lay_out = partial(self._services.reset, seed)
            self._controls.flow.between_episodes(Stage.LAYOUT, lay_out, lambda: None, Stage.START)

    def close(self) -> None:
        for part in (self.learner, self.practiser, self.inference, self.watcher, self.scenes):
            if part:
                part.close()

    def _queue(self, action: Callable[[], object] | None) -> None:
        self._next = action

    def _world(self) -> list[str]:
        return [f"--task={self.scenes.source}", f"--robot={self.robot}"]
