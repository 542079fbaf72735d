import json
import sys

import pytest

from gh_console.state.folder import Folder
from gh_console.state.policies.goal_frames import goal_frames
from gh_console.state.policies.learning import Learner
from gh_core.tasks import load_task, save_task
from gh_core.tasks.files import BUILTIN
from gh_sim.placement.layouts import draw_layout

LEARN = """
import pathlib, sys, time
print("Reading: 2 of 3", "Left out c: empty.", "Training: 1 of 40", "Do it.", sep="\\n", file=sys.stderr)
while not (pathlib.Path(sys.argv[-1]) / "end").exists():
    time.sleep(0.01)
sys.exit("No room.")
"""
QUICK_STAGES = """
import pathlib, sys, time
from gh_bringup.cli.output import progress
with progress("Generating", 24) as advance:
    while not (pathlib.Path(sys.argv[-1]) / "step").exists():
        time.sleep(0.01)
    advance()
"""


@pytest.mark.parametrize("why", ["No room.", "Cancelled."])
def test_learning_shows_its_progress_and_why_it_left_no_policy(why, tmp_path, wait_until):
    learner = Learner([sys.executable, "-c", LEARN])
    learner.start(tmp_path, [], 10_000)
    try:
        wait_until(lambda: learner.progress == ("Training", 1, 40), "training")
        assert (learner.running, learner.failure) == (True, "")
        learner.cancel() if why == "Cancelled." else (tmp_path / "end").touch()
        wait_until(lambda: not learner.running, "the end")
        assert learner.failure == why
    finally:
        learner.close()


def test_a_stage_is_shown_from_its_start_however_short_it_is(tmp_path, wait_until):
    learner = Learner([sys.executable, "-c", QUICK_STAGES])
    learner.start(tmp_path, [], 10_000)
    try:
        wait_until(lambda: learner.progress == ("Generating", 0, 24), "the stage's start")
        (tmp_path / "step").touch()
        wait_until(lambda: not learner.running, "the end")
        assert (learner.progress, learner.failure) == (("Generating", 1, 24), "")
    finally:
        learner.close()


def test_versions_are_those_of_the_task_and_no_test_layout_is_offered(tmp_path):
    for name, task, seed in (("a", "place", 20_000), ("b", "stack", 10_500), ("c", "place", 10_099), ("d", "place", 0)):
        (folder := tmp_path / "policies" / name).mkdir(parents=True)
        save_task(load_task(task), folder / "task.yaml")
        rollouts = [{"seed": seed, "strict_success": False, "failure": "dropped"}]
        result = {"strict_success": 0, "strict_success_interval": [0, 0.8], "rollouts": rollouts}
        (folder / "learning.json").write_text(json.dumps({"results": [result]}) if seed else "{")
    folder = Folder(lambda job, done: done(job()))
    folder.follow(tmp_path, load_task())
    assert [(one.path.name, len(one.failures)) for one in folder.versions] == [("a", 0), ("c", 1)]
    assert folder.next_validation_seed() == 10_100


@pytest.mark.parametrize("name", sorted(path.stem for path in BUILTIN.glob("*.yaml")))
def test_each_ghost_meets_its_goal(name):
    task = load_task(name)
    at = dict(draw_layout(task, 3))
    for goal, frame in zip(task.goals, goal_frames(task, task.goals, at, at), strict=True):
        base = task.base_of(goal)
        if frame is None:
            assert base is None  # Anywhere on the table will do.
            continue
        assert task.is_met(goal, frame, at[base] if base else None, 0.001)
        at[goal.move] = frame
