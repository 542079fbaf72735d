"""One joint state from several drivers' messages, which list any joints, in any order, at any rate."""

from collections.abc import Sequence
from typing import NamedTuple

from gh_core.clock import SECOND
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.state import Joints

GRIPPER_TIMEOUT = SECOND
"""Grippers often report far less often than arms."""


class _Reading(NamedTuple):
    stamp: int
    heard: int
    position: float
    velocity: float
    effort: float


class JointMerger:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._readings: dict[str, _Reading] = {}
        self._taken = self._first_heard = 0

    def add(self, names: Sequence[str], values: Sequence[Sequence[float]], stamp: int, now: int) -> None:
        """`values` holds the positions, velocities and efforts. What is not reported reads as zero."""
        self._first_heard = self._first_heard or now
        for index, name in enumerate(names[: len(values[0])]):
            numbers = (float(kind[index]) if index < len(kind) else 0.0 for kind in values)
            self._readings[name] = _Reading(stamp, now, *numbers)

    def take(self, now: int) -> Joints | None:
        """None unless each of the arm's joints has a newer stamp than last time, so a frozen driver is a silent one."""
        robot, readings = self._robot, self._readings
        if not readings or now - self._first_heard < GRIPPER_TIMEOUT * (robot.gripper.joint not in readings):
            return None
        if missing := [name for name in (*robot.joints, robot.gripper.joint) if name not in readings]:
            raise GhostHandsError(
                f"{robot.topics.joint_states} lacks {', '.join(missing)}. It has {', '.join(readings)}; "
                "set joints, gripper.joint or topics.gripper_states in the robot profile."
            )
        finger = readings[robot.gripper.joint]
        if now - finger.heard > GRIPPER_TIMEOUT:
            raise GhostHandsError(f"The gripper's {robot.gripper.joint} is no longer reported.")
        stamps, _, positions, velocities, efforts = zip(*(readings[name] for name in robot.joints), strict=True)
        if min(stamps) == self._taken:
            return None
        self._taken = min(stamps)
        return Joints(self._taken, positions, velocities, efforts, robot.gripper.opening_at(finger.position))
