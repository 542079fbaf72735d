"""The curriculum in its folder, which ends as a checkpoint."""

from collections.abc import Iterable
from pathlib import Path

from gh_control.torque.motor_model import MOTOR_MODEL, Experience, SavedExperience
from gh_core import seeds
from gh_core.files.documents import write_document
from gh_core.robot import Robot
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.attempts import AttemptJob
from gh_lab.practice.curriculum import Curriculum
from gh_lab.practice.plots import write_plots
from gh_lab.practice.record import RECORD, Plan, Record
from gh_lab.practice.resumable import ResumableRun
from gh_lab.workers.pool import Workers
from gh_policy.checkpoint import Checkpoint, DataUsed, Description


class Practice(ResumableRun[Record]):
    def __init__(self, folder: Path, robot: Robot, seed: int, without: Iterable[Ablation] = ()) -> None:
        self._robot = robot
        plan = Plan(seed=seed, robot=robot.planar_settings(), without=sorted(set(without)))
        model = None if Ablation.MOTOR_MODEL in plan.without else SavedExperience.of(Experience.for_robot(robot), robot)
        super().__init__(folder / RECORD, Record(plan=plan, motor_model=model))
        saved = self.record.plan
        self._refuse_other_plan(saved, plan.model_copy(update={"robot": robot.as_in_run(saved.robot)}))

    def _next_record(self, pool: Workers) -> Record:
        job = AttemptJob(self._robot)
        curriculum = Curriculum(self.record, self._robot, lambda attempts: self._counted(pool.map(job, attempts)))
        curriculum.advance()
        return curriculum.record

    def _write_plots(self) -> dict[str, Path]:
        return write_plots(self.record, self._folder)

    def _write_checkpoint(self) -> None:
        record = self.record
        data = DataUsed(
            training_seeds=[seed for seed in record.layouts if seed in seeds.TRAINING],
            validation_seeds=[seed for seed in record.layouts if seed in seeds.VALIDATION],
            provenance={"kind": "practice", "without": record.plan.without},
        )
        training = {"seed": record.plan.seed, "episodes": record.episodes}
        if record.motor_model:
            write_document(self._folder / MOTOR_MODEL, record.motor_model)
        skill = record.learned().best_guess.model_copy(update={"probing": record.format_version > 1})
        description = Description(model="practised", skill=skill, data=data, training=training)
        Checkpoint(description, {}).write_into(self._folder)
