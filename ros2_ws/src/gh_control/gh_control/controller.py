"""The one controller: requests and joint states in, joint targets out."""

import math
from collections import deque
from dataclasses import dataclass, replace

from gh_control.arbiter import PEOPLE, Arbiter
from gh_control.guard import SENSOR_TIMEOUT, Guard
from gh_control.kinematics import Kinematics
from gh_control.motion.admittance import TOUCH, Admittance
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.homing import Homing
from gh_control.motion.path import Path
from gh_control.sag_compensation import SagCompensation
from gh_core.clock import CONTROL_RATE, nanoseconds, seconds
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.state import Command, Joints, JointTarget, Source, ToolFrame, Wrench

PERIOD = 1 / CONTROL_RATE
SIMULATOR_TIMEOUT = nanoseconds(0.5)
"""For joint states. A simulator that stalls stops its arm too, so it gets longer than a driver."""
HALT_TIME = 0.005
"""s. A few cycles of a driver's loop, to absorb the difference between its place and where it is thought to be."""
OVERRUN = 0.1
"""rad or m beyond a joint's range. A reading further out is in the wrong unit, or of another robot."""


@dataclass
class _Arm:
    """What is known once the first joint state has come."""

    measured: ToolFrame
    positions: tuple[float, ...]
    heard: int
    path: Path
    applied: Command


