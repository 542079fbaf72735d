"""The one controller: requests and joint states in, joint targets out."""

import math
from dataclasses import dataclass, replace

from gh_control.admittance import Admittance
from gh_control.arbiter import Arbiter
from gh_control.kinematics import Kinematics
from gh_control.limiter import MotionLimiter
from gh_core.clock import CONTROL_RATE, nanoseconds, seconds
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.state import Command, Joints, JointTarget, Source, ToolFrame, Wrench

PERIOD = 1 / CONTROL_RATE
JOINT_STATE_TIMEOUT = nanoseconds(0.5)
HOME_TOLERANCE = 0.002
"""m from home, and rad from its yaw divided by ten."""
LIFT_BEFORE_HOMING = 0.08
"""m. The open fingers rise this far first, so that they do not sweep what they have just let go of."""


@dataclass
class _Arm:
    """What is known once the first joint state has come."""

    measured: ToolFrame
    heard: int
    limiter: MotionLimiter
    applied: Command
    positions: tuple[float, ...]


class Controller:
    def __init__(self, robot: Robot, kinematics: Kinematics) -> None:
        self._robot, self._kinematics = robot, kinematics
        self._arbiter = Arbiter(robot.limits.command_timeout)
        self._admittance = Admittance()
        self._arm: _Arm | None = None
        self._waypoints: list[Pose] = []
        self.wrench: Wrench | None = None
        self.stopped = False

    @property
    def homing(self) -> bool:
        return bool(self._waypoints)

    def hears_joints(self, now: int) -> bool:
        return self._arm is not None and now - self._arm.heard <= JOINT_STATE_TIMEOUT

    def sense(self, joints: Joints, now: int) -> ToolFrame:
        if not all(map(math.isfinite, (*joints.positions, joints.opening))):
            raise GhostHandsError("Ignored a joint state that holds NaN or infinity.")
        tool = ToolFrame(joints.stamp, self._kinematics.forward(joints.positions))
        if self._arm is None:
            held = Command(now, Source.HOLD, tool.pose, joints.opening, self._robot.gripper.default_force)
            self._arm = _Arm(tool, now, MotionLimiter(self._robot.limits, tool.pose), held, joints.positions)
        self._arm.measured, self._arm.heard = tool, now
        return tool

    def request(self, command: Command, now: int) -> None:
        self._arbiter.offer(command, now)

    def stop(self) -> None:
        """Brake and hold, grip included, until `resume`."""
        self.stopped = True
        self._waypoints.clear()

    def resume(self) -> None:
        self.stopped = False
        self._arbiter.clear()

    def go_home(self) -> None:
        """Open the gripper and return to the survey pose. Requests are ignored on the way."""
        if self.stopped:
            raise GhostHandsError("The arm is stopped. Resume first.")
        if self._arm is None:
            raise GhostHandsError(f"No joint states have come on {self._robot.topics.joint_states} yet.")
        here, home = self._arm.limiter.pose, self._robot.home
        self._waypoints = [here._replace(z=max(here.z, min(here.z + LIFT_BEFORE_HOMING, home.z))), home]

    def step(self, now: int) -> tuple[Command, JointTarget] | None:
        """The command to apply now and its joint target; nothing before the first joint state."""
        if (arm := self._arm) is None:
            return None
        dt = min(max(seconds(now - arm.applied.stamp), 1e-6), 2 * PERIOD)
        wanted = self._wanted(arm, now)
        if wanted is None:
            source = Source.STOPPED if self.stopped else Source.HOLD
            applied = replace(arm.applied, stamp=now, source=source, pose=arm.limiter.step(None, dt), origin=0)
        else:
            pose = arm.limiter.step(self._admittance.soften(wanted, self.wrench, dt), dt)
            gripper = self._robot.gripper
            force = min(wanted.grip_force, gripper.max_force) if wanted.grip_force > 0 else gripper.default_force
            opening = min(max(wanted.opening, 0.0), gripper.max_opening)
            applied = replace(wanted, stamp=now, pose=pose, opening=opening, grip_force=force)
        if applied.pose != arm.applied.pose:
            arm.positions = self._kinematics.inverse(applied.pose, arm.positions)
        arm.applied = applied
        return applied, JointTarget(now, arm.positions, PERIOD, applied.opening, applied.grip_force)

    def _wanted(self, arm: _Arm, now: int) -> Command | None:
        if self.stopped or not self.hears_joints(now):
            return None
        if not self._waypoints:
            return self._arbiter.choose(now)
        waypoint = self._robot.limits.clamp(self._waypoints[0])
        last = len(self._waypoints) == 1
        here = arm.measured.pose if last else arm.limiter.pose
        if max(here.distance_to(waypoint), abs(here.yaw - waypoint.yaw) / 10) < HOME_TOLERANCE and (
            arm.limiter.at_rest or not last
        ):
            del self._waypoints[0]
            self._arbiter.clear()
        return Command(now, Source.HOME, waypoint, self._robot.gripper.max_opening)
