"""Commands to drivers over DDS, and both gripper actions, with the wheel's control_msgs or a system ROS's own."""

import itertools
import struct

import pytest
import rclpy
from control_msgs.action import GripperCommand, ParallelGripperCommand
from rclpy.action import ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message, serialize_message
from trajectory_msgs.msg import JointTrajectory

from gh_control.driver_commands import DriverCommands
from gh_core.clock import SECOND
from gh_core.robot import load_robot
from gh_core.robots.drivers import Drivers, DriverTopics
from gh_core.state import JointTarget
from gh_interfaces.action import RunPolicy

NAME, CDR = "hand/gripper_cmd", b"\0\1\0\0"
GANTRY = load_robot()
ROBOTIQ = GANTRY.gripper.model_copy(update={"travel": ((0.8, 0.0), (0.0, 0.08))})
ROBOT = GANTRY.model_copy(
    update={"gripper": ROBOTIQ, "drivers": Drivers(gripper="action"), "topics": DriverTopics(gripper_command=NAME)}
)


def test_the_fields_lie_on_the_wire_as_jazzys_do():
    goal = deserialize_message(CDR + struct.pack("<dd", 0.4, 12.0), GripperCommand.Goal).command
    assert (goal.position, goal.max_effort) == (0.4, 12.0)
    for part in (GripperCommand.Result, GripperCommand.Feedback):
        sent = serialize_message(part(position=0.4, effort=12.0, stalled=True))
        assert sent[4:22] == struct.pack("<dd??", 0.4, 12.0, True, False)
    parts = ParallelGripperCommand.Goal, ParallelGripperCommand.Result, ParallelGripperCommand.Feedback
    assert [list(part.get_fields_and_field_types().items()) for part in parts] == [
        [("command", "sensor_msgs/JointState")],
        [("state", "sensor_msgs/JointState"), ("stalled", "boolean"), ("reached_goal", "boolean")],
        [("state", "sensor_msgs/JointState")],
    ]


@pytest.fixture
def nodes(ros_domain):
    """Ours and the driver's, each a DDS participant of its own. The test spins them."""
    contexts = [rclpy.Context(), rclpy.Context()]
    for context in contexts:
        context.init(args=[], domain_id=ros_domain)
    made = [rclpy.create_node(name, context=one) for name, one in zip(("controller", "hand"), contexts, strict=True)]
    yield made
    for node in made:
        node.destroy_node()
        node.context.shutdown()


@pytest.mark.patient
def test_each_new_driver_is_given_over_a_second_to_discover_us(nodes, wait_until):
    (ours, theirs), tenth = nodes, SECOND // 10
    commands = DriverCommands(ours, ROBOT)
    for start in (0, 100 * SECOND):
        wait_until(commands.absence, "no driver to be there")
        assert not commands.heard(start)
        driver = theirs.create_subscription(JointTrajectory, ROBOT.topics.arm_command, lambda _: None, 10)
        wait_until(lambda: not commands.absence(), "the driver to be found")
        assert [commands.heard(start + tenths * tenth) for tenths in (50, 60, 65)] == [False, False, True]
        theirs.destroy_subscription(driver)


@pytest.mark.patient
def test_each_grip_is_one_goal_of_whichever_type_the_driver_offers(nodes, wait_until):
    (ours, theirs), goals, seconds = nodes, [], itertools.count()
    commands, executors = DriverCommands(ours, ROBOT), [SingleThreadedExecutor(context=one.context) for one in nodes]
    for executor, node in zip(executors, nodes, strict=True):
        executor.add_node(node)

    def squeeze(opening=0.0):
        commands.send(JointTarget(next(seconds) * SECOND, tuple(ROBOT.home), 0.03, opening, 12.0), 0.04, 0.08)
        for executor in executors * 3:
            executor.spin_once(timeout_sec=0)
        return commands.problem()

    def stall(goal):
        goals.append(goal.request.command)
        goal.abort()
        return server.action_type.Result(stalled=True)

    assert squeeze().startswith(f"Nothing listens to {ROBOT.topics.arm_command}.")
    theirs.create_subscription(JointTrajectory, ROBOT.topics.arm_command, lambda _: None, 10)
    wait_until(lambda: squeeze() == f"Nothing offers the action {NAME}.", "the missing action to be named")
    server = ActionServer(theirs, GripperCommand, NAME, stall)
    wait_until(lambda: not squeeze() and goals, "a goal")
    assert [squeeze(opening) for opening in (0.0, 0.0, 0.0005)] == [""] * 3
    wait_until(lambda: not squeeze(0.02) and len(goals) > 1, "the second goal")
    assert [(goal.position, goal.max_effort) for goal in goals] == [(0.8, 12.0), (pytest.approx(0.6), 12.0)]

    server.destroy()
    server = ActionServer(theirs, RunPolicy, NAME, stall)
    wait_until(lambda: "is a gh_interfaces/action/RunPolicy" in squeeze(0.02), "the wrong type to be named")

    server.destroy()
    server = ActionServer(theirs, ParallelGripperCommand, NAME, stall)
    wait_until(lambda: not squeeze(0.02) and len(goals) > 2, "the grip to be asked of the new driver")
    assert [(*goal.name, *goal.position, *goal.effort) for goal in goals[2:]] == [
        (ROBOTIQ.joint, pytest.approx(0.6), 12.0)
    ]
