"""One human-style demonstration, `learn`, and `practice --from`: held-out figures beside those of the baselines."""

import argparse
import resource
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from _commands import OUT, ghosthands, kept
from _intervals import mean_with_interval

from gh_control.torque.motor_model import motor_model_for
from gh_core.robot import load_robot
from gh_core.seeds import FIRST_TEST, VALIDATION
from gh_core.tasks import load_task
from gh_lab.demonstrators.human import human_style
from gh_lab.evaluation.scores import wilson_interval
from gh_lab.evaluation.tables import markdown_table
from gh_lab.practice.tuning.episodes import Episode, EpisodeJob, PeakForce
from gh_lab.workers.pool import LocalWorkers
from gh_lab.worlds.pybullet import shared_pybullet_world
from gh_policy.checkpoint import load_checkpoint
from gh_policy.tuning.parameters import RANGES, Tuning

ROBOT = load_robot()
MIDDLE = Tuning.at([0.5] * len(RANGES))
HAND_SET = Tuning(travel_pace=1.5, carry_pace=1.5, lift_pace=1.5, slide_pace=1.5, retreat_pace=1.5, lower_pace=0.8)
"""Half as fast again, and more care in setting down."""
BASELINES = "as learned", "middle", "hand-set", "random search"


def demonstration(name: str, seed: int) -> dict[str, Any]:
    """The one that `demos` records, measured as an attempt is."""
    task, peak = load_task(name), PeakForce()
    world, person = shared_pybullet_world(task, ROBOT, "none"), human_style(task, ROBOT, seed)
    world.reset(seed, listener=peak)
    while not world.judge().outcome.success and world.elapsed < task.time_limit_with_a_person:
        world.step(person.act(world.judge().scene, world.observe()))
    return {"success": world.judge().outcome.strict_success, "seconds": world.elapsed, "peak_force": peak.newtons}


def learn(folder: Path, task: str, seed: int, workers: int) -> None:
    if not (folder / "bags").exists():
        flags = "--style", "human", "--count", 1, "--first-seed", seed, "--no-images"
        ghosthands("demos", "--task", task, *flags, "--out", folder / "bags")
    if not (folder / "learned").exists():
        unscored = "--episodes", 1, "--first-seed", VALIDATION[-1], "--no-baseline"
        ghosthands(
            "learn", folder / "bags", "--seed", seed, *unscored, "--workers", workers, "--out", folder / "learned"
        )


def practise(source: Path, out: Path, *flags: object) -> dict[str, Any]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    summary = ghosthands("practice", "--from", source, "--out", out, *flags)
    return {**summary, "cpu_seconds": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before}


def held_out(
    folder: Path, task: str, tuning: Tuning | None, layouts: range, pool: LocalWorkers
) -> list[dict[str, Any]]:
    """With `tuning` in place of the checkpoint's own, if one is given."""
    checkpoint, experience = load_checkpoint(folder), motor_model_for(str(folder), "", ROBOT)
    episodes = [Episode(seed, tuning or checkpoint.description.tuning, experience, "") for seed in layouts]
    return [one.result.model_dump() for one in pool.map(EpisodeJob(checkpoint, load_task(task), ROBOT), episodes)]


def measure(task: str, seed: int, options: argparse.Namespace, pool: LocalWorkers) -> dict[str, list[dict[str, Any]]]:
    folder = options.out / f"{task}-{seed}"
    learn(folder, task, seed, options.workers)
    flags = "--seed", seed, "--workers", options.workers, *options.practice_flags
    policies: dict[str, tuple[str, Tuning | None]] = {
        "practised": ("practised", None),
        "as learned": ("learned", None),
        "middle": ("learned", MIDDLE),
        "hand-set": ("learned", HAND_SET),
        "random search": ("random", None),
    }
    results = {"demonstration": [demonstration(task, seed)]}
    for name in ("practised", *options.baselines):
        own, tuning = policies[name]
        if own != "learned":
            more = ("--without", "search") if own == "random" else ()
            run = kept(folder / f"{own}.json", partial(practise, folder / "learned", folder / own, *flags, *more))
            print(
                f"{task}, seed {seed}, {name}: {run['cpu_seconds']:.0f} CPU s, improved: {run['improved']}", flush=True
            )
        count = options.episodes if name == "practised" else options.baseline_episodes
        score = partial(held_out, folder / own, task, tuning, range(FIRST_TEST, FIRST_TEST + count), pool)
        results[name] = kept(folder / f"held-out-{name}-{count}.json", score)
    return results


def row(runs: list[list[dict[str, Any]]]) -> list[str]:
    """The interval of the successes counts each layout once. Those of the means are over the seeds."""
    rate = fmean(one["success"] for run in runs for one in run)
    low, high = wilson_interval(rate, max(len(runs[0]), len(runs)))
    counts = " / ".join(str(sum(one["success"] for one in run)) for run in runs)
    means = [[fmean(one[key] for one in run) for run in runs] for key in ("seconds", "peak_force")]
    cells = [f"{mean_with_interval(each)} ({' / '.join(f'{one:.1f}' for one in each)})" for each in means]
    return [f"{counts} of {len(runs[0])}", f"{100 * rate:.1f} ({100 * low:.1f} to {100 * high:.1f})", *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "practice_from")
    parser.add_argument("--tasks", nargs="+", default=["peg", "drawer", "hang_mug"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--baseline-episodes", type=int, default=200)
    parser.add_argument("--baselines", nargs="*", choices=BASELINES, default=BASELINES)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("practice_flags", nargs="*", help="After --, for `ghosthands practice`.")
    options = parser.parse_args()
    pool, table = LocalWorkers(options.workers), defaultdict(list)
    for seed, task in product(options.seeds, options.tasks):
        for name, results in measure(task, seed, options, pool).items():
            table[task, name].append(results)
    pool.close()
    rows = [[*key, *row(runs)] for key, runs in table.items()]
    print(markdown_table(("Task", "Policy", "Strict", "%", "Time, s", "Peak force, N"), rows))


if __name__ == "__main__":
    main()
