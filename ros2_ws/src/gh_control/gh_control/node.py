"""The controller node."""

from geometry_msgs.msg import PoseStamped, WrenchStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from gh_control.controller import Controller
from gh_control.kinematics import Kinematics
from gh_core import topics
from gh_core.clock import CONTROL_RATE, SECOND
from gh_core.errors import GhostHandsError
from gh_core.ros import messages
from gh_core.ros.interfaces import command_from_message, command_to_message
from gh_core.ros.node import NEWEST, RELIABLE, SENSOR, GraphNode, run_node
from gh_core.state import JointTarget
from gh_interfaces.msg import ToolCommand

PERIOD = SECOND // CONTROL_RATE
PATIENCE = PERIOD * 3 // 2
"""While requests set the pace, the timer waits this long, so that jitter does not put a step just before each."""


class ControllerNode(GraphNode):
    def __init__(self) -> None:
        super().__init__("controller")
        self._robot = self.robot_parameter()
        self._controller = Controller(self._robot, Kinematics(self._robot))
        self._last_request = 0
        self._last_grip: JointTarget | None = None
        self._arrivals: list[Future] = []
        names = self._robot.topics
        self._arm = self.create_publisher(JointTrajectory, names.arm_command, RELIABLE)
        self._gripper = self.create_publisher(JointTrajectory, names.gripper_command, RELIABLE)
        self._tool = self.create_publisher(PoseStamped, topics.TCP_POSE, RELIABLE)
        self._applied = self.create_publisher(ToolCommand, topics.COMMAND, RELIABLE)
        self.listen(ToolCommand, topics.TELEOP_COMMAND, self._on_request, SENSOR)
        self.listen(ToolCommand, topics.POLICY_COMMAND, self._on_request, NEWEST)
        self.listen(JointState, names.joint_states, self._on_joints)
        self._wrench = None
        self.create_service(Trigger, topics.CONTROLLER_STOP, self._on_stop)
        self.create_service(Trigger, topics.CONTROLLER_RESUME, self._on_resume)
        self.create_service(Trigger, topics.CONTROLLER_HOME, self._on_home, callback_group=ReentrantCallbackGroup())
        self._timer = self.create_timer(PERIOD / SECOND, self._step)

    def problem(self) -> str:
        if not self._controller.hears_joints(self.now()):
            return f"No joint states on {self._robot.topics.joint_states}; holding."
        return "Stopped." if self._controller.stopped else ""

    def _on_joints(self, message: JointState) -> None:
        tool = self._controller.sense(messages.joints_from_message(message, self._robot), self.now())
        self._tool.publish(messages.tool_to_message(tool))

    def _on_wrench(self, message: WrenchStamped) -> None:
        self._controller.wrench = messages.wrench_from_message(message)

    def _on_request(self, message: ToolCommand) -> None:
        now, request = self.now(), command_from_message(message)
        self._controller.request(request, now)
        if request.compliance > 0 and self._wrench is None:  # Messages are costly, and nothing else needs these.
            self._wrench = self.create_subscription(WrenchStamped, self._robot.topics.wrench, self._on_wrench, NEWEST)
        self._step(PATIENCE if now - self._last_request < 2 * PERIOD else PERIOD)
        self._last_request = now
        self._timer.reset()

    def _step(self, next_in: int = PERIOD) -> None:
        if result := self._controller.step(self.now()):
            applied, target = result
            self._arm.publish(messages.arm_target_to_message(target, self._robot))
            self._publish_grip(target)
            self._applied.publish(command_to_message(applied))
        if self._timer.timer_period_ns != next_in:
            self._timer.timer_period_ns = next_in
            self._timer.reset()
        while self._arrivals and not self._controller.homing:
            self._arrivals.pop().set_result(not self._controller.stopped)

    def _publish_grip(self, target: JointTarget) -> None:
        """On change, and once a second for a driver that started late."""
        last = self._last_grip
        if (
            last is None
            or (last.opening, last.grip_force) != (target.opening, target.grip_force)
            or target.stamp - last.stamp > SECOND
        ):
            self._gripper.publish(messages.gripper_target_to_message(target, self._robot))
            self._last_grip = target

    def _on_stop(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._controller.stop()
        self._step()
        return Trigger.Response(success=True, message="Stopped.")

    def _on_resume(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._controller.resume()
        return Trigger.Response(success=True, message="Resumed.")

    async def _on_home(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        try:
            self._controller.go_home()
        except GhostHandsError as error:
            return Trigger.Response(success=False, message=str(error))
        arrival = Future(executor=self.executor)
        self._arrivals.append(arrival)
        arrived = await arrival
        return Trigger.Response(success=arrived, message="Home." if arrived else "Stopped on the way home.")


def main() -> None:
    run_node(ControllerNode)


if __name__ == "__main__":
    main()
