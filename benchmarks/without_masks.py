"""Learned policies with every object of one colour among clutter, beside the same with true masks; and the time."""

import argparse
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from _commands import OUT, kept
from hidden_goals import CASES, QUICKLY, Case, demonstrations, learn, score

from gh_core.robot import load_robot
from gh_core.seeds import FIRST_TEST
from gh_core.state import Scene
from gh_core.tasks import load_task
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.evaluation.tables import markdown_table
from gh_lab.worlds.pybullet import PyBulletWorld
from gh_perception.scene.tracker import SceneTracker
from gh_policy.loading import load_policy

CLUTTER, TIMED_EPISODES = 3, 10
SET = 1
"""Of hidden_goals.py's demonstrations. Its first set is for timing the plain command."""
HARD = "--same-colour", "--clutter", CLUTTER
TASKS = {"place": CASES["place"], "stack": Case("stack")} | {
    name: case for name, case in CASES.items() if case.demonstrations == 10
}


def frame_times(policy: Path, case: Case) -> dict[str, Any]:
    """CPU time, in ms. The first episode warms the caches, and is left out."""
    task, robot, update = (
        load_task(case.task).in_one_colour().with_clutter(CLUTTER),
        load_robot(case.robot),
        SceneTracker.update,
    )
    world, episodes = PyBulletWorld(task, robot), list[list[float]]()

    def timed(*arguments: Any) -> Scene:
        start = time.process_time()
        scene = update(*arguments)
        episodes[-1].append(1000 * (time.process_time() - start))
        return scene

    with mock.patch.object(SceneTracker, "update", timed):
        for seed in range(FIRST_TEST, FIRST_TEST + TIMED_EPISODES + 1):
            episodes.append([])
            roll_out(world, load_policy(str(policy), task, robot), seed)
    every = np.concatenate(episodes[1:])
    return {"mean": every.mean(), "p99": np.percentile(every, 99), "first": np.mean([one[0] for one in episodes[1:]])}


def row(name: str, case: Case, out: Path) -> list[str]:
    policy = out / f"{name}-{SET}"
    plain = learn(case, demonstrations(case, SET, out / name), policy, *QUICKLY)
    masks = kept(out / f"{name}-masks.json", lambda: score(policy, case, "--observe", "masks"))
    hard = kept(out / f"{name}-hard.json", lambda: score(policy, case, *HARD))
    script = kept(out / f"{name}-hard-script.json", lambda: score("script", case, *HARD))
    times = kept(out / f"{name}-times.json", lambda: frame_times(policy, case))
    return [
        name,
        *(f"{one['strict']:.0f}" for one in (masks, plain, hard, script)),
        *(f"{ms:.1f}" for ms in times.values()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "hidden_goals", help="it shares that benchmark's policies")
    parser.add_argument("--cases", nargs="+", choices=TASKS, default=list(TASKS))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    headings = "Task", "masks", "camera", "One colour, clutter", "script there", "Mean ms", "p99", "First frame"
    print(markdown_table(headings, [row(name, TASKS[name], options.out) for name in options.cases]))


if __name__ == "__main__":
    main()
