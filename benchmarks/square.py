"""robomimic's Square, from three draws of ten of a real person's demonstrations, beside its baselines."""

import argparse
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import numpy as np
from _commands import OUT, ghosthands, kept

from gh_core.robot import Robot
from gh_core.tasks import Task
from gh_data.folders import find_bags
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.evaluation.suites import Suite
from gh_lab.evaluation.tables import markdown_table
from gh_lab.learning.segments.segment_library import SegmentLibrary
from gh_lab.learning.selection import read_sources
from gh_lab.workers.pool import LocalWorkers
from gh_lab.worlds.world import shared_world
from gh_policy.baseline.script import FollowingPolicy
from gh_policy.loading import LoadedPolicy

FILE = Path(__file__).resolve().parents[2] / "shared" / "data" / "demos" / "robomimic_square_ph"
RESETS = 100
DRAWS = [
    [3, 17, 40, 58, 71, 96, 120, 133, 165, 188],
    *(sorted(np.random.default_rng(seed).choice(200, 10, replace=False).tolist()) for seed in (1, 2)),
]


@dataclass(frozen=True)
class SegmentReplay:
    """The follower that generation uses, on each demonstration's segments in turn, with no noise and no network."""

    task: Task
    robot: Robot
    library: SegmentLibrary

    def __call__(self, seed: int) -> bool:
        library = self.library
        plan = library.demonstrations[seed % len(library.demonstrations)].segment_for
        follower = FollowingPolicy(library.subtasks, plan, library.actions, self.task, self.robot, library.dead_zone)
        world = shared_world(self.task, self.robot, "truth")
        return roll_out(world, LoadedPolicy("replay", follower, self.robot), seed).outcome.success


def replay(bags: Path, _: Path) -> dict[str, Any]:
    sources, first = read_sources(find_bags([bags]), None, None), Suite.HELD_OUT.first_seed
    with closing(LocalWorkers()) as pool:
        job = SegmentReplay(sources.task, sources.robot, sources.library())
        return {"success": sum(pool.map(job, range(first, first + RESETS))) / RESETS}


def learn(bags: Path, out: Path, *flags: object) -> dict[str, Any]:
    return ghosthands("learn", bags, "--out", out, "--episodes", RESETS, *flags)


def learn_from_one(bags: Path, out: Path) -> dict[str, Any]:
    """`learn` refuses a demonstration that does not carry over to new layouts, and that scores nothing."""
    try:
        return learn(find_bags([bags])[0], out, "--no-baseline")
    except CalledProcessError as error:
        if error.returncode != 2:
            raise
        return {"success": 0.0}


METHODS: dict[str, Callable[[Path, Path], dict[str, Any]]] = {
    "learn": learn,
    "replay": replay,
    "one": learn_from_one,
    "cloned": lambda bags, out: learn(bags, out, "--multiply=0", "--no-baseline"),
}


def measure(method: str, episodes: list[int], file: Path, folder: Path) -> dict[str, Any]:
    bags = folder / "bags"
    if not bags.exists():
        ghosthands("import", file, "--episodes", ",".join(map(str, episodes)), "--out", bags)
    return kept(folder / f"{method}.json", lambda: METHODS[method](bags, folder / method))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=FILE, help="robomimic's Square proficient-human low_dim.hdf5")
    parser.add_argument("--out", type=Path, default=OUT / "square")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    options, rows = parser.parse_args(), []
    for method in options.methods:
        runs = [measure(method, draw, options.file, options.out / str(number)) for number, draw in enumerate(DRAWS)]
        seconds = " / ".join(f"{run['seconds']:.0f}" for run in runs if "seconds" in run)
        rows.append([method, " / ".join(f"{100 * run['success']:.0f}" for run in runs), seconds])
        if method == "learn":
            rows.append(["script", " / ".join(f"{100 * run['baselines']['script']:.0f}" for run in runs), ""])
    print(*(f"Episodes: {draw}" for draw in DRAWS), sep="\n")
    print(markdown_table(("Method", "Success %", "Wall time, s"), rows))


if __name__ == "__main__":
    main()
