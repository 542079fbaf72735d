"""`practice.json`: all that a run has done and learned. A run is a function of it, so a killed one carries on."""

from typing import Any, Literal

from pydantic import Field

from gh_control.torque.motor_model import SavedExperience
from gh_core.files.documents import Document
from gh_core.files.settings import Settings
from gh_core.practice import StageStatus
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.resumable import RunRecord
from gh_lab.practice.search import Distribution, Shares

RECORD = "practice.json"
TASKS = ("place", "stack", "tower", "peg")
CONSOLIDATION = "consolidation"
CANDIDATES = 16
"""In every round of a version 1 record."""
LAYOUTS = 20
"""In each test, of each task."""
PASS = 17
MAX_ATTEMPTS, MAX_TESTS = 480, 30
"""Of one task."""
MAX_CONSOLIDATION_ROUNDS = 10


class Plan(Settings):
    seed: int
    robot: dict[str, Any]
    without: tuple[Ablation, ...] = ()


class Test(Document):
    """With everything frozen."""

    successes: dict[str, int]
    layouts: int = Field(LAYOUTS, ge=1)
    """Fewer if it was stopped because it could no longer be passed."""
    tracking_error_m: float

    @property
    def failure_rate(self) -> float:
        """Of the worst task."""
        return 1 - min(self.successes.values()) / self.layouts

    def __str__(self) -> str:
        return f"{', '.join(f'{task} {count}' for task, count in self.successes.items())} of {self.layouts}"


class Tried(Document):
    shares: Shares
    score: float


class Round(Document):
    stage: str
    successes: int
    """Candidates that succeeded at everything that they tried."""
    tried: tuple[Tried, ...] | None = None
    """Empty for the test of what was carried forward, and None in version 1."""
    distribution: Distribution
    test: Test | None

    @property
    def attempts(self) -> int:
        return CANDIDATES if self.tried is None else len(self.tried)

    @property
    def passed(self) -> bool:
        """Consolidation asks for a clean sheet, since a skill that only just passes would fail half of its exams."""
        mark = LAYOUTS if self.stage == CONSOLIDATION else PASS
        return self.test is not None and min(self.test.successes.values()) >= mark


class Record(RunRecord):
    format_version: Literal[1, 2] = 1
    """2 once it has been advanced with rounds that list their attempts, and with a peg that probes."""
    plan: Plan
    motor_model: SavedExperience | None
    before: Test | None = None
    rounds: tuple[Round, ...] = ()
    exam: Test | None = None
    layouts: tuple[int, ...] = ()
    """Those practised on or tested on before the exam."""

    @property
    def is_over(self) -> bool:
        return self.exam is not None

    @property
    def stages(self) -> tuple[str, ...]:
        return TASKS if Ablation.REHEARSAL in self.plan.without else (*TASKS, CONSOLIDATION)

    def rounds_of(self, stage: str) -> list[Round]:
        return [item for item in self.rounds if item.stage == stage]

    def verdict(self, stage: str) -> bool | None:
        """None while it has rounds to go. A stage that runs out of them has failed, and the curriculum moves on."""
        rounds = self.rounds_of(stage)
        if rounds and rounds[-1].passed:
            return True
        if stage == CONSOLIDATION:
            return False if len(rounds) >= MAX_CONSOLIDATION_ROUNDS else None
        tests = sum(item.test is not None for item in rounds)
        return False if self.attempts_at(stage) >= MAX_ATTEMPTS or tests >= MAX_TESTS else None

    def next_stage(self) -> str | None:
        return next((stage for stage in self.stages if self.verdict(stage) is None), None)

    def attempts_at(self, stage: str) -> int:
        return sum(item.attempts for item in self.rounds_of(stage))

    def attempts(self) -> dict[str, int]:
        return {task: self.attempts_at(task) for task in TASKS}

    def learned(self) -> Distribution:
        """The latest of those that checked best in consolidation, or else the last."""
        checked = self.rounds_of(CONSOLIDATION) or self.rounds[-1:]
        return max(
            reversed(checked), key=lambda item: sum(item.test.successes.values()) if item.test else -1
        ).distribution

    def summary(self) -> dict[str, Any]:
        return {
            "exam": self.exam and self.exam.successes,
            "attempts": self.attempts(),
            "speed": self.speed,
            "before": self.before and self.before.successes,
            "consolidation_rounds": len(self.rounds_of(CONSOLIDATION)),
            "consolidation_attempts": self.attempts_at(CONSOLIDATION),
            "tracking_error_m": {
                name: test and test.tracking_error_m for name, test in (("before", self.before), ("exam", self.exam))
            },
            "episodes": self.episodes,
            "simulated_seconds": self.simulated_seconds,
        }

    def news(self) -> str:
        """A line about the last step."""
        if self.rounds and self.exam is None:
            last = self.rounds[-1]
            tried = f"{last.successes} of {last.attempts} attempts succeeded" if last.attempts else "carried forward"
            test = f" Test: {last.test}." if last.test else ""
            verdict = {True: " Passed.", False: " Not passed, and out of rounds.", None: ""}[self.verdict(last.stage)]
            return f"{last.stage}, round {len(self.rounds_of(last.stage))}: {tried}.{test}{verdict}"
        return f"Exam: {self.exam}." if self.exam else f"Before practice: {self.before}."

    def statuses(self) -> tuple[StageStatus, ...]:
        lines = []
        for stage in self.stages:
            summary = "under way" if stage == self.next_stage() else "to come"
            if tests := [item.test for item in self.rounds_of(stage) if item.test]:
                counts, layouts = tests[-1].successes.values(), tests[-1].layouts
                summary = f"{sum(counts)} of {layouts * len(counts)} after {self.attempts_at(stage)} attempts"
            lines.append(StageStatus(stage, summary, self.verdict(stage)))
        if self.exam is None:
            return (*lines, StageStatus("exam", "to come" if self.next_stage() else "under way", None))
        counts = self.exam.successes.values()
        return (*lines, StageStatus("exam", f"{', '.join(map(str, counts))} of {LAYOUTS}", min(counts) >= PASS))
