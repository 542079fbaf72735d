"""From a user's episodes to a checkpoint, with its score beside the baseline's."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gh_core import seeds
from gh_core.errors import GhostHandsError
from gh_core.files.atomic import whole_folder, write_file
from gh_core.tasks import Task, save_task
from gh_lab.evaluation.paired import Cell, Evaluation, by_cell
from gh_lab.evaluation.scores import Result, Rollout, report, score
from gh_lab.evaluation.suites import Suite
from gh_lab.learning.generation import Generated, GenerationJob
from gh_lab.learning.inference.sentences import assumptions, sentences, with_goals
from gh_lab.learning.learners import LEARNERS, Data, Learner, Training
from gh_lab.learning.selection import Sources
from gh_lab.workers.pool import Workers
from gh_lab.workers.progress import Progress
from gh_lab.worlds.lockstep import Observe
from gh_lab.worlds.world import world_type
from gh_policy.checkpoint import Checkpoint, DataUsed, Description
from gh_policy.loading import SCRIPT

REPORT, TASK_FILE = "learning.json", "task.yaml"
TRIAL_RUN = 40
MIN_YIELD = 0.1
"""If less than this of a first few tries succeeds, more would be a waste of time. If all do, more may be needless."""
VALIDATION_SHARE = 12
"""One episode in this many."""


@dataclass(frozen=True)
class Learning:
    sources: Sources
    tries: int | None
    """Layouts to generate episodes in, or None for the usual number. With 0, the demonstrations are cloned."""
    suites: Sequence[Suite]
    episodes: int
    seed: int = 0
    steps: int | None = None
    bags: Path | None = None
    baseline: bool = True
    started: float = field(default_factory=time.monotonic)
    observe: Observe | None = None
    """By default, as its world does."""
    model: str = "keyframes"
    first_seed: int | None = None
    """In place of each suite's own."""

    def run(
        self, out: Path, pool: Workers, progress: Progress, say: Callable[[str], object] = lambda _: None
    ) -> dict[str, Any]:
        """`out` appears whole or not at all. Returns what it holds in `REPORT`. `say` is told the goals first."""
        sources, library = self.sources, self.sources.library()
        task = with_goals(sources.task, library.subtasks)
        learner = LEARNERS[self.model](task, sources.robot, library)
        if learner.uses_images:
            task.refuse_other_world("--model pixels")
        job = GenerationJob(task, sources.robot, library, sources.real, bool(self.bags), self.observe, learner)
        corrections = [] if learner.uses_images else sources.corrections
        goals, assumed = sentences(library.subtasks, task), assumptions(sources.findings, task)
        say("\n".join((*goals, *assumed)))
        script = self._evaluation(task, SCRIPT).baseline()
        script.check_offered()
        compared = script.trials() if self.baseline and task.goals else []
        with whole_folder(out) as draft:
            generated, tries = self._generate(job, learner, pool, progress)
            scripted = script.start(compared, pool)  # Training leaves all the cores but one idle.
            brief = self.tries is None and tries < learner.usual_tries
            self._train(job, learner, generated, progress, brief=brief).write_into(draft)
            save_task(task, draft / TASK_FILE)
            evaluation = self._evaluation(task, str(draft))
            trials = evaluation.trials()
            with progress("Evaluating", len(compared) + len(trials)) as advance:
                learned = evaluation.start(trials, pool)
                baselines = _scores(SCRIPT, by_cell(compared, scripted, advance))
                results = _scores(str(out), by_cell(trials, learned, advance))
            made = Counter(one.source for one in generated)
            summary = {
                **report(results, baselines),
                "success": results[0]["strict_success"],
                "baselines": {one["policy"]: one["strict_success"] for one in baselines[:1]},
                "goals": goals,
                "assumptions": assumed,
                "seconds": round(time.monotonic() - self.started, 1),
                "demonstrations": [{"name": one.name, "multiplied": made[one.name]} for one in library.demonstrations],
                "corrections": [{"name": one.episode.name, "frames": sum(one.kept)} for one in corrections],
                "left_out": [item.model_dump() for item in sources.left_out],
                "simulated_robot": sources.robot.name,
                "tries": tries,
                "multiplied": [{"seed": one.seed, "derived_from": one.source} for one in generated],
            }
            write_file(draft / REPORT, json.dumps(summary) + "\n")
        return summary

    def _evaluation(self, task: Task, policy: str) -> Evaluation:
        view = self.observe or world_type(task).views[0]
        return Evaluation(task, self.sources.robot, [policy], self.suites, [view], self.episodes, self.first_seed)

    def _generate(
        self, job: GenerationJob, learner: Learner, pool: Workers, progress: Progress
    ) -> tuple[list[Generated], int]:
        """The episodes, and how many tries they took."""
        layouts = seeds.GENERATION[: learner.usual_tries if self.tries is None else self.tries]
        first, rest = layouts[:TRIAL_RUN], layouts[TRIAL_RUN:]
        if not layouts:
            return [], 0
        with progress("Generating", len(layouts)) as advance:
            made = self._successes(pool.map(job, first), advance)
            if len(made) < MIN_YIELD * len(first):
                raise GhostHandsError(
                    f"The demonstrations do not carry over to new layouts: {len(made)} of {len(first)} tries "
                    "succeeded. Record some that pass well clear of the other objects."
                )
            each_was_tried = len(Suite) * len(job.library.demonstrations) <= len(first)
            if self.tries is None and learner.may_stop_early and each_was_tried and len(made) == len(first):
                return made, len(first)
            return made + self._successes(pool.map(job, rest), advance), len(layouts)

    def _successes(self, results: Iterable[Generated | None], advance: Callable[[], object]) -> list[Generated]:
        made = []
        for result in results:
            made += [result._replace(bag=None)] if result else []
            if result and result.bag and self.bags:
                result.bag.deliver(self.bags.expanduser())
            advance()
        return made

    def _train(
        self, job: GenerationJob, learner: Learner, generated: Sequence[Generated], progress: Progress, *, brief: bool
    ) -> Checkpoint:
        from gh_policy.training.fitting import ROUNDS  # Brings torch, which the workers do without.

        sources = self.sources
        episodes = [one.examples for one in generated] or [learner.shown(one.frames) for one in sources.demonstrations]
        # With one episode there is nothing to spare, and it is its own validation.
        spared = range(min(VALIDATION_SHARE, len(episodes)) - 1, len(episodes), VALIDATION_SHARE)
        training = [one for index, one in enumerate(episodes) if index not in spared] or episodes
        data = Data(training, [episodes[index] for index in spared], sources.corrections)
        with progress("Training", ROUNDS) as advance:
            keys, weights = learner.fit(data, Training(self.seed, self.steps, advance, brief))
        used = self._data_used(job, generated, spared)
        return Checkpoint(Description(task=job.task, robot=sources.robot, data=used, **keys), weights)

    def _data_used(self, job: GenerationJob, generated: Sequence[Generated], spared: range) -> DataUsed:
        sources = self.sources
        shown = (one.episode.seed for one in (*(one.frames for one in sources.demonstrations), *sources.corrections))
        validation = {one.seed for index, one in enumerate(generated) if index in spared}
        training = {*(seed for seed in shown if seed is not None), *(one.seed for one in generated)} - validation
        moved = bool(generated) and Suite.MOVED_OBJECT in job.suites
        provenance = {**sources.provenance, "multiplied": len(generated), "moved_objects": moved}
        return DataUsed(training_seeds=sorted(training), validation_seeds=sorted(validation), provenance=provenance)


def _scores(name: str, cells: dict[Cell, list[Rollout]]) -> list[Result]:
    return [score(name, suite, observe, rollouts) for (_, suite, observe), rollouts in cells.items()]
