"""A policy on the live graph: separate processes, over DDS, on wall time."""

import json
import os
import subprocess
import sys

import pytest
from rclpy.action import ActionClient
from std_srvs.srv import SetBool, Trigger

from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.ros.services import EpisodeReset, call
from gh_core.tasks import load_task, save_task
from gh_data.datasets.training_set import load_training_set
from gh_data.streams.bag_streams import read_streams
from gh_interfaces.action import RunPolicy
from gh_interfaces.msg import SimTruth, ToolCommand
from gh_interfaces.srv import MoveObject
from gh_policy.encoding.encoders import ENCODERS

NODES = {
    "sim": "gh_sim.node",
    "controller": "gh_control.node",
    "scene": "gh_perception.scene.node",
    "policy": "gh_policy.node",
}


def test_a_policy_trained_from_new_demonstrations_works_on_the_live_graph(ghosthands, live, free_port, tmp_path):
    bags, data, policy = (tmp_path / name for name in ("bags", "data", "policy"))
    for arguments in (
        ("demos", "--count", 60, "--no-images", "--out", bags),
        ("convert", bags, "--out", data),
        ("train", data, "--steps", 3000, "--out", policy),
    ):
        assert ghosthands(*arguments).returncode == 0
    run = live.command(
        "run", policy, "--episodes", 3, "--first-seed", 12_000, "--port", free_port, "--no-browser", "--json"
    )
    assert run.wait(150) == 0
    (row,) = json.loads(run.stdout)["results"]
    assert [rollout["seed"] for rollout in row["rollouts"]] == [12_000, 12_001, 12_002]
    assert row["success"] >= 2 / 3
    assert "Traceback" not in run.stderr


def test_the_policy_recovers_from_a_moved_pad_without_hearing_the_truth(live, wait_until):
    for module in NODES.values():
        live.node(module)
    live.wait_until_up(*NODES)
    truths, commands = live.collect(SimTruth, topics.SIM_TRUTH), live.collect(ToolCommand, topics.COMMAND)
    runner, mover = (
        ActionClient(live.probe, RunPolicy, topics.RUN_POLICY),
        live.probe.create_client(MoveObject, topics.SIM_MOVE_OBJECT),
    )
    assert runner.wait_for_server(60)
    assert EpisodeReset(live.probe)(12_003) == 12_003
    wait_until(lambda: truths and truths[-1].seed == 12_003)
    assert {info.node_name for info in live.probe.get_subscriptions_info_by_topic(topics.SIM_TRUTH)} == {"probe"}

    goal = live.ask(runner.send_goal_async, RunPolicy.Goal(time_limit=120.0))
    wait_until(lambda: truths[-1].objects[0].held, "the grasp")
    pad = truths[-1].objects[1].pose.position
    x = pad.x - 0.1 if pad.x > 0 else pad.x + 0.1
    call(mover, MoveObject.Request(name="pad", x=x, y=pad.y, yaw=0.3))
    assert not live.ask(runner.send_goal_async, RunPolicy.Goal()).accepted
    wait_until(lambda: truths[-1].success, "a success")
    assert truths[-1].objects[0].pose.position.x == pytest.approx(x, abs=0.02)

    live.ask(goal.cancel_goal_async)
    assert live.ask(goal.get_result_async).result.steps > 10
    wait_until(lambda: commands[-1].source == "hold", "the arm to hold")


def test_a_converted_bag_gives_the_features_that_the_live_policy_computed(live, free_port, tmp_path):
    flags = ("--camera", "none", "--no-browser", "--port", free_port, "--bags", tmp_path, "--episodes", 1)
    assert live.command("correct", *flags).wait(200) == 0
    (bag,) = tmp_path.glob("discarded/episode_*")
    streams = read_streams(bag, load_robot(), ["tick", "policy"])
    ticks, requests = ({item.stamp: item for item in streams.all(role)} for role in ("tick", "policy"))
    data = load_training_set(bag)
    (episode,) = data.train
    assert len(episode.observations) >= max(len(ticks) - 2, 20)
    for seen, action in zip(episode.observations, episode.actions, strict=True):
        assert tuple(ENCODERS["egocentric"].encode(seen, data.task) or ()) == ticks[seen.stamp].features
        assert action.source != "policy" or action == requests[seen.stamp]


def test_the_policy_node_needs_neither_torch_nor_the_simulator():
    code = "import sys, gh_policy.node; print(sorted({'torch', 'pybullet', 'gh_sim'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ, text=True) == "[]\n"


def test_in_a_scene_without_goals_the_operator_judges_each_trial(live, wait_until, free_port, tmp_path):
    save_task(load_task().without_goals(), tmp_path / "scene.yaml")
    (tmp_path / "still.py").write_text("class Still:\n    __init__ = reset = act = lambda *_: None\n")
    flags = ("--task", "scene.yaml", "--episodes", 2, "--port", free_port, "--no-browser", "--json")
    run, mark = (
        live.command("run", "still:Still", *flags, cwd=tmp_path),
        live.probe.create_client(SetBool, topics.TRIALS_MARK),
    )
    for count, success in enumerate((True, False), start=1):
        wait_until(lambda count=count: run.stderr.count("Press Y") == count, "the prompt")
        call(mark, SetBool.Request(data=success))
    assert run.wait() == 0
    (row,) = json.loads(run.stdout)["results"]
    assert [rollout["success"] for rollout in row["rollouts"]] == [True, False]
    assert (row["suite"], row["mean_error_m"]) == ("by-operator", None)


def test_a_stop_longer_than_the_time_limit_is_no_failure(live, wait_until, free_port, tmp_path, before_closing):
    save_task(load_task().model_copy(update={"time_limit": 3.0}), tmp_path / "short.yaml")
    (tmp_path / "still.py").write_text(
        "class Still:\n    __init__ = reset = lambda *_: None\n    act = lambda *_: [0] * 5\n"
    )
    commands, stop, resume = (
        live.collect(ToolCommand, topics.COMMAND),
        *(live.probe.create_client(Trigger, name) for name in (topics.CONTROLLER_STOP, topics.CONTROLLER_RESUME)),
    )
    flags = ("--task", "short.yaml", "--episodes", 1, "--port", free_port, "--no-browser", "--json")
    run = live.command("run", "still:Still", *flags, cwd=tmp_path)
    wait_until(lambda: stop.service_is_ready() and commands and commands[-1].source == "policy", "the policy")
    call(stop)
    wait_until(lambda: sum(one.source == "stopped" for one in commands) > 4 * 30, "a long stop")
    call(resume)
    assert run.wait() == 0
    after = max(number for number, one in enumerate(before_closing(commands)) if one.source == "stopped")
    assert "policy" in {one.source for one in commands[after:]}
    assert json.loads(run.stdout)["results"][0]["rollouts"][0]["seconds"] < 5
