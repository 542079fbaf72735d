"""The simulator node: it publishes and listens as hardware drivers do, on wall time."""

import math
import time
from pathlib import Path
from typing import Any

from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import CameraInfo, Image, JointState
from trajectory_msgs.msg import JointTrajectory

from gh_control.torque.motor_model import motor_model_for
from gh_core.clock import CONTROL_RATE, POLICY_RATE, seconds
from gh_core.errors import GhostHandsError
from gh_core.ros import messages, topics
from gh_core.ros.images import image_to_message, intrinsics_to_message
from gh_core.ros.interfaces import truth_to_message
from gh_core.ros.node import RELIABLE, GraphNode, run_node
from gh_core.seeds import DEMONSTRATIONS
from gh_core.tasks import Task
from gh_data.catalogue import kept_episodes, unused_seed
from gh_interfaces.msg import SimTruth
from gh_interfaces.srv import MoveObject, Reset
from gh_sim.pacer import Pacer
from gh_sim.physics import PHYSICS_RATE
from gh_sim.placement.layouts import draw_layout
from gh_sim.simulator import Simulator

SLOW = 0.9
"""A real-time factor below this is reported as a problem."""


class SimNode(GraphNode):
    def __init__(self) -> None:
        super().__init__("sim")
        self._robot = self.robot_parameter().simulated()
        task = self.task_parameter(self._robot, self._change_task)
        self._sim = Simulator(task, self._robot)
        chosen = self.parameter("motor_model", "", "A practised checkpoint or its motor_model.json, for the servo.")
        checkpoint = self.parameter("checkpoint", "", "The policy's checkpoint, whose own motor model is the default.")
        self._motor_model = motor_model_for(checkpoint, chosen, self._robot)
        self._sim.use_motor_model(self._motor_model)
        self._bags = self.parameter("bags", "", "A folder of episodes, whose layouts are not shown again.")
        seed = self.parameter("seed", -1, "The first layout's seed. By default, the one after those in `bags`.")
        self._sim.reset(seed if seed >= 0 else self._first_seed(task))
        self._pacer = Pacer(PHYSICS_RATE, time.monotonic())
        self._ticks = 0
        names = self._robot.topics
        self._joints = self.create_publisher(JointState, names.joint_states, RELIABLE)
        self._wrench: Any = names.wrench and self.create_publisher(WrenchStamped, names.wrench, RELIABLE)
        self._depth = self.create_publisher(Image, names.depth, RELIABLE)
        self._colour = self.create_publisher(Image, names.colour, RELIABLE)
        self._segmentation: Any = names.segmentation and self.create_publisher(Image, names.segmentation, RELIABLE)
        self._camera_info = self.create_publisher(CameraInfo, names.camera_info, RELIABLE)
        if fixed := self._robot.fixed_camera:
            self._fixed_colour = self.create_publisher(Image, fixed.colour, RELIABLE)
            self._fixed_depth: Any = fixed.depth and self.create_publisher(Image, fixed.depth, RELIABLE)
            self._fixed_info = self.create_publisher(CameraInfo, fixed.camera_info, RELIABLE)
        self._truth = self.create_publisher(SimTruth, topics.SIM_TRUTH, RELIABLE)
        self.listen(JointTrajectory, names.arm_command, self._on_arm)
        self.listen(JointTrajectory, names.gripper_command, self._on_gripper)
        self.create_service(Reset, topics.SIM_RESET, self._on_reset)
        self.create_service(MoveObject, topics.SIM_MOVE_OBJECT, self._on_move)
        self.create_timer(1 / CONTROL_RATE, self._tick)

    def problem(self) -> str:
        factor = self._pacer.recent_factor
        return f"Physics runs at {factor:.2f} of real time; the CPU is overloaded." if factor < SLOW else ""

    def measurements(self) -> dict[str, float]:
        return {"real_time_factor": self._pacer.recent_factor}

    def close(self) -> None:
        self._sim.close()

    def _first_seed(self, task: Task) -> int:
        return unused_seed(kept_episodes(Path(self._bags).expanduser(), task), DEMONSTRATIONS) if self._bags else 0

    def _change_task(self, task: Task) -> None:
        """The arm stays where it is."""
        seed = self._first_seed(task)
        layout, sim = draw_layout(task, seed), Simulator(task, self._robot)
        sim.use_motor_model(self._motor_model)
        sim.start_from(layout, self._sim.joints(0).positions, seed)
        self._sim.close()
        self._sim, self._pacer = sim, Pacer(PHYSICS_RATE, time.monotonic())

    def _catch_up(self) -> None:
        self._sim.step(self._pacer.due(time.monotonic()))

    def _tick(self) -> None:
        self._catch_up()
        stamp = self.now()
        self._joints.publish(messages.joints_to_message(self._sim.joints(stamp), self._robot))
        if self._wrench:
            self._wrench.publish(messages.wrench_to_message(self._sim.wrench(stamp), self._robot))
        if self._ticks % (CONTROL_RATE // POLICY_RATE) == 0:
            self._publish_images(stamp)
            self._publish_fixed_images(stamp)
            self._truth.publish(truth_to_message(self._sim.judge(stamp)))
        self._ticks += 1

    def _publish_images(self, stamp: int) -> None:
        images, frame = self._sim.capture(stamp), self._robot.hand_eye.frame
        self._camera_info.publish(intrinsics_to_message(images.intrinsics, stamp, frame))
        self._depth.publish(image_to_message(images.depth, "32FC1", stamp, frame))
        if self._segmentation and images.segmentation is not None:
            self._segmentation.publish(image_to_message(images.segmentation, "mono8", stamp, frame))
        if images.colour is not None and self._colour.get_subscription_count():
            self._colour.publish(image_to_message(images.colour, "rgb8", stamp, frame))

    def _publish_fixed_images(self, stamp: int) -> None:
        if (fixed := self._robot.fixed_camera) and (images := self._sim.capture_fixed(stamp)):
            self._fixed_info.publish(intrinsics_to_message(images.intrinsics, stamp, fixed.frame))
            if self._fixed_depth:
                self._fixed_depth.publish(image_to_message(images.depth, "32FC1", stamp, fixed.frame))
            if images.colour is not None:
                self._fixed_colour.publish(image_to_message(images.colour, "rgb8", stamp, fixed.frame))

    def _on_arm(self, message: JointTrajectory) -> None:
        positions = _final_positions(message, self._robot.joints)
        self._catch_up()  # The new target must not act on time that has already passed.
        self._sim.aim(positions, seconds(messages.time_from_message(message.points[-1].time_from_start)))

    def _on_gripper(self, message: JointTrajectory) -> None:
        gripper = self._robot.gripper
        (position,) = _final_positions(message, (gripper.joint,))
        force = next((effort for effort in message.points[-1].effort if effort > 0), gripper.default_force)
        self._catch_up()
        self._sim.grip(min(max(gripper.opening_at(position), 0.0), gripper.max_opening), min(force, gripper.max_force))

    def _on_reset(self, request: Reset.Request, _: Reset.Response) -> Reset.Response:
        try:
            self._sim.reset(request.seed if request.seed >= 0 else self._sim.seed + 1, keep_arm=True)
        except GhostHandsError as error:
            return Reset.Response(success=False, message=str(error), seed=self._sim.seed)
        return Reset.Response(success=True, message=f"Layout {self._sim.seed}.", seed=self._sim.seed)

    def _on_move(self, request: MoveObject.Request, _: MoveObject.Response) -> MoveObject.Response:
        try:
            self._sim.move_object(request.name, request.x, request.y, request.yaw)
        except GhostHandsError as error:
            return MoveObject.Response(success=False, message=str(error))
        return MoveObject.Response(success=True, message="Moved.")


def _final_positions(message: JointTrajectory, joints: tuple[str, ...]) -> list[float]:
    """Like a trajectory controller, it looks joints up by name and refuses a partial list."""
    values = list(message.points[-1].positions) if message.points else []
    if (
        sorted(message.joint_names) != sorted(joints)
        or len(values) != len(joints)
        or not all(map(math.isfinite, values))
    ):
        raise GhostHandsError(f"Ignored a trajectory: it needs a finite position for each of {', '.join(joints)}.")
    return [values[message.joint_names.index(name)] for name in joints]


def main() -> None:
    run_node(SimNode)


if __name__ == "__main__":
    main()
