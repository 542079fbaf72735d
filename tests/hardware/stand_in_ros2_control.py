"""ros2_control's drivers over the room's arm: standard messages, under the profile's names, 30 ms late each way."""

import numpy as np
import pinocchio
import rclpy
from geometry_msgs.msg import Vector3, WrenchStamped
from sensor_msgs.msg import JointState
from stand_in_controllers import ArmController, GripperController, namespace_of
from stand_in_room import Room

from gh_core.clock import nanoseconds, seconds
from gh_core.geometry.transforms import from_rpy
from gh_core.robot import load_robot
from gh_core.robots.urdf import robot_model
from gh_core.ros.messages import header

WRENCH_BIAS = np.array([[1.5, -2.0, 7.2], [0.1, -0.05, 0.02]])


class Ros2ControlRoom(Room):
    def __init__(self, cell):
        robot, broadcaster = (
            load_robot(cell.profile),
            "franka_robot_state_broadcaster" if cell.franka else "cell_drivers",
        )
        names = robot.topics
        super().__init__(cell, rclpy.create_node(broadcaster, namespace=namespace_of(names.arm_command)))
        self._arm, self._hand = ArmController(cell, robot, self._sim), GripperController(cell, robot, self._sim)
        self._tool_in_sensor = names.wrench and _tool_in_sensor(robot)
        self._shuffled, self._commands = np.random.default_rng(1).permutation(len(robot.joints)), 0
        self._offer("joints", JointState, names.joint_states)
        self._offer("hand", JointState, names.gripper_states or names.joint_states)
        self._offer("wrench", WrenchStamped, names.wrench)
        self._rates |= {self._report_arm: 100, self._report_hand: 20}
        self.nodes = [self._arm.node, self._hand.node]

    def turn(self):
        for controller, follow in ((self._arm, self._arm.follow), (self._hand, self._grip)):
            for message, arrived in controller.take():
                self._commands += 1
                self._delay(follow, message, since=seconds(arrived))
        super().turn()

    def observe(self):
        hand = {"grips": self._hand.goals, "relaxed": self._hand.relaxed}
        return super().observe() | hand | {"commands": self._commands, "faulted": self._arm.reflex.tripped}

    def _grip(self, command):
        self._delay(self._hand.close_in, None, self._hand.follow(command))

    def _report_arm(self):
        joints, wrench, drivers = self._sim.joints(0), self._sim.wrench(0), self._robot.drivers
        state = JointState(header=self._header(), name=[*(self._robot.joints[at] for at in self._shuffled), "conveyor"])
        state.position, state.velocity, state.effort = (
            [*(values[at] for at in self._shuffled), 0.0]
            for values in (joints.positions, joints.velocities, joints.efforts)
        )
        self._publish("joints", state)
        if "wrench" not in self._out:
            return
        felt = self._tool_in_sensor.act(pinocchio.Force(np.array(wrench.force), np.array(wrench.torque)))
        reading = WRENCH_BIAS + drivers.wrench_sign * felt.vector.reshape(2, 3)
        message = WrenchStamped(header=self._header(drivers.wrench_frame or self._robot.tool_frame))
        message.wrench.force, message.wrench.torque = (Vector3(x=x, y=y, z=z) for x, y, z in reading.tolist())
        self._publish("wrench", message)

    def _report_hand(self):
        gripper = self._robot.gripper
        position = [gripper.position_for(self._sim.joints(0).opening)]
        self._publish("hand", JointState(header=self._header(), name=[gripper.joint], position=position))

    def _header(self, frame=""):
        return header(nanoseconds(self._now), frame)


def _tool_in_sensor(robot):
    """From the URDF alone, so that it is a check on the bridge. A UR's pendant starts with its TCP at tool0."""
    drivers, model = robot.drivers, robot_model(robot)
    mount, named = drivers.wrench_mount, drivers.wrench_frame.replace("tool0_controller", "tool0")
    tool, link = (
        model.frames[model.getFrameId(name, pinocchio.BODY)].placement
        for name in (robot.tool_frame, mount.link if mount else named or robot.tool_frame)
    )
    return (link * from_rpy(mount.xyz, mount.rpy) if mount else link).actInv(tool)
