"""Generation and `ghosthands learn`. Learned policies meet only validation-range layouts here."""

import json
import shutil
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
from mcap.reader import make_reader
from mcap.writer import Writer

from gh_core.robot import load_robot
from gh_core.tasks import load_task
from gh_data.episode import read_episode
from gh_data.folders import find_bags
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.learning.generation import Generated, GenerationJob
from gh_lab.learning.learners import KeyframeLearner
from gh_lab.learning.pipeline import Learning
from gh_lab.learning.selection import read_sources
from gh_lab.worlds.pybullet import shared_pybullet_world
from gh_policy.loading import load_policy

TUTORIAL = Path(__file__).resolve().parents[3] / "docs" / "examples" / "shelve.yaml"
VALIDATION = ("--first-seed", 12_000)


def generated(bags, seeds):
    sources = read_sources(find_bags([bags]), None, None)
    return list(map(GenerationJob(sources.task, sources.robot, sources.library()).run, seeds))


def copy_without_truth(bag, target):
    with next(bag.glob("*.mcap")).open("rb") as source, target.open("wb") as sink:
        writer, channels = Writer(sink), {}
        writer.start("ros2")
        for schema, channel, message in make_reader(source).iter_messages():
            if channel.topic != "/sim/truth":
                if channel.id not in channels:
                    schema_id = writer.register_schema(schema.name, schema.encoding, schema.data)
                    channels[channel.id] = writer.register_channel(channel.topic, "cdr", schema_id)
                writer.add_message(channels[channel.id], message.log_time, message.data, message.publish_time)
        writer.finish()


def test_two_bags_without_the_truth_give_a_working_policy(ghosthands, human_bags, tmp_path):
    bags, out = tmp_path / "mes démos", tmp_path / "policy"
    bags.mkdir()
    for index, bag in enumerate(sorted(human_bags.iterdir())[:2]):
        copy_without_truth(bag, bags / f"{index}.mcap")
    (bags / "junk.mcap").write_bytes(b"not a bag")
    sizes = ("--episodes", 6)
    finished = ghosthands(
        "learn", bags, "--out", out, *sizes, *VALIDATION, "--multiplied-bags", tmp_path / "more", "--json"
    )
    assert finished.returncode == 0, finished.stderr
    summary = json.loads(finished.stdout)
    assert summary == json.loads((out / "learning.json").read_text())
    assert summary["results"][0]["strict_success"] >= 5 / 6
    (script,) = summary["baseline_results"]
    assert summary["success"] == summary["results"][0]["strict_success"]
    assert summary["baselines"] == {"script": script["strict_success"]}
    assert [one["seed"] for one in script["rollouts"]] == [one["seed"] for one in summary["results"][0]["rollouts"]]
    assert summary["goals"] == ["Put cube onto pad."]
    assert load_task(str(out / "task.yaml")) == load_task("place")
    assert "Left out junk.mcap" in finished.stderr
    saved = sorted((one.seed, one.provenance.derived_from) for one in map(read_episode, (tmp_path / "more").iterdir()))
    assert saved == [(one["seed"], one["derived_from"]) for one in summary["multiplied"]]
    assert {name for _, name in saved} == {"0.mcap", "1.mcap"}
    assert "trained or validated" in ghosthands("evaluate", out, "--first-seed", 1000).stderr
    assert_it_tries_again_after_a_slip(out)


def assert_it_tries_again_after_a_slip(checkpoint):
    task, robot, slips = load_task("place"), load_robot(), []
    world = shared_pybullet_world(task, robot, "camera")

    def slip():
        cube = world.judge().scene.objects[0]
        if cube.held and cube.pose.z > 0.05 and not slips:
            world.lockstep.sim.move_object("cube", cube.pose.x + 0.03, cube.pose.y, 0.4)
            slips.append(world.elapsed)

    assert roll_out(world, load_policy(str(checkpoint), task, robot), 12_001, each_step=slip).outcome.strict_success
    assert slips


@pytest.mark.parametrize(
    ("failing", "asked", "strict", "tries"),
    [((), None, 0.01, 40), ((1039,), None, 0.01, 120), ((), 50, 0.01, 50), ((), None, 0.005, 120)],
)
def test_generation_stops_early_only_for_an_easy_task_left_to_the_default(human_bags, failing, asked, strict, tries):
    sources = read_sources([human_bags / "episode_0001"], None, None)
    task = sources.task.model_copy(
        update={"success": sources.task.success.model_copy(update={"strict_distance": strict})}
    )
    parts = task, sources.robot, sources.library()
    pool = Mock(map=lambda _, layouts: [None if seed in failing else Generated("", seed, (), None) for seed in layouts])
    learning = Learning(sources, asked, (), 0)
    made, tried = learning._generate(GenerationJob(*parts), KeyframeLearner(*parts), pool, lambda *_: nullcontext(int))
    assert (len(made), tried) == (tries - len(failing), tries)


def test_one_demonstration_can_be_cloned_as_it_is(ghosthands, human_bags, tmp_path):
    sizes = ("--multiply", 0, "--steps", 40, "--episodes", 1, "--workers", 1)
    finished = ghosthands("learn", human_bags / "episode_0001", "--out", tmp_path / "policy", *sizes, *VALIDATION)
    assert "1 demonstrations, 0 generated" in finished.stdout
    assert "\n| script " in finished.stdout
    assert "depth and colour alone" in finished.stdout
    assert "trained or validated" in ghosthands("evaluate", tmp_path / "policy", "--first-seed", 0).stderr


@pytest.mark.parametrize("height", [0.03, 0.16])
def test_the_carry_height_survives_generation(record, tmp_path, height):
    for episode in generated(record(tmp_path, [0], carry_height=height), [1000, 1004, 1008]):
        peak = max(seen.scene.objects[0].pose.z for seen in episode.observations)
        assert peak - 0.022 == pytest.approx(height, abs=0.025)


@pytest.mark.parametrize("task", ["stack", "peg", TUTORIAL], ids=["stack", "peg", "tutorial"])
def test_the_same_generation_serves_other_tasks(record, tmp_path, task):
    assert sum(map(bool, generated(record(tmp_path, [2], task), range(1000, 1004)))) >= 3


def test_with_no_usable_demonstration_it_says_why_and_writes_nothing(ghosthands, human_bags, tmp_path):
    bag = shutil.copytree(human_bags / "episode_0001", tmp_path / "bags" / "one")
    episode = json.loads((bag / "episode.json").read_text())
    episode["outcome"] |= {"success": False, "failure": "dropped"}
    (bag / "episode.json").write_text(json.dumps(episode))
    finished = ghosthands("learn", bag, "--out", tmp_path / "policy")
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert "one: it failed (dropped)" in finished.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bags"]


def test_demonstrations_that_do_not_carry_over_write_nothing(ghosthands, human_bags, tmp_path):
    """The same motions, but the cube is now too heavy for the grip."""
    bag = shutil.copytree(human_bags / "episode_0001", tmp_path / "bags" / "one")
    episode = json.loads((bag / "episode.json").read_text())
    episode["task"]["objects"]["cube"]["mass"] = 5.0
    (bag / "episode.json").write_text(json.dumps(episode))
    finished = ghosthands("learn", bag, "--out", tmp_path / "policy", "--multiply", 2, "--workers", 1)
    assert finished.returncode == 2
    assert "0 of 2 tries succeeded" in finished.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bags"]
