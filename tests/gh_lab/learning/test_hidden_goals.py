"""From episodes without goals to segments that do the task in other layouts, judged by the true task file."""

import json
from contextlib import closing
from itertools import islice

import numpy as np
import pytest
import yaml

from gh_core.episodes import Demonstration
from gh_core.errors import GhostHandsError
from gh_core.robot import load_robot
from gh_core.tasks import Task, load_task, save_task
from gh_data.episode import Provenance, read_episode
from gh_data.folders import find_bags
from gh_data.recording.writer import EpisodeWriter
from gh_lab.demonstrators.demos import DemoJob
from gh_lab.demonstrators.human import HumanDemonstrator
from gh_lab.demonstrators.styles import Style
from gh_lab.demonstrators.waypoints import waypoints_for
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.learning.inference.sentences import sentences, with_goals
from gh_lab.learning.segmentation.moves import cut, with_stated_goals
from gh_lab.learning.selection import read_sources
from gh_lab.worlds.pybullet import shared_pybullet_world
from gh_policy.baseline.script import FollowingPolicy
from gh_policy.following.subtasks import Detour
from gh_policy.loading import LoadedPolicy

CUBE = {"shape": "box", "size": [0.04, 0.04, 0.04], "mass": 0.1, "colour": [1, 0, 0]}
PAD = {"shape": "box", "size": [0.09, 0.09, 0.002], "mass": 0, "colour": [0, 1, 0]}
SAID = {
    "set_table": ["cm right, 2.9 cm up from plate, upright, facing any way", "from plate, square with the table"],
    "stand_bottle": ["Put bottle onto coaster."],
    "push": ["from flag, upright, facing any way, to within 1 cm. Push it there. Go round wall."],
    "drawer": [
        "Slide cabinet/drawer to 11.",
        "Put cube into cabinet/drawer.",
        "Slide cabinet/drawer to 0 cm, to within 1 cm.",
    ],
    "hang_mug": ["any way up"],
    "unstack": ["Put top into bin.", "Put middle into bin.", "Put bottom into bin."],
}


def scene(goal, **objects):
    return Task.model_validate({"format_version": 2, "name": "mine", "objects": objects, "goals": [goal]})


def record(task, folder, robot="gantry", seeds=range(3), style=Style.HUMAN):
    """The first three that succeed. The clean style's injected jolts topple about one bottle in five."""
    for episode in islice(filter(None, map(DemoJob(task, load_robot(robot), False, style, hide_goals=True), seeds)), 3):
        episode.deliver(folder)
    return find_bags([folder])


def replay(sources, task, seed=12_000):
    """The item's true path, and the outcome."""
    library, world, path = sources.library(), shared_pybullet_world(task, sources.robot, "camera"), []
    plan = library.demonstrations[0].segment_for
    policy = FollowingPolicy(library.subtasks, plan, library.actions, task.without_goals(), sources.robot)

    def note():
        path.append(world.judge().scene.by_name()[library.subtasks[0].item].transform.translation)

    outcome = roll_out(world, LoadedPolicy("segments", policy, sources.robot), seed, each_step=note).outcome
    return np.array(path), outcome


@pytest.mark.parametrize("name", SAID)
def test_each_shipped_task_is_understood_and_done(name, tmp_path):
    task = load_task(name)
    bags = record(task, tmp_path, "panda" if name == "stand_bottle" else "gantry", range(6), Style.CLEAN)
    assert len(bags) == 3
    assert read_episode(bags[0]).task.goals == ()
    sources = read_sources(bags, None, None)
    for said, expected in zip(sentences(sources.library().subtasks, sources.task), SAID[name], strict=True):
        assert expected in said
    assert replay(sources, task)[1].strict_success


@pytest.fixture(scope="module")
def tidying(tmp_path_factory):
    bags = record(load_task("drawer"), tmp_path_factory.mktemp("bags"), seeds=range(1), style=Style.CLEAN)
    return read_sources(bags, None, None).demonstrations[0].moves


def test_a_joint_that_goes_out_and_back_in_one_grasp_is_not_passed_over(tidying):
    opening, putting, _ = tidying
    frames = (*opening.reach, *opening.carry, *opening.carry[::-1], *putting.reach, *putting.carry, putting.rest)
    with pytest.raises(GhostHandsError, match="cabinet/drawer is moved and brought back in one grasp"):
        cut(Demonstration("one grasp", None, frames, ()), load_task("drawer").without_goals())


def test_a_demonstration_against_the_goals_order_is_refused(tidying):
    task = load_task("drawer")
    opening, putting, closing = task.goals
    assert [move.goal for move in with_stated_goals(tidying, task)] == list(task.goals)
    with pytest.raises(GhostHandsError, match="moves the cabinet/drawer before the cube"):
        with_stated_goals(tidying, task.model_copy(update={"goals": (putting, opening, closing)}))


