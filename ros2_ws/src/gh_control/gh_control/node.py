"""The controller node."""

import time

from geometry_msgs.msg import PoseStamped, WrenchStamped
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from gh_control.controller import Controller
from gh_control.driver_commands import DriverCommands
from gh_control.kinematics import Kinematics
from gh_core.clock import CONTROL_RATE, SECOND
from gh_core.errors import GhostHandsError
from gh_core.ros import messages, topics
from gh_core.ros.interfaces import command_from_message, command_to_message
from gh_core.ros.node import NEWEST, RELIABLE, SENSOR, GraphNode, run_node
from gh_interfaces.msg import SceneObjects, ToolCommand

PERIOD = SECOND // CONTROL_RATE
PATIENCE = PERIOD * 3 // 2
"""While requests set the pace, the timer waits this long, so that jitter does not put a step just before each."""
FIRST_SPEED = 0.25
BRAKING_TIME = 2.0


class ControllerNode(GraphNode):
    def __init__(self) -> None:
        super().__init__("controller")
        self._robot = robot = self.robot_parameter()
        speed = self.parameter("speed", 0.0, "A share of the profile's speed limits. Zero: 1, or 0.25 on a real arm.")
        if not 0 <= speed <= 1:
            raise GhostHandsError(f"Parameter speed must be from 0 to 1, not {speed:g}.")
        self._controller = Controller(robot, Kinematics(robot), speed or (FIRST_SPEED if robot.drivers else 1.0))
        self._last_request, self._logged = 0, ""
        self._arrivals: list[Future] = []
        self._driver = DriverCommands(self, robot)
        self._tool = self.create_publisher(PoseStamped, topics.TCP_POSE, RELIABLE)
        self._applied = self.create_publisher(ToolCommand, topics.COMMAND, RELIABLE)
        self.listen(ToolCommand, topics.TELEOP_COMMAND, self._on_request, SENSOR)
        self.listen(Bool, topics.TELEOP_TAKEOVER, lambda message: self._controller.take_over(message.data), RELIABLE)
        self.listen(ToolCommand, topics.POLICY_COMMAND, self._on_request, NEWEST)
        self.listen(JointState, robot.sensors.joint_states, self._on_joints)
        self._unheard_wrench = robot.sensors.wrench
        if robot.drivers:
            self._listen_to_wrench()
            self.listen(SceneObjects, topics.SCENE_OBJECTS, lambda _: self._controller.see(self.now()), NEWEST)
        self.create_service(Trigger, topics.CONTROLLER_STOP, self._on_stop)
        self.create_service(Trigger, topics.CONTROLLER_RESUME, self._on_resume)
        self.create_service(Trigger, topics.CONTROLLER_HOME, self._on_home, callback_group=ReentrantCallbackGroup())
        self._timer = self.create_timer(PERIOD / SECOND, self._step)

    def problem(self) -> str:
        return self._controller.problem(self.now()) or self._driver.problem()

    def halt(self) -> None:
        if target := self._controller.halt(self.now()):
            self._driver.hold(target)

    def close(self) -> None:
        """Brake, since falling silent would stop the arm with a jerk."""
        self._controller.stop()
        self._logged = self._controller.stopped
        deadline = time.monotonic() + BRAKING_TIME
        while self.context.ok() and not self._controller.at_rest and time.monotonic() < deadline:
            self._step()
            time.sleep(PERIOD / SECOND)

    def _listen_to_wrench(self) -> None:
        if topic := self._unheard_wrench:
            self.listen(WrenchStamped, topic, self._on_wrench, NEWEST)
            self._unheard_wrench = None

    def _on_joints(self, message: JointState) -> None:
        tool = self._controller.sense(messages.joints_from_message(message, self._robot), self.now())
        self._tool.publish(messages.tool_to_message(tool))

    def _on_wrench(self, message: WrenchStamped) -> None:
        self._controller.feel(messages.wrench_from_message(message), self.now())

    def _on_request(self, message: ToolCommand) -> None:
        now, request = self.now(), command_from_message(message)
        self._controller.request(request, now)
        if request.compliance > 0:  # Messages are costly, and in simulation nothing else needs these.
            self._listen_to_wrench()
        self._step(PATIENCE if now - self._last_request < 2 * PERIOD else PERIOD)
        self._last_request = now
        self._timer.reset()

    def _step(self, next_in: int = PERIOD) -> None:
        now = self.now()
        if result := self._controller.step(now, heard=self._driver.heard(now)):
            applied, target = result
            if self._controller.armed:
                self._driver.send(target, self._controller.opening, self._controller.found_opening)
            self._applied.publish(command_to_message(applied))
        if self._controller.stopped != self._logged:
            self._logged = self._controller.stopped
            self.get_logger().info(self._logged or "Resumed.")
        if self._timer.timer_period_ns != next_in:
            self._timer.timer_period_ns = next_in
            self._timer.reset()
        while self._arrivals and not self._controller.homing:
            self._arrivals.pop().set_result(not self._controller.stopped)

    def _on_stop(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._controller.stop()
        self._step()
        return Trigger.Response(success=True, message="Stopped.")

    def _on_resume(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        if absence := self._driver.absence():
            return Trigger.Response(success=False, message=absence)
        try:
            self._controller.resume(self.now())
        except GhostHandsError as error:
            return Trigger.Response(success=False, message=str(error))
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
