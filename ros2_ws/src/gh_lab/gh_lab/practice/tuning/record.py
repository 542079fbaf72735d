"""`tuning.json`: all that `practice --from` has done. A run is a function of it, so a killed one carries on."""

from collections import Counter
from statistics import fmean
from typing import Annotated, Any, Literal

from pydantic import Field

from gh_control.torque.motor_model import SavedExperience
from gh_core.files.documents import Document
from gh_core.files.settings import Settings
from gh_core.practice import StageStatus
from gh_lab.evaluation.scores import wilson_interval
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.resumable import RunRecord
from gh_lab.practice.search import Share
from gh_lab.practice.tuning.episodes import Result
from gh_policy.tuning.parameters import RANGES, Tuning

RECORD = "tuning.json"
RETRIES = 3
"""Rounds in which a layout may fail. After that, no tuning is likely to help, and it would only use up attempts."""

Measure = Literal["success", "seconds", "peak_force", "cost"]
Point = Annotated[tuple[Share, ...], Field(min_length=len(RANGES), max_length=len(RANGES))]


class Plan(Settings):
    checkpoint: str
    """A checksum of its description, which has that of its weights."""
    task: dict[str, Any]
    robot: dict[str, Any]
    seed: int
    attempts: int
    episodes: int
    without: tuple[Ablation, ...] = ()


class Validation(Document):
    """Failed episodes count in every mean."""

    tuning: Tuning | None
    results: tuple[Result, ...] = Field(min_length=1)

    @property
    def successes(self) -> int:
        return sum(one.success for one in self.results)

    def mean(self, key: Measure) -> float:
        return fmean(getattr(one, key) for one in self.results)

    def is_better_than(self, other: "Validation") -> bool:
        return self.successes >= other.successes and self.mean("cost") < other.mean("cost")

    def figures(self) -> dict[str, Any]:
        return {
            "strict_success": self.mean("success"),
            "strict_success_interval": wilson_interval(self.mean("success"), len(self.results)),
            "seconds": self.mean("seconds"),
            "peak_force": self.mean("peak_force"),
            "rollouts": [
                {"seed": one.seed, "strict_success": one.success, "failure": one.failure or None}
                for one in self.results
            ],
        }

    def __str__(self) -> str:
        return f"{self.successes} of {len(self.results)}, {self.mean('seconds'):.1f} s, {self.mean('peak_force'):.1f} N"


class Round(Document):
    candidates: tuple[Point, ...]
    results: tuple[Result, ...]
    """One for each candidate."""
    mean: Point
    """After it."""


class Record(RunRecord):
    format_version: Literal[1] = 1
    plan: Plan
    motor_model: SavedExperience | None
    before: Validation | None = None
    rounds: tuple[Round, ...] = ()
    validations: tuple[Validation, ...] = ()
    """Of what practice found, on the layouts of `before`."""
    finished: bool = False

    @property
    def is_over(self) -> bool:
        return self.finished

    @property
    def attempts(self) -> int:
        return sum(len(one.results) for one in self.rounds)

    @property
    def improved(self) -> bool:
        return bool(self.before and self.validations and self.validations[-1].is_better_than(self.before))

    @property
    def kept(self) -> Validation | None:
        """That of the policy which the run returns."""
        return self.validations[-1] if self.improved else self.before

    def failing_layouts(self) -> list[int]:
        """Those on which an attempt failed when they were last tried, the least tried first."""
        failures: Counter[int] = Counter()
        for played in self.rounds:
            failed = dict.fromkeys(one.seed for one in played.results if not one.success)
            failures.update(list(failed))
            for seed in {one.seed for one in played.results} - set(failed):
                failures.pop(seed, None)
        return sorted((seed for seed, count in failures.items() if count < RETRIES), key=failures.__getitem__)

    def summary(self) -> dict[str, Any]:
        kept = self.kept
        return {
            "improved": self.improved,
            "before": self.before and self.before.figures(),
            "after": kept and kept.figures(),
            "tuning": kept and kept.tuning and kept.tuning.model_dump(),
            "attempts": self.attempts,
            "episodes": self.episodes,
            "simulated_seconds": self.simulated_seconds,
            "speed": self.speed,
        }

    def news(self) -> str:
        """A line about the last step."""
        if self.validations:
            verdict = "better" if self.improved else "no better"
            return f"After practice: {self.validations[-1]}. That is {verdict}."
        if not self.rounds:
            return f"Before practice: {self.before}."
        return f"Round {len(self.rounds)}, while exploring: {Validation(tuning=None, results=self.rounds[-1].results)}."

    def statuses(self) -> tuple[StageStatus, ...]:
        practised = self.attempts >= self.plan.attempts
        after = str(self.validations[-1]) if self.finished else "under way" if practised else "to come"
        return (
            StageStatus("before", str(self.before or "under way"), True if self.before else None),
            StageStatus("attempts", f"{self.attempts} of {self.plan.attempts}", practised or None),
            StageStatus("after", after, self.improved if self.finished else None),
        )
