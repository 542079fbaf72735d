"""From rollouts to the figures that are reported. Failed episodes count in every one."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from gh_core.state import Failure, Outcome, Scene
from gh_core.tasks import Task
from gh_core.tasks.order import final_goals

Result = dict[str, Any]
RESULTS_VERSION = 1
_Z = NormalDist().inv_cdf(0.975)


class Rollout(NamedTuple):
    seed: int
    outcome: Outcome
    seconds: float
    disturbed: bool = False
    """Whether it got far enough for the suite to move something."""
    measured: bool = True
    """Whether the world has a goal to measure the error from."""

    def __str__(self) -> str:
        outcome = self.outcome
        verdict = "strict success" if outcome.strict_success else outcome.failure.replace("_", " ") or "success"
        return f"Layout {self.seed}: {verdict}" + (f", {outcome.error * 1000:.1f} mm off." if self.measured else ".")


def marked_outcome(task: Task, scene: Scene, *, success: bool) -> Outcome:
    """An operator's verdict. The error, and so whether a success is strict, is as the wrist camera perceives it."""
    frames = {item.name: item.transform for item in scene.objects}
    misses = [
        (task.miss(goal, frames[goal.move], frames[base] if base else None), task.tolerance(goal, strict=True))
        for goal in final_goals(task)
        if (base := task.base_of(goal)) != goal.move and goal.move in frames and base in (None, *frames)
    ]
    strict = success and all(miss <= most for miss, most in misses)
    return Outcome(
        success, strict, max((miss for miss, _ in misses), default=0.0), "" if success else "marked_as_failed"
    )


def wilson_interval(rate: float, count: int) -> tuple[float, float]:
    """95%. Unlike the usual normal interval, it keeps its width at 0% and 100%."""
    weight = _Z * _Z / count
    centre = (rate + weight / 2) / (1 + weight)
    half = math.sqrt(weight * rate * (1 - rate) + weight * weight / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - half), (1.0 if rate == 1 else centre + half)


def score(policy: str, suite: str, observe: str, rollouts: Sequence[Rollout]) -> Result:
    """Rollouts may repeat layouts, as several training seeds do. An interval counts each layout only once."""
    outcomes = [rollout.outcome for rollout in rollouts]
    layouts = len({rollout.seed for rollout in rollouts})
    success = fmean(outcome.success for outcome in outcomes)
    strict = fmean(outcome.strict_success for outcome in outcomes)
    failures = Counter(outcome.failure for outcome in outcomes)
    return {
        "policy": policy,
        "suite": str(suite),
        "observe": observe,
        "episodes": len(rollouts),
        "success": success,
        "success_interval": wilson_interval(success, layouts),
        "strict_success": strict,
        "strict_success_interval": wilson_interval(strict, layouts),
        "mean_error_m": fmean(outcome.error for outcome in outcomes) if rollouts[0].measured else None,
        "failures": {reason.value: failures[reason.value] for reason in Failure},
        "rollouts": [_describe(rollout) for rollout in rollouts],
    }


def report(results: Sequence[Result], baselines: Sequence[Result] = ()) -> dict[str, Any]:
    """`results` holds only the policies that were asked for, since programs count on its length and order."""
    return {"format_version": RESULTS_VERSION, "results": list(results), "baseline_results": list(baselines)}


def _describe(rollout: Rollout) -> dict[str, Any]:
    outcome = rollout.outcome
    return {
        "seed": rollout.seed,
        "success": outcome.success,
        "strict_success": outcome.strict_success,
        "error_m": outcome.error if rollout.measured else None,
        "failure": outcome.failure or None,
        "seconds": rollout.seconds,
        "disturbed": rollout.disturbed,
    }
