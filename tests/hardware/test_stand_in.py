"""Whole graphs against drivers that behave as real ones do. Only the robot profile knows of them."""

import json
import math
import time

import numpy as np
import pytest
from stand_in_operator import PROFILE, TRUE_MOUNT, changed_profile, until
from std_srvs.srv import Trigger

from gh_core.errors import GhostHandsError
from gh_core.poses import tool_transform
from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.ros.services import call
from gh_core.state import Command, Source
from gh_data.episode import read_episode
from gh_data.folders import find_bags
from gh_lab.learning.selection import read_sources


@pytest.fixture
def start(live, free_port):
    def start(*arguments, robot=PROFILE):
        graph = live.command(*arguments, "--robot", robot, "--no-browser", "--port", free_port)
        graph.wait_for_output("Ready")
        return graph

    return start


def test_the_shipped_policy_succeeds_once_armed_and_the_operator_scores_it(operator_of, start, doctor, tmp_path):
    """On an arm that sags, with a gripper on an action, and a fisheye that is blind at the grasp."""
    names, drivers = {"gripper_command": "/cell/hand/gripper_cmd"}, {"gripper": "action"}
    profile = changed_profile(tmp_path / "arm.yaml", topics=names, drivers=drivers, min_depth=0.2)
    fisheye = {"distortion_model": "equidistant", "distortion": (0.05, 0.02, 0.0, 0.0)}
    operator = operator_of(profile=profile, sag=0.01, **fisheye)
    graph = start("run", "--no-sim", "--speed=1", "--episodes=2", "--json", robot=profile)
    _, said = doctor("--robot", profile)
    assert [line for line in said["problem"].splitlines() if "slow" not in line] == []
    assert "Disarmed" in said["note"]
    assert "a control_msgs/action/GripperCommand server is there" in said["ok"]
    assert operator.room("observe")["commands"] == 0

    operator.arm()
    assert operator.judge_trial(10_000).success
    assert operator.room("observe")["relaxed"] == 0
    operator.start_trial(10_001)
    operator.press(topics.TRIALS_MARK, False)
    assert graph.wait() == 0
    (result,) = json.loads(graph.stdout)["results"]
    assert (result["suite"], result["success"]) == ("by-operator", 0.5)


def test_an_episode_through_a_forward_controller_without_a_force_sensor_can_be_learned(operator_of, start, tmp_path):
    order = [f"panda_joint{number}" for number in (5, 1, 7, 3, 6, 2, 4)]
    names = {"wrench": None, "arm_command": "/cell/forward_position_controller/commands"}
    drivers = {"arm": "forward", "arm_order": order, "gripper": "trajectory_with_effort"}
    profile = changed_profile(tmp_path / "arm.yaml", topics=names, drivers=drivers)
    operator = operator_of(profile=profile)
    start("teleop", "--no-sim", "--speed=1", "--camera=none", "--bags", tmp_path / "bags", robot=profile)
    assert operator.demonstrate(2)
    assert operator.room("observe")["relaxed"] == 0
    operator.press(topics.RECORDER_START)
    time.sleep(0.5)
    operator.press(topics.RECORDER_MARK, False)
    operator.press(topics.RECORDER_KEEP)

    bags = find_bags([tmp_path / "bags"])
    assert [read_episode(bag).marked_success for bag in bags] == [True, False]
    assert read_sources(bags, None, None).robot.name == "gantry"  # The episodes only name the arm's URDF.
    sources = read_sources(bags, None, load_robot(profile))
    assert len(sources.demonstrations) == 1
    assert "marked as a failure" in sources.left_out[0].reason
    assert (sources.robot.name, sources.robot.topics.wrench) == ("stand_in", None)


