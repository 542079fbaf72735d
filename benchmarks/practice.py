"""The curriculum from several seeds, beside its baselines, and what its search and carrying forward save."""

import argparse
import resource
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from _commands import HEADLESS, OUT, ghosthands, kept
from _intervals import mean_with_interval, paired_ratio

from gh_control.torque.motor_model import Experience, SavedExperience, load_motor_model
from gh_core import seeds
from gh_core.robot import load_robot
from gh_core.tasks import load_task
from gh_lab.evaluation.tables import markdown_table
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.attempts import Attempt, AttemptJob, Report
from gh_lab.practice.curriculum import EXAM, Curriculum
from gh_lab.practice.record import TASKS, Plan, Record, Test
from gh_lab.practice.search import Distribution
from gh_lab.workers.pool import LocalWorkers
from gh_policy.skill.parameters import RANGES, SkillParameters

ROBOT = load_robot()
HAND_SET = SkillParameters(
    look_height=0.08,
    travel_speed=0.45,
    approach_height=0.03,
    grip_depth=0.014,
    grip_force=8.0,
    release_gap=0.003,
    spiral_pitch=0.0008,
    spiral_speed=0.01,
    contact_force=6.0,
    compliance=0.001,
    probing=True,
)
Run = Callable[[Sequence[Attempt]], list[Report]]


def practise(folder: Path, seed: int, workers: int) -> dict[str, Any]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    summary = ghosthands("practice", "--seed", seed, "--out", folder, "--workers", workers)
    return {**summary, "cpu_seconds": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before}


def attempts_without(part: Ablation, seed: int, run: Run) -> dict[str, int]:
    """Only as far as the last task's pass."""
    nothing = SavedExperience.of(Experience.for_robot(ROBOT), ROBOT)
    skipped = Test(successes={}, tracking_error_m=0)
    record = Record(plan=Plan(seed=seed, robot={}, without=(part,)), motor_model=nothing, before=skipped)
    while record.next_stage() in TASKS:
        (curriculum := Curriculum(record, ROBOT, run)).advance()
        record = curriculum.record
    return record.attempts()


def exam(how: SkillParameters, experience: Experience | None, run: Run) -> dict[str, int]:
    batches = {task: run([Attempt(load_task(task), seed, how, experience, "") for seed in EXAM]) for task in TASKS}
    return {task: sum(report.success for report in reports) for task, reports in batches.items()}


def random_search(folder: Path, seed: int, count: int, run: Run) -> dict[str, int]:
    """The exam of the best of `count` candidates. Each goes on until it fails a task, with the run's motor model."""
    random, experience = np.random.default_rng(seed), load_motor_model(folder, ROBOT)
    candidates = [SkillParameters.at(shares) for shares in random.random((count, len(RANGES))).tolist()]
    scores, left = np.zeros(count), list(range(count))
    for passed, task in enumerate(map(load_task, ("place", "stack", "peg", "tower"))):
        layout = int(random.choice(seeds.TRAINING))
        reports = run([Attempt(task, layout, candidates[index], experience, "") for index in left])
        scores[left] = [2 * passed + report.success + report.merit for report in reports]
        left = [index for index, report in zip(left, reports, strict=True) if report.success]
    return exam(candidates[scores.argmax()], experience, run)


def each(counts: dict[str, int]) -> str:
    return " / ".join(str(counts[task]) for task in TASKS)


def report_exams(out: Path, runs: dict[int, dict[str, Any]], run: Run) -> None:
    rows = []
    for seed, one in runs.items():
        count = sum(one["attempts"].values()) + one["consolidation_attempts"]
        blind = kept(out / f"random-exam-{seed}.json", partial(random_search, out / f"full-{seed}", seed, count, run))
        speeds = f"{one['speed']:.0f}", f"{one['simulated_seconds'] / one['cpu_seconds']:.0f}"
        rows.append([str(seed), str(count), str(one["episodes"]), each(one["exam"]), each(blind), *speeds])
    headings = "Seed", "Attempts", "Episodes", "Exam", "Random search's exam", "Simulated s per wall s", "per CPU s"
    print(f"Each cell is {' / '.join(TASKS)}.", markdown_table(headings, rows), sep="\n")
    for name, how in (("middle", Distribution().best_guess), ("hand-set", HAND_SET)):
        print(f"{name}, with the plain servo:", each(kept(out / f"{name}.json", partial(exam, how, None, run))))


def report_attempts(out: Path, runs: dict[int, dict[str, Any]], run: Run) -> None:
    carried = [one["attempts"] for one in runs.values()]
    afresh, blind = (
        [kept(out / f"{part}-{seed}.json", partial(attempts_without, part, seed, run)) for seed in runs]
        for part in (Ablation.CARRYING_FORWARD, Ablation.SEARCH)
    )
    rows = [[str(seed), *map(each, counts)] for seed, *counts in zip(runs, carried, afresh, blind, strict=True)]
    print(markdown_table(("Seed", "Carrying forward", "Each task afresh", "Random search"), rows))
    for name, tasks, pair in (("Carried", TASKS[1:], (carried, afresh)), ("Searched", TASKS, (afresh, blind))):
        these, those = ([sum(one[task] for task in tasks) for one in side] for side in pair)
        print(f"{name}: {mean_with_interval(these)} against {mean_with_interval(those)}, {paired_ratio(these, those)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "practice")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--live-episodes", type=int, default=5)
    options = parser.parse_args()
    out, pool = options.out, LocalWorkers(options.workers)

    def run(attempts: Sequence[Attempt]) -> list[Report]:
        return list(pool.map(AttemptJob(ROBOT), attempts))

    runs = {
        seed: kept(out / f"full-{seed}.json", partial(practise, out / f"full-{seed}", seed, options.workers))
        for seed in options.seeds
    }
    report_attempts(out, runs, run)
    report_exams(out, runs, run)
    pool.close()
    for task in ("tower", "peg") if options.live_episodes else ():
        flags = "--task", task, "--episodes", options.live_episodes, *HEADLESS
        (live,) = ghosthands("run", out / f"full-{options.seeds[0]}", *flags)["results"]
        print(f"{task} on the live graph: {live['success'] * live['episodes']:.0f} of {live['episodes']}", flush=True)


if __name__ == "__main__":
    main()
