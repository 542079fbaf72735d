"""The policies that have been learned or practised in a folder of episodes, with their scores."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from gh_core import seeds
from gh_core.errors import GhostHandsError
from gh_core.files.documents import read_limited
from gh_core.tasks import Task, load_task

POLICIES, REPORT, TASK_FILE = "policies", "learning.json", "task.yaml"
PRACTICE_REPORT = "practised.json"


class Trial(BaseModel):
    seed: int
    strict_success: bool
    failure: str | None = None


class Score(BaseModel):
    strict_success: float
    strict_success_interval: tuple[float, float]
    rollouts: list[Trial]


class Report(BaseModel):
    """What the page shows of `learn`'s."""

    results: list[Score] = Field(min_length=1)
    baselines: dict[str, float] = {}
    demonstrations: list[object] = []
    corrections: list[object] = []


class Figures(Score):
    seconds: float
    peak_force: float


class PracticeReport(BaseModel):
    """And of that of `practice --from`."""

    improved: bool
    attempts: int
    before: Figures
    after: Figures


@dataclass(frozen=True)
class Version:
    path: Path
    report: Report | PracticeReport

    @property
    def score(self) -> Score:
        return self.report.results[0] if isinstance(self.report, Report) else self.report.after

    @property
    def failures(self) -> list[Trial]:
        """None on a test layout, since nobody may demonstrate on those."""
        return [one for one in self.score.rollouts if not one.strict_success and one.seed < seeds.FIRST_TEST]


def list_versions(bags: Path, task: Task) -> list[Version]:
    """Those of this task, the oldest first."""
    found = []
    for path in sorted(one for name in (REPORT, PRACTICE_REPORT) for one in bags.glob(f"{POLICIES}/[!.]*/{name}")):
        with suppress(GhostHandsError, ValidationError):
            own = load_task(path.with_name(TASK_FILE))
            if (own.name, own.objects) == (task.name, task.objects):
                kind = Report if path.name == REPORT else PracticeReport
                found.append(Version(path.parent, kind.model_validate_json(read_limited(path))))
    return found
