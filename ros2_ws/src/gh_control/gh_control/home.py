"""The joint positions in which an arm is at home."""

import math

import numpy as np

from gh_control.kinematics import LEAST_DEXTERITY, REACHED, Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_core.errors import GhostHandsError
from gh_core.poses import tool_transform
from gh_core.robot import Robot

STARTS, ROUNDS = 40, 4


def home_positions(robot: Robot, kinematics: Kinematics) -> tuple[float, ...]:
    """Those nearest to its posture. Without one, a search finds those that keep the elbow highest."""
    goal = tool_transform(robot.home)

    def solve(start: tuple[float, ...]) -> tuple[tuple[float, ...], float]:
        for _ in range(ROUNDS):
            start, left = kinematics.solve(goal, start, weighted=not kinematics.turns)
            if left < REACHED:
                return start, Coordinates.of(kinematics.forward(start)).tilt
        return start, left

    def lowest_joint(positions: tuple[float, ...]) -> float:
        return min((float(frame.translation[2]) for frame in kinematics.joint_frames(positions)[2:]), default=1.0)

    positions, left = solve(robot.posture or (0.0,) * len(robot.joints))
    if left < REACHED and (robot.posture or kinematics.dexterity(positions) == 1):
        return positions
    low, high = np.clip(kinematics.ranges, -math.pi, math.pi).T
    tries = [solve(tuple(one)) for one in np.random.default_rng(0).uniform(low, high, (STARTS, len(low))).tolist()]
    fit = [
        one
        for one, left in tries
        if left < REACHED and kinematics.dexterity(one) > LEAST_DEXTERITY and lowest_joint(one) > 0
    ]
    if not fit:
        raise GhostHandsError(
            f"Robot {robot.name} cannot reach its home, {list(robot.home)}, with the tool pointing down. "
            "Bring home nearer or lower, and check base and the axes of tool_frame."
        )
    best = max(fit, key=lambda one: (round(lowest_joint(one), 2), -math.hypot(*one)))
    if robot.posture:
        near = [round(position, 2) for position in best]
        raise GhostHandsError(f"Robot {robot.name}: home cannot be reached from posture. It can from {near}.")
    return best