class Controller:
    def __init__(self, robot: Robot, kinematics: Kinematics, speed: float = 1.0) -> None:
        """`speed` is a share of the profile's speed limits."""
        self._robot, self._kinematics, self._speed = robot, kinematics, speed
        self._arbiter = Arbiter(robot.limits.command_timeout)
        self._admittance = Admittance(stiff=not robot.is_torque_driven)
        self._guard = Guard(robot, speed) if robot.drivers else None
        # A wrench that is estimated from the joints' efforts misses light contact, so it will not do.
        self._sag = SagCompensation(kinematics) if robot.drivers and robot.topics.wrench else None
        self._arm: _Arm | None = None
        self._homing: Homing | None = None
        self._wrench: Wrench | None = None
        self._retreat: Coordinates | None = None
        self._sent: deque[JointTarget] = deque(maxlen=2)
        self.opening = self.found_opening = 0.0
        """The gripper's as last measured, and as first."""
        self.armed = self._guard is None
        """While this is false no target may reach the drivers, and the command follows the arm wherever it is."""
        self.stopped = "" if self.armed else "Disarmed. Stand clear, then resume to let the arm move."
        """Why, or nothing."""

    @property
    def homing(self) -> bool:
        return self._homing is not None

    @property
    def at_rest(self) -> bool:
        return self._arm is None or self._arm.path.at_rest

    def problem(self, now: int) -> str:
        blocked = self._arm is not None and self._arm.path.blocked
        return self._silence(now) or self.stopped or "The arm cannot reach further that way." * blocked

    def sense(self, joints: Joints, now: int) -> ToolFrame:
        self._check(joints)
        tool = ToolFrame(joints.stamp, self._kinematics.forward(joints.positions))
        self.opening = joints.opening
        if self._arm is None:
            self.found_opening = joints.opening
        if self._arm is None or not self.armed:
            path = Path(self._robot, self._kinematics, joints.positions, self._speed)
            held = Command(now, Source.HOLD, tool.transform, joints.opening, self._robot.gripper.default_force)
            self._arm = _Arm(tool, joints.positions, now, path, self._arm.applied if self._arm else held)
            if self._sag:
                self._sag.reset()
        self._arm.measured, self._arm.positions, self._arm.heard = tool, joints.positions, now
        if self._guard and (straying := self._guard.straying(self._arm.path.here.pose, tool.pose)):
            self.stop(straying)
            self.armed, self._retreat = False, None
        return tool

    def feel(self, wrench: Wrench, now: int) -> None:
        if not math.isfinite(sum(wrench.force)):
            raise GhostHandsError("Ignored a wrench that holds NaN or infinity.")
        self._wrench = wrench
        if self._guard and self._arm:
            self._guard.feel(wrench, now)
            if not self.stopped and (overload := self._guard.overload()):
                self.stop(overload)
                # The command is ahead of the arm, and would press on.
                self._retreat = Coordinates.of(self._arm.measured.transform)

    def see(self, now: int) -> None:
        """A view has come from the wrist camera."""
        if self._guard:
            self._guard.saw = now

    def request(self, command: Command, now: int) -> None:
        self._arbiter.offer(command, now)

    def take_over(self, taken: bool) -> None:
        """Keep policies off the arm until it is handed back, or goes home."""
        self._arbiter.taken_over = taken

    def stop(self, reason: str = "Stopped.") -> None:
        """Brake and hold, grip included, until `resume`."""
        if self._arbiter.taken_over or (self._arm and self._arm.applied.source in PEOPLE):
            self._arbiter.reserved = True
        self.stopped = self.stopped or reason
        self._homing = None

    def halt(self, now: int) -> JointTarget | None:
        """Stop without braking. The target is where the driver's way to the last one has got to, so it ends there."""
        self.stop()
        if self._arm is None or not self.armed or len(self._sent) < 2:
            return None
        before, last = self._sent
        share = min(seconds(now - last.stamp) / last.duration, 1.0)
        here = tuple(old + share * (new - old) for old, new in zip(before.positions, last.positions, strict=True))
        rest = self._sag.resting_place(here) if self._sag else here
        self._arm.path = Path(self._robot, self._kinematics, rest, self._speed)
        return replace(last, stamp=now, positions=here, duration=HALT_TIME)

    def resume(self, now: int) -> None:
        if self._guard:
            if silence := self._silence(now):
                raise GhostHandsError(silence)
            self._guard.resume()
        self.stopped, self.armed, self._retreat = "", True, None
        self._arbiter.clear()

    def go_home(self) -> None:
        """Open the gripper and return to the survey pose. Requests are ignored on the way."""
        if self.stopped:
            raise GhostHandsError("The arm is stopped. Resume first.")
        if self._arm is None:
            raise GhostHandsError(f"No joint states have come on {self._robot.topics.joint_states} yet.")
        self._homing = Homing(self._robot, self._arm.path)
        self._arbiter.reserved = self._arbiter.taken_over = False
        self._admittance.relax()

    def step(self, now: int, *, heard: bool = True) -> tuple[Command, JointTarget] | None:
        """The command to apply now and its joint target; nothing before the first joint state.

        The command holds still unless it is `heard` by the driver.
        """
        if (arm := self._arm) is None:
            return None
        dt = min(max(seconds(now - arm.applied.stamp), 1e-6), 2 * PERIOD)
        gripper, free = self._robot.gripper, heard and not (self.stopped or self._silence(now))
        if free and self._homing:
            if not self._homing.step(arm.measured.pose, dt):
                self._homing = None
                self._arbiter.clear()
                if self._guard and (short := self._guard.short_of_home(arm.path.here.pose, arm.measured.pose)):
                    self.stop(short)
            applied = Command(now, Source.HOME, arm.path.transform, gripper.max_opening, gripper.default_force)
        elif (wanted := self._arbiter.choose(now) if free else None) is None:
            arm.path.step(self._retreat, dt)
            source = Source.STOPPED if self.stopped else Source.HOLD
            applied = replace(arm.applied, stamp=now, source=source, transform=arm.path.transform, origin=0)
        else:
            arm.path.step(self._admittance.soften(wanted, self._wrench, arm.path.here, dt), dt)
            force = min(wanted.grip_force, gripper.max_force) if wanted.grip_force > 0 else gripper.default_force
            opening = min(max(wanted.opening, 0.0), gripper.max_opening)
            yielding = wanted.contact_force, wanted.compliance
            applied = Command(now, wanted.source, arm.path.transform, opening, force, *yielding, wanted.origin)
        if free and self._sag and self._wrench and math.hypot(*self._wrench.force) < TOUCH:
            self._sag.integrate(arm.positions, dt)
        arm.applied = applied
        duration = max(dt, PERIOD) if self._guard else PERIOD  # A stiff arm would make up for a late step with a jerk.
        positions = self._sag.target(arm.path.positions) if self._sag else arm.path.positions
        self._sent.append(JointTarget(now, positions, duration, applied.opening, applied.grip_force))
        return applied, self._sent[-1]

    def _check(self, joints: Joints) -> None:
        if not all(map(math.isfinite, (*joints.positions, joints.opening))):
            raise GhostHandsError("Ignored a joint state that holds NaN or infinity.")
        if self._guard is None:
            return
        for name, position, (low, high) in zip(
            self._robot.joints, joints.positions, self._kinematics.ranges, strict=True
        ):
            if not low - OVERRUN <= position <= high + OVERRUN:
                raise GhostHandsError(f"Ignored a joint state: {name} is at {position:g}, outside {low:g} to {high:g}.")

    def _silence(self, now: int) -> str:
        """Going home needs no camera."""
        if self._arm is None or now - self._arm.heard > (SENSOR_TIMEOUT if self._guard else SIMULATOR_TIMEOUT):
            return f"No joint states on {self._robot.topics.joint_states}; holding."
        return self._guard.silence(now, needs_view=not (self.homing or self.stopped)) if self._guard else ""