def test_silent_sensors_hold_the_arm_and_a_crash_stops_it_for_good(operator, live):
    for module in ("gh_control.bridge.node", "gh_control.node", "gh_perception.scene.node"):
        live.node(module, robot=PROFILE)
    operator.arm()
    here = operator.tool

    def driver_while_asking_for(pose):
        operator.request(Command(time.time_ns(), Source.SYNTHETIC, tool_transform(pose), 0.08))
        return operator.applied and operator.applied.source

    for stream in ("joints", "wrench", "depth"):
        until(lambda: driver_while_asking_for(here) == "synthetic", "the arm to be driven")
        operator.room("mute", stream)
        until(lambda: driver_while_asking_for(here) == "hold", f"a hold without {stream}")
        assert {time.sleep(0.05) or driver_while_asking_for(here) for _ in range(12)} == {"hold"}
        operator.room("mute")

    cube = operator.truth.scene.objects[0].pose
    shut = Command(0, Source.SYNTHETIC, tool_transform(cube._replace(z=0.12, yaw=0.0)), 0.0)
    until(lambda: operator.request(shut) or operator.tool.distance_to(shut.pose) < 0.003, "the way there")
    crash = Command(0, Source.SYNTHETIC, tool_transform(shut.pose._replace(z=0.012)), 0.0)
    until(lambda: operator.request(crash) or operator.applied.source == "stopped", "the force limit")
    assert {time.sleep(0.05) or driver_while_asking_for(shut.pose) for _ in range(10)} == {"stopped"}
    assert operator.tool.z < 0.06
    with pytest.raises(GhostHandsError, match="Resume first"):
        operator.reset()
    operator.arm()
    # With the fingers kept shut: sliding them off the cube while pressed can jolt the arm into a second stop.
    until(lambda: operator.request(shut) or operator.tool.z > 0.1, "the way out")


def test_it_does_not_arm_while_no_driver_listens(live, tmp_path):
    profile = changed_profile(tmp_path / "arm.yaml", topics={"arm_command": "/cell/mistyped/joint_trajectory"})
    live.node("gh_control.node", robot=profile)
    with pytest.raises(GhostHandsError, match="Nothing listens to /cell/mistyped/joint_trajectory"):
        call(live.probe.create_client(Trigger, topics.CONTROLLER_RESUME), timeout=60)


def test_a_node_that_dies_during_a_carry_stops_the_arm_with_the_cube_held(operator, start):
    graph = start("run", "--no-sim", "--speed=1")
    operator.arm()
    operator.start_trial(5)
    _, _, held = operator.kill_during_carry(graph, "gh_console.node")  # A death that only the graph notices.
    assert graph.wait() == 1
    assert held
    assert operator.truth.outcome.error > 0.05


def test_a_frankas_position_interface_faults_and_doctor_says_so_beforehand(operator_of, live, doctor):
    operator = operator_of(franka=True)
    live.node("gh_control.bridge.node", robot=PROFILE)
    live.node("gh_control.node", robot=PROFILE)
    assert "a Franka's position interface faults" in doctor("--robot", PROFILE, "--seconds=1")[1]["problem"]
    operator.arm()
    live.probe.create_client(Trigger, topics.CONTROLLER_HOME).call_async(Trigger.Request())
    until(lambda: operator.room("observe")["faulted"], "the reflex")


def test_calibration_mends_the_profile(operator, start, tmp_path):
    wrong = {"xyz": [0.096, -0.006, -0.1553], "rpy": [0.03, -0.03, 0.0306]}
    profile = changed_profile(tmp_path / "Zoë's arm.yaml", hand_eye=wrong)
    operator.room("lay_out", 0)
    graph = start("calibrate", "--speed=1", "--json", robot=profile)
    operator.arm()
    assert graph.wait(200) == 0
    assert json.loads(graph.stdout)["moved_m"] == pytest.approx(0.01, abs=0.001)
    found = load_robot(profile).hand_eye
    assert math.dist(found.xyz, TRUE_MOUNT.xyz) < 0.001
    assert np.degrees(np.linalg.norm(found.rpy)) < 0.3
