"""`practice --from` in its folder, which ends as a checkpoint that is no worse than the one given."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gh_control.torque.motor_model import MOTOR_MODEL, Experience, SavedExperience, motor_model_for
from gh_core import seeds
from gh_core.errors import GhostHandsError
from gh_core.files.atomic import write_file
from gh_core.files.documents import document_text, write_document
from gh_core.robot import Robot
from gh_core.tasks import Task, save_task
from gh_lab.learning.pipeline import TASK_FILE
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.resumable import ResumableRun
from gh_lab.practice.tuning.episodes import EpisodeJob
from gh_lab.practice.tuning.plots import write_plots
from gh_lab.practice.tuning.record import RECORD, Plan, Record
from gh_lab.practice.tuning.rounds import Rounds
from gh_lab.workers.pool import Workers
from gh_policy.checkpoint import Checkpoint
from gh_policy.loading import checkpoint_named, make_policy

REPORT = "practised.json"
VALIDATION = seeds.VALIDATION[6_000:]
"""Clear of the curriculum's, and of the console's first few thousand."""


class Budget(NamedTuple):
    attempts: int
    episodes: int
    """In each validation."""


class TuningRun(ResumableRun[Record]):
    plots_every_step = True  # The console shows them from the folder.

    def __init__(
        self,
        folder: Path,
        source: str,
        world: tuple[Task, Robot],
        seed: int,
        budget: Budget,
        without: Iterable[Ablation],
    ) -> None:
        task, robot = self.task, self.robot = world
        self._checkpoint = _checkpoint_to_tune(source, task, robot)
        description, ablations = self._checkpoint.description, tuple(sorted(set(without)))
        if unknown := set(ablations) - {Ablation.MOTOR_MODEL, Ablation.SEARCH}:
            raise GhostHandsError(f"--without {min(unknown)} is a part of the curriculum, and does not go with --from.")
        self._given = description.tuning, None if task.world else motor_model_for(source, "", robot)
        plan = Plan(
            checkpoint=hashlib.sha256(document_text(description).encode()).hexdigest(),
            task=task.model_dump(mode="json"),
            robot=robot.model_dump(mode="json", exclude={"urdf"}),
            seed=seed,
            without=ablations,
            **budget._asdict(),
        )
        seen = {*description.data.training_seeds, *description.data.validation_seeds}
        self._layouts = [seed for seed in VALIDATION if seed not in seen][: budget.episodes]
        if len(self._layouts) < budget.episodes:
            raise GhostHandsError(f"{source} has {len(self._layouts)} validation layouts left. Give fewer --episodes.")
        super().__init__(folder / RECORD, Record(plan=plan, motor_model=self._first_motor_model(ablations)))
        self._refuse_other_plan(self.record.plan, plan)

    @property
    def episodes_left(self) -> int:
        """If the first validation after practice is the last."""
        plan = self.record.plan
        return 0 if self.record.finished else max(plan.attempts + 2 * plan.episodes - self.record.episodes, 0)

    def _next_record(self, pool: Workers) -> Record:
        job = EpisodeJob(self._checkpoint, self.task, self.robot)
        rounds = Rounds(self.record, self.robot, self._given, self._layouts, lambda e: self._counted(pool.map(job, e)))
        rounds.advance()
        return rounds.record

    def _write_plots(self) -> dict[str, Path]:
        return write_plots(self.record, self._folder)

    def _first_motor_model(self, without: Sequence[Ablation]) -> SavedExperience | None:
        robot = self.robot
        if self.task.world or not robot.is_torque_driven or robot.topics.wrench is None:
            return None
        if Ablation.MOTOR_MODEL in without:
            return None
        return SavedExperience.of(self._given[1] or Experience.for_robot(robot), robot)

    def _write_checkpoint(self) -> None:
        record, description, (tuning, experience) = self.record, self._checkpoint.description, self._given
        model = experience and SavedExperience.of(experience, self.robot)
        if record.improved:
            tuning, model = record.validations[-1].tuning, record.motor_model
        if model:
            write_document(self._folder / MOTOR_MODEL, model)
        if description.task:
            save_task(description.task, self._folder / TASK_FILE)
        data, practised = description.data, {one.seed for played in record.rounds for one in played.results}
        used = {
            "training_seeds": tuple(sorted({*data.training_seeds, *practised})),
            "validation_seeds": tuple(sorted({*data.validation_seeds, *self._layouts})),
        }
        changes = {"tuning": tuning, "data": data.model_copy(update=used)}
        replace(self._checkpoint, description=description.model_copy(update=changes)).write_into(self._folder)
        write_file(self._folder / REPORT, json.dumps(record.summary()) + "\n")


def _checkpoint_to_tune(source: str, task: Task, robot: Robot) -> Checkpoint:
    checkpoint = checkpoint_named(source)
    if checkpoint is None or not checkpoint.description.is_tunable:
        raise GhostHandsError(
            f"{source}: --from takes a network that gives steps of the tool, such as `ghosthands learn` makes."
        )
    if not task.goals:
        raise GhostHandsError(f"The task {task.name} has no goals to score attempts by. Give one that has with --task.")
    if make_policy(source, checkpoint, task, robot).cameras:
        task.refuse_other_world("a policy that needs images")
    return checkpoint