def test_a_ring_too_wide_for_the_fingers_is_taken_by_its_side(tmp_path):
    ring = {"shape": "cylinder", "size": [0.1, 0.1, 0.025], "hole": 0.08, "mass": 0.05, "colour": [0, 0, 1]}
    task = scene({"move": "ring", "onto": "pad"}, ring=ring, pad=PAD)
    sources = read_sources(record(task, tmp_path, seeds=[2]), None, None)
    (grasp,) = sources.library().subtasks[0].grasps
    assert np.hypot(*grasp.position[:2]) == pytest.approx(0.045, abs=0.004)
    assert replay(sources, task)[1].strict_success


def walled(x):
    wall = {"shape": "box", "size": [0.12, 0.02, 0.14], "mass": 0, "colour": [0, 0, 1], "at": [x, 0]}
    cube, pad = ({**keys, "at": [[-0.03, 0.03], y]} for keys, y in ((CUBE, -0.17), (PAD, 0.17)))
    return scene({"move": "cube", "onto": "pad"}, cube=cube, pad=pad, wall=wall)


@pytest.mark.parametrize("way", ["round", "over"])
def test_a_carry_passes_a_wall_as_it_was_shown_also_when_the_wall_stands_elsewhere(way, tmp_path):
    task, robot = walled(0.03), load_robot()
    world, usual = shared_pybullet_world(task, robot, "camera"), waypoints_for(task, robot, 0.04, 0.05)
    detours = (Detour(obstacle="wall", clearance=0.04),) * (way == "round")
    meant = usual._replace(subtasks=[usual.subtasks[0].model_copy(update={"detours": detours})])
    for seed in (2, 3):
        with closing(
            EpisodeWriter(tmp_path, robot, task.without_goals(), Provenance("synthetic"), images=False)
        ) as bag:
            world.reset(seed, listener=bag)
            person = HumanDemonstrator(meant, task, robot, np.random.default_rng(seed))
            while not world.judge().outcome.success and world.elapsed < 60:
                world.step(person.act(world.judge().scene, world.observe()))
            bag.keep()
    path, outcome = replay(read_sources(find_bags([tmp_path]), None, None), walled(-0.04))
    x, _, z = path[np.abs(path[:, 1]).argmin()]
    assert outcome.strict_success
    assert (x > 0.05 and z < 0.12) if way == "round" else (abs(x) < 0.08 and z > 0.16)


def test_the_inferred_task_can_be_edited_and_is_then_what_is_learned(tmp_path):
    beside = {"move": "cube", "relative_to": "pad", "position": [0.1, 0, 0.019]}
    bags = record(scene(beside, cube=CUBE, pad=PAD), tmp_path / "bags")
    sources = read_sources(bags, None, None)
    save_task(with_goals(sources.task, sources.library().subtasks), file := tmp_path / "task.yaml")
    content = yaml.safe_load(file.read_text())
    assert content["goals"][0]["position"] == pytest.approx(beside["position"], abs=0.005)
    content["goals"][0] |= {"position": [0.13, 0, 0.019], "rpy": [0, 0, 0.6]}
    file.write_text(yaml.safe_dump(content, sort_keys=False))
    edited = load_task(file)
    assert replay(read_sources(bags, edited, None), edited)[1].strict_success


def test_learn_says_the_goals_before_it_trains_and_writes_them_as_a_task(ghosthands, tmp_path):
    record(load_task("place"), tmp_path / "bags", seeds=[2])
    sizes = "--multiply", 2, "--steps", 40, "--episodes", 1, "--workers", 1
    finished = ghosthands("learn", tmp_path / "bags", "--out", tmp_path / "policy", *sizes, "--json")
    assert json.loads(finished.stdout)["goals"] == ["Put cube onto pad."]
    assert finished.stderr.startswith("Put cube onto pad.")
    assert load_task(tmp_path / "policy" / "task.yaml").goals == load_task("place").goals


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        ("stand_bottle", "Use --robot panda"),
        (
            scene({"move": "cube", "onto": "pad"}, cube={**CUBE, "size": [0.1, 0.1, 0.1]}, pad=PAD),
            "cannot grasp the cube",
        ),
        (scene({"move": "cube", "onto": "pad"}, cube={**CUBE, "mass": 5}, pad=PAD), "failed on every layout"),
        (load_task("place").without_goals(), "only a person can demonstrate"),
    ],
    ids=["no tilt", "too wide", "too heavy", "no goals"],
)
def test_when_demos_makes_nothing_it_says_why(ghosthands, tmp_path, task, reason):
    if not isinstance(task, str):
        save_task(task, tmp_path / "task.yaml")
        task = tmp_path / "task.yaml"
    finished = ghosthands("demos", "--task", task, "--count", 1, "--out", tmp_path / "bags", "--workers", 1)
    assert finished.returncode == 2
    assert reason in finished.stderr


def test_cubes_that_look_alike_are_named_in_the_order_of_their_use(tmp_path):
    task = load_task("stack").in_one_colour()
    sources = read_sources(record(task, tmp_path, seeds=(1, 2)), None, None)
    assert not sources.left_out
    said = sentences(sources.library().subtasks, sources.task)
    assert said == ["Put cube1 onto pad.", "Put cube2 onto cube1.", "Put cube3 onto cube2."]
    assert replay(sources, task)[1].strict_success
