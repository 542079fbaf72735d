"""ros2_control's controllers, as far as a client can tell: each a node, with its parameters and its refusals."""

import math
import sys
import time

import numpy as np
import rclpy
from rclpy.action import ActionServer
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_core.ros.mailbox import Mailbox

FRANKA_SPEED_STEP = 10.0 * 0.001
"""rad/s: its greatest acceleration, for one cycle."""
STALLED = 0.005
"""m between the fingers and their goal, when something is between them."""


def namespace_of(command):
    return f"/{command.lstrip('/')}".rpartition("/")[0].rpartition("/")[0] or "/"


def controller_node(command, **parameters):
    """The controller is named as its topic or action begins."""
    name = f"/{command.lstrip('/')}".split("/")[-2]
    node = rclpy.create_node(name or "controller_of_" + command.strip("/"), namespace=namespace_of(command))
    node.declare_parameters("", list(parameters.items()))
    return node


class Sag:
    """Each joint is a spring, and a weight hangs at the tool."""

    def __init__(self, robot, at_home):
        self._kinematics = Kinematics(robot)
        self._compliance = at_home / np.square(self._lever_arms(home_positions(robot, self._kinematics))).sum()

    def __call__(self, positions):
        return (positions - self._compliance * self._lever_arms(positions)).tolist()

    def _lever_arms(self, positions):
        return self._kinematics.forward(positions).rotation[2] @ self._kinematics.tool_jacobian(positions)[:3]


class FrankaReflex:
    """A trajectory controller joins positions by straight lines, and franka_hardware does not smooth them."""

    def __init__(self):
        self.tripped, self._speeds = False, 0.0

    def watch(self, start, goal, duration):
        speeds = np.subtract(goal, start) / max(duration, 0.001)
        self.tripped |= bool(np.abs(speeds - self._speeds).max() > FRANKA_SPEED_STEP)
        self._speeds = speeds


class ArmController:
    def __init__(self, cell, robot, sim):
        self._sim, self._joints, self._sag = sim, robot.joints, Sag(cell.true_robot(), cell.sag)
        self._watched, self.reflex = cell.franka and cell.arm_interface == "position", FrankaReflex()
        self._order, name = list(robot.drivers.arm_order or robot.joints), robot.topics.arm_command
        if robot.drivers.arm == "forward":
            kind, self.node = Float64MultiArray, controller_node(name, joints=self._order, interface_name="position")
        else:
            settings = {"command_interfaces": [cell.arm_interface], "interpolate_from_desired_state": True}
            kind, self.node = JointTrajectory, controller_node(name, joints=self._order, **settings)
        self.take = Mailbox(self.node, kind, name, 10).take_timed

    def follow(self, message):
        if isinstance(message, Float64MultiArray):
            positions, duration = [message.data[self._order.index(name)] for name in self._joints], 0.0
        else:
            positions, duration = _accepted(message, self._joints, with_effort=False)
        positions = self._sag(positions)
        if self._watched:
            self.reflex.watch(self._sim.servo.reference, positions, duration)
        if not self.reflex.tripped:
            self._sim.aim(positions, duration)


class GripperController:
    def __init__(self, cell, robot, sim):
        self._sim, self._gripper, self._form = sim, robot.gripper, robot.drivers.gripper
        self.goals = self.relaxed = 0
        """How many have come, and how many of them have eased a grip that was to be kept."""
        self._goal, name = robot.gripper.max_opening, robot.topics.gripper_command
        if self._form == "action":
            self.node = controller_node(name, joint=robot.gripper.joint)
            self.take = self._serve(name, cell.gripper_action)
        elif self._form == "forward":
            self.node = controller_node(name, joints=[robot.gripper.joint], interface_name="position")
            self.take = Mailbox(self.node, Float64MultiArray, name, 10).take_timed
        else:
            interfaces = ["position", "effort"] if self._form == "trajectory_with_effort" else ["position"]
            self.node = controller_node(name, joints=[robot.gripper.joint], command_interfaces=interfaces)
            self.take = Mailbox(self.node, JointTrajectory, name, 10).take_timed

    def _serve(self, name, type_name):
        from control_msgs import action

        kind, commands = getattr(action, type_name), []

        def execute(goal):
            commands.append((goal.request.command, time.time_ns()))
            goal.abort()  # As a stall does, unless `allow_stalling` is set. The command stays.
            return kind.Result(stalled=True)

        ActionServer(self.node, kind, name, execute)
        return lambda: [commands.pop(0) for _ in range(len(commands))]

    def follow(self, command):
        """Returns the seconds for which the fingers first let go, after which `close_in` is due."""
        position, force, duration = self._read(command)
        opening, goal = self._sim.joints(0).opening, self._gripper.opening_at(position)
        holding = opening > max(goal, self._goal) + STALLED
        self.goals, self._goal, self._force = self.goals + 1, goal, force
        if holding and (duration or self._form == "action"):
            self.relaxed += 1
            self._sim.grip(opening, force)
            return duration or 0.03
        return 0.0

    def close_in(self, _):
        self._sim.grip(self._goal, self._force)

    def _read(self, command):
        gripper = self._gripper
        if self._form == "forward":
            return command.data[0], gripper.default_force, 0.0
        if self._form == "action":
            plain = hasattr(command, "max_effort")
            return (command.position, command.max_effort, 0.0) if plain else (*command.position, *command.effort, 0.0)
        with_effort = self._form == "trajectory_with_effort"
        (position,), duration = _accepted(command, [gripper.joint], with_effort=with_effort)
        return (
            position,
            self._pressing(position, *command.points[-1].effort) if with_effort else gripper.default_force,
            duration,
        )

    def _pressing(self, position, effort):
        """The joint gets the effort as it is signed. One that pushes away from the goal leaves no force."""
        gripper = self._gripper
        way = position - gripper.position_for(self._sim.joints(0).opening)
        lever = gripper.max_opening / abs(gripper.position_for(gripper.max_opening) - gripper.position_for(0.0))
        return 0.0 if effort * way < 0 and abs(way) * lever > STALLED else abs(effort) / lever


def _accepted(message, joints, *, with_effort):
    """What the trajectory controller checks. Returns the positions in the order of `joints`, and the seconds."""
    point = message.points[-1]
    if sorted(message.joint_names) != sorted(joints) or (point.effort and not with_effort) or any(point.velocities):
        sys.exit(f"A trajectory controller would refuse {message}")
    if not all(map(math.isfinite, point.positions)):
        sys.exit(f"A driver was sent {point.positions}")
    duration = point.time_from_start.sec + point.time_from_start.nanosec / 1e9
    return [point.positions[message.joint_names.index(name)] for name in joints], duration
