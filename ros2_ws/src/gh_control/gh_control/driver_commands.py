"""Joint targets, in the form that the profile's drivers take."""

from dataclasses import replace
from typing import Any, Protocol

from rclpy.action import ActionClient
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from gh_control.grip_goals import SAME, GripGoals, joint_effort
from gh_core.clock import nanoseconds
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.robots.drivers import Drivers
from gh_core.ros import messages
from gh_core.ros.node import RELIABLE, GraphNode
from gh_core.state import JointTarget

GRIPPER_ACTIONS = ("control_msgs/action/GripperCommand", "control_msgs/action/ParallelGripperCommand")
DISCOVERY_TIME = nanoseconds(1.2)
"""A driver may discover us later than we discover it: DDS sends a lost announcement again after a second."""


def gripper_actions() -> dict[str, Any]:
    """Their classes, by the type's name."""
    try:
        from control_msgs.action import GripperCommand, ParallelGripperCommand
    except ImportError:
        raise GhostHandsError(
            "drivers.gripper: action needs control_msgs. Install GhostHands again, or on a system ROS, "
            "ros-jazzy-control-msgs."
        ) from None
    return dict(zip(GRIPPER_ACTIONS, (GripperCommand, ParallelGripperCommand), strict=True))


class _Gripper(Protocol):
    def absence(self) -> str:
        """Why a goal would not reach a driver now, or nothing."""

    def send(self, target: JointTarget, opening: float) -> None: ...


class DriverCommands:
    def __init__(self, node: GraphNode, robot: Robot) -> None:
        self._robot, drivers = robot, robot.drivers or Drivers()
        self._forward, action = drivers.arm == "forward", drivers.gripper == "action"
        self._order = [robot.joints.index(name) for name in drivers.arm_order or robot.joints]
        kind = Float64MultiArray if self._forward else JointTrajectory
        self._arm = node.create_publisher(kind, robot.topics.arm_command, RELIABLE)
        self._gripper: _Gripper = _ActionGripper(node, robot) if action else _TopicGripper(node, robot)
        self._goals = GripGoals(robot.gripper, SAME if action else 0.0)
        self._found: int | None = None

    def absence(self) -> str:
        """A driver that began to listen while the command was moving would make the arm jump to it."""
        if self._robot.drivers is None or self._arm.get_subscription_count():
            return ""
        return f"Nothing listens to {self._robot.topics.arm_command}. Is the arm's controller loaded?"

    def heard(self, now: int) -> bool:
        """Whether the arm's driver has been there for long enough to get our commands. Ask at every step."""
        if self.absence():
            self._found = None
        elif self._found is None:
            self._found = now
        return self._robot.drivers is None or (self._found is not None and now - self._found >= DISCOVERY_TIME)

    def problem(self) -> str:
        if self._robot.drivers is None:
            return ""
        name = self._robot.topics.gripper_command
        ignored = f"The gripper does not follow {name}. Is its controller active, and gripper.max_opening within reach?"
        return self.absence() or self._gripper.absence() or ignored * self._goals.ignored

    def send(self, target: JointTarget, opening: float, found_opening: float) -> None:
        """`opening` is the measured one."""
        if self._forward:
            self._arm.publish(Float64MultiArray(data=[float(target.positions[index]) for index in self._order]))
        else:
            self._arm.publish(messages.arm_target_to_message(target, self._robot))
        if self._gripper.absence():
            self._goals.lose()
        elif self._goals.take(target, opening, found_opening):
            self._gripper.send(target, opening)

    def hold(self, target: JointTarget) -> None:
        """In place of the trajectory under way. A forward controller has none: it is at its last command already."""
        if not self._forward:
            self._arm.publish(messages.arm_target_to_message(target, self._robot))


class _TopicGripper:
    def __init__(self, node: GraphNode, robot: Robot) -> None:
        self._robot = robot
        kind = Float64MultiArray if robot.drivers and robot.drivers.gripper == "forward" else JointTrajectory
        self._publisher = node.create_publisher(kind, robot.topics.gripper_command, RELIABLE)

    def absence(self) -> str:
        heard = self._publisher.get_subscription_count()
        return "" if heard else f"Nothing listens to {self._robot.topics.gripper_command}."

    def send(self, target: JointTarget, opening: float) -> None:
        self._publisher.publish(gripper_message(self._robot, target, opening))


def gripper_message(robot: Robot, target: JointTarget, opening: float) -> Any:
    """The simulator and our own driver take the effort as the grip's force, which has no sign."""
    drivers = robot.drivers
    if drivers and drivers.gripper == "forward":
        return Float64MultiArray(data=[float(robot.gripper.position_for(target.opening))])
    if drivers is None or drivers.servo_bus:
        return messages.gripper_target_to_message(target, robot, target.grip_force)
    effort = joint_effort(robot.gripper, target, opening) if drivers.gripper == "trajectory_with_effort" else None
    # Given any time, a trajectory controller starts from where the fingers are, which takes the squeeze away.
    return messages.gripper_target_to_message(replace(target, duration=0.0), robot, effort)


class _ActionGripper:
    """Drivers offer either action under the same name, so the type is read from the graph."""

    def __init__(self, node: GraphNode, robot: Robot) -> None:
        self._node, self._gripper, self._name = node, robot.gripper, robot.topics.gripper_command
        self._kinds = gripper_actions()
        self._offered = ""
        self._client: Any = None

    def absence(self) -> str:
        if self._client and self._client.server_is_ready():
            return ""
        servers = self._node.get_publishers_info_by_topic(f"{self._name}/_action/feedback")
        offered = servers[0].topic_type.removesuffix("_FeedbackMessage") if servers else ""
        if offered != self._offered:
            self._connect(offered)
        if offered and offered not in self._kinds:
            return f"{self._name} is a {offered}. Set topics.gripper_command to a {' or a '.join(self._kinds)}."
        return f"Nothing offers the action {self._name}."

    def _connect(self, offered: str) -> None:
        if self._client:
            self._client.destroy()
        kind = self._kinds.get(offered)
        self._offered, self._client = offered, kind and ActionClient(self._node, kind, self._name)

    def send(self, target: JointTarget, _: float) -> None:
        """A grasp ends as a stall, which some drivers call a failure, so the result says nothing."""
        goal = self._kinds[self._offered].Goal()
        position, force = float(self._gripper.position_for(target.opening)), float(target.grip_force)
        if self._offered == GRIPPER_ACTIONS[0]:
            goal.command.position, goal.command.max_effort = position, force
        else:
            goal.command.name, goal.command.position, goal.command.effort = [self._gripper.joint], [position], [force]
        self._client.send_goal_async(goal)
