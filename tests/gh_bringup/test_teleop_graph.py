"""The whole teleoperation graph, started as a user starts it."""

import json
import os
import signal
from collections import defaultdict

import numpy as np
from geometry_msgs.msg import PoseStamped
from mcap.reader import make_reader
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState

from gh_bringup.graphs.definitions import TELEOP
from gh_core.robot import load_robot
from gh_core.ros.messages import tool_from_message
from gh_interfaces.msg import ToolCommand

STREAMS = [
    "/hand/landmarks",
    "/teleop/command",
    "/command",
    "/joint_states",
    "/wrist/wrench",
    "/wrist_camera/depth/image_raw",
    "/wrist_camera/segmentation",
]


def read_episode(folder):
    """Read with the mcap library, not with the code that wrote it."""
    streams = defaultdict(list)
    for path in sorted(folder.glob("*.mcap")):
        with path.open("rb") as file:
            for _, channel, message in make_reader(file).iter_messages():
                streams[channel.topic].append(message.data)
    return streams


def test_a_real_hand_moves_the_arm_and_closes_the_gripper_on_record(
    live, footprint, shared_data, tmp_path, free_port, before_closing
):
    clip = shared_data / "hands/clips/palm_to_camera/hand.mp4"
    flags = ["--camera", clip, "--record", "--duration", 20, "--no-browser", "--bags", tmp_path, "--port", free_port]
    (scratch := tmp_path / "scratch").mkdir()
    command = live.command("teleop", *flags, env={"TMPDIR": str(scratch)})
    command.wait_for_output("Ready")
    graph = footprint(command)
    assert len({graph.pid_of(node.module) for node in TELEOP.nodes}) == len(graph.commands) == 7
    assert command.wait() == 0
    assert not graph.leftovers()
    assert not list(scratch.iterdir())

    (episode,) = tmp_path.glob("*/episode.json")
    streams = read_episode(episode.parent)
    assert [topic for topic in STREAMS if len(streams[topic]) < 20] == []

    applied = [deserialize_message(data, ToolCommand) for data in streams["/command"]]
    assert {message.source for message in before_closing(applied)} == {"hand", "hold"}
    # This hand stays in one place, where it turns, sways and flexes its fingers.
    poses = [tool_from_message(deserialize_message(data, PoseStamped)).pose for data in streams["/tcp_pose"]]
    *travel, turn = np.ptp(poses, axis=0)
    assert max(travel) > 0.002
    assert turn > 0.2

    gripper = load_robot().gripper
    states = [deserialize_message(data, JointState) for data in streams["/joint_states"]]
    openings = [2 * state.position[state.name.index(gripper.joint)] for state in states]
    assert openings[0] > 0.9 * gripper.max_opening
    assert min(openings) < 0.1 * gripper.max_opening


def test_ctrl_c_keeps_the_episode_and_leaves_nothing_running(live, footprint, tmp_path, free_port):
    bags = tmp_path / "Zoë's bags: #1"
    flags = ["--camera", "none", "--record", "--no-browser", "--bags", bags, "--port", free_port]
    command = live.command("teleop", *flags, start_new_session=True)
    command.wait_for_output("Ready")
    graph = footprint(command)

    second = live.command("teleop", "--camera", "none", "--no-browser", "--port", free_port)
    assert second.wait() == 2
    assert "already running" in second.stderr

    os.killpg(command.pid, signal.SIGINT)  # As a terminal does.
    assert command.wait() == 0
    assert command.stdout == ""
    assert "Traceback" not in command.stderr
    assert not graph.leftovers()
    (episode,) = bags.glob("*/episode.json")
    assert json.loads(episode.read_text())["status"] == "kept"


def test_a_dead_simulator_is_named_and_the_episode_is_not_lost(live, footprint, tmp_path, free_port):
    flags = ["--camera", "none", "--record", "--no-browser", "--bags", tmp_path, "--port", free_port]
    command = live.command("teleop", *flags)
    command.wait_for_output("Ready")
    graph = footprint(command)
    live.wait_until_up("sim", "recorder")
    os.kill(graph.pid_of("gh_sim.node"), signal.SIGKILL)
    assert command.wait() == 1
    assert "The sim node died" in command.stderr
    assert "Traceback" not in command.stderr
    assert not graph.leftovers()
    (episode,) = tmp_path.glob("*/episode.json")
    assert read_episode(episode.parent)["/joint_states"]
