"""A tilted grasp on the live graph, and what the bag and the training sets hold of it."""

import math
import time

import h5py
import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from std_srvs.srv import Trigger

from gh_control.motion.coordinates import Coordinates
from gh_core.geometry.transforms import angle_between, from_quaternion
from gh_core.ros import topics
from gh_core.ros.interfaces import command_to_message
from gh_core.ros.messages import pose_from_message
from gh_core.ros.node import RELIABLE
from gh_core.ros.services import call
from gh_core.state import Command, Source
from gh_data.bag.definitions import decode
from gh_data.bag.reader import Bag
from gh_data.datasets.training_set import load_training_set
from gh_interfaces.msg import SceneObjects, SimTruth, ToolCommand
from gh_interfaces.srv import MoveObject

NODES = {"sim": "gh_sim.node", "controller": "gh_control.node", "scene": "gh_perception.scene.node"}
GRASP = Coordinates(0.0, 0.0, 0.024, 0.0, 0.0, math.radians(40))
ABOVE = GRASP._replace(z=0.15)


def assert_lifted_and_tilted(where, tool):
    at = Coordinates.of(tool)
    print(f"{where}: tilted {math.degrees(at.tilt):.2f} degrees, {at.z:.4f} m up")
    assert math.degrees(angle_between(tool.rotation, ABOVE.transform().rotation)) < 0.5
    assert at[:3] == pytest.approx(ABOVE[:3], abs=0.002)


def test_a_panda_lifts_a_cube_with_its_tool_tilted_forty_degrees_on_record(live, ghosthands, wait_until, tmp_path):
    for module in NODES.values():
        live.node(module, robot="panda")
    live.node("gh_data.recording.node", robot="panda", bags=tmp_path / "bags")
    live.wait_until_up(*NODES, "recorder")
    truths, tools = live.collect(SimTruth, topics.SIM_TRUTH), live.collect(PoseStamped, topics.TCP_POSE)
    scenes = live.collect(SceneObjects, topics.SCENE_OBJECTS)
    requests = live.probe.create_publisher(ToolCommand, topics.POLICY_COMMAND, RELIABLE)
    mover = live.probe.create_client(MoveObject, topics.SIM_MOVE_OBJECT)
    start, keep = (live.probe.create_client(Trigger, name) for name in (topics.RECORDER_START, topics.RECORDER_KEEP))
    call(mover, MoveObject.Request(name="pad", x=0.1, y=0.25, yaw=0.0), timeout=90)
    call(mover, MoveObject.Request(name="cube", x=0.0, y=0.0, yaw=0.0), timeout=90)
    wait_until(lambda: truths and tools and scenes and requests.get_subscription_count(), "the streams")

    def drive(goal, opening, what, done=lambda: True):
        since = [time.monotonic()]

        def stays_there():
            requests.publish(command_to_message(Command(time.time_ns(), Source.POLICY, goal.transform(), opening)))
            if math.dist(Coordinates.of(pose_from_message(tools[-1].pose)), goal) > 0.002 or not done():
                since[0] = time.monotonic()
            return time.monotonic() - since[0] > 0.5

        wait_until(stays_there, what)

    call(start, timeout=90)
    drive(ABOVE, 0.08, "the tilt")
    drive(GRASP, 0.08, "the descent")
    drive(GRASP, 0.0, "the grasp", lambda: truths[-1].objects[0].held)
    drive(ABOVE, 0.0, "the lift")
    call(keep, timeout=90)

    cube, seen = truths[-1].objects[0], scenes[-1].objects[0]
    assert (cube.name, cube.held, seen.held) == ("cube", True, True)
    assert cube.pose.position.z == pytest.approx(0.02 + ABOVE.z - GRASP.z, abs=0.003)
    assert math.dist(*(pose_from_message(one.pose).translation for one in (cube, seen))) < 0.008

    (bag,) = (tmp_path / "bags").glob("episode_*")
    last = {record.topic.name: record for record in Bag(bag).records()}
    for topic in (topics.POLICY_COMMAND, topics.COMMAND, topics.TCP_POSE):
        assert_lifted_and_tilted(f"The bag's {topic}", pose_from_message(decode(last[f"/{topic}"]).pose))

    for layout in ("lerobot", "robomimic"):
        converted = ghosthands("convert", bag, "--out", tmp_path / layout, "--format", layout, "--include-failed")
        assert converted.returncode == 0, converted.stderr
    data = load_training_set(tmp_path / "lerobot")
    (episode,) = data.train + data.validation
    assert_lifted_and_tilted("The training set's tool", episode.observations[-1].tool_frame)
    assert_lifted_and_tilted("The training set's action", episode.actions[-1].transform)
    grasped = next(one for one in episode.observations if one.scene.by_name()["cube"].held)
    assert math.degrees(Coordinates.of(grasped.tool_frame).tilt) == pytest.approx(40, abs=0.5)
    with h5py.File(tmp_path / "robomimic/dataset.hdf5") as file:
        seen, actions = file["data/demo_0/obs"], file["data/demo_0/actions"][:]
        assert_lifted_and_tilted("robomimic's tool", from_quaternion(seen["tool"][-1, :3], seen["tool_quaternion"][-1]))
        assert actions.shape[1] == 7
        assert np.max(actions[:, 4]) == pytest.approx(1)
