"""Each launch file, under ROS's own `ros2 launch`."""

import json
from pathlib import Path

import pytest

PROFILE = Path(__file__).parents[1] / "hardware" / "stand_in.yaml"


@pytest.fixture
def launch(needs, live, free_port, tmp_path):
    needs("gh_bringup", "ros2launch")

    def launch(name, **arguments):
        words = (f"{key}:={value}" for key, value in {"browser": False, "port": free_port, **arguments}.items())
        command = ["ros2", "launch", "--noninteractive", "gh_bringup", f"{name}.launch.py", *words]
        return live.start(command, cwd=tmp_path, env={"PYTHONUNBUFFERED": "1", "QT_QPA_PLATFORM": "offscreen"})

    return launch


def assert_ends_cleanly(process, status):
    assert status == 0
    assert "Traceback" not in process.stdout + process.stderr
    assert "node died" not in process.stdout


def test_teleop_records_an_episode_in_a_namespace(launch, tmp_path):
    process = launch("teleop", camera="none", record=True, duration=2, namespace="left")
    assert_ends_cleanly(process, process.wait())
    assert json.loads((tmp_path / "bags/episode_0001/episode.json").read_text())["topics"]["/scene/objects"]["messages"]


def test_policy_is_scored_on_the_panda(launch, tmp_path):
    process = launch("policy", robot="panda", episodes=1, first_seed=12_000, results="scores.json")
    assert_ends_cleanly(process, process.wait())
    assert json.loads((tmp_path / "scores.json").read_text())["results"][0]["success"] == 1


def test_replay_plays_a_bag(launch, example_bags):
    process = launch("replay", bag=example_bags / "episode_0001", rate=4.0)
    assert_ends_cleanly(process, process.wait())
    assert "Played" in process.stdout


@pytest.mark.parametrize("name", ["teleop", "correct", "calibrate"])
def test_a_real_arms_graph_comes_up_without_the_simulator(launch, name):
    process = launch(name, robot=PROFILE, **({} if name == "calibrate" else {"sim": False, "camera": "none"}))
    process.wait_for_output("Ready: bridge, controller")
    assert_ends_cleanly(process, process.stop())


def test_a_real_arm_is_never_simulated(launch):
    process = launch("teleop", robot=PROFILE)
    assert process.wait() != 0
    assert "sim:=false" in process.stdout + process.stderr


def test_rviz_gets_the_robot_from_the_state_publisher(needs, launch, live, wait_until):
    needs("robot_state_publisher", "rviz2")
    process = launch("teleop", camera="none", robot="panda", rviz=True)
    process.wait_for_output("console, display. Ctrl-C")
    wait_until(lambda: live.probe.count_publishers("display/robot_description"), "the robot's description")
    assert "rviz2" in process.stdout


def test_the_camera_runs_alone_with_the_small_tracker_that_colcon_built(launch):
    process = launch("camera", camera="none", tracker="tiny", duration=1)
    assert_ends_cleanly(process, process.wait())
    assert "Ready: hand_tracker." in process.stdout
