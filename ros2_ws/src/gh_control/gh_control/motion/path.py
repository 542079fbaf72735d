"""The commanded pose and the joint positions that reach it, kept together and within every limit."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gh_control.kinematics import LEAST_DEXTERITY, Kinematics
from gh_control.kinematics import REACHED as REACHED
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.floor import Floor
from gh_control.motion.leaning import leaning_of
from gh_control.motion.limiter import FLOOR_SLACK, MotionLimiter
from gh_core.geometry.transforms import SE3
from gh_core.robot import Robot

SLACK = 5e-4
"""rad or m that a joint may move in a step however short, since the solver's tolerance is not zero."""
TRIES = 4
JOINT_PACE = 0.3
"""Of each joint's speed limit, for a move in joint space."""


class Path:
    """Near a singularity the tool slows, so that no joint exceeds its speed, and then stops short of it."""

    def __init__(self, robot: Robot, kinematics: Kinematics, positions: Sequence[float], speed: float = 1.0) -> None:
        """`speed` is a share of every speed limit. Braking stays as hard as the profile allows."""
        speeds = {key: speed * getattr(robot.limits, key) for key in ("speed", "yaw_speed", "tilt_speed")}
        self._limits, self._floor, self._kinematics = robot.limits.model_copy(update=speeds), Floor(robot), kinematics
        self._limiter = MotionLimiter(self._limits, self._floor, Coordinates.of(kinematics.forward(positions)))
        self._joint_speeds = [speed * most for most in kinematics.speeds]
        self.positions, self._dexterity = tuple(positions), kinematics.dexterity(positions)
        self.transform, self._last_level = self.here.transform(), self.positions
        self._leaning = leaning_of(robot, kinematics)
        self._gives_way = robot.is_underactuated or not kinematics.turns
        self.blocked = False
        """Whether the last step asked for more than the arm can reach."""

    @property
    def here(self) -> Coordinates:
        return self._limiter.here

    @property
    def at_rest(self) -> bool:
        return self._limiter.at_rest

    def step(self, target: Coordinates | None, dt: float) -> None:
        """Advance toward `target`, or brake if there is none."""
        before, wanted = self._limiter.here, self._limiter.step(target, dt)
        self.blocked = False
        if wanted == before:
            return
        if (reached := self._approach(before, wanted, dt)) is None:
            self.blocked, parts = True, _parts(before, wanted, self._limits.tilt_speed * dt)
            reached = next(filter(None, (self._approach(before, one, dt) for one in parts)), None)
        if reached is not wanted:
            self._limiter.hold_back(reached or before, before, dt)

    def level_joints(self, goal: Coordinates) -> tuple[float, ...] | None:
        """The joint positions for `goal` that are nearest to those in which the tool last pointed down."""
        positions, left = self._kinematics.solve(goal.transform(), self._last_level)
        return positions if left < REACHED else None

    def step_joints(self, goal: Sequence[float], dt: float) -> bool:
        """Advance slowly along a straight line in joint space, as far as the tool's limits allow. True once there."""
        limits, before, way = self._limits, self.here, np.subtract(goal, self.positions)
        share = 1 / max(float(np.max(np.abs(way) / self._joint_speeds)) / (JOINT_PACE * dt), 1.0)
        for _ in range(TRIES):
            positions = tuple((self.positions + share * way).tolist())
            here = Coordinates.of(self._kinematics.forward(positions))
            travel, tilting = math.dist(here[:3], before[:3]), math.dist(here[4:], before[4:])
            excess = max(
                travel / limits.speed, tilting / limits.tilt_speed, abs(here.yaw - before.yaw) / limits.yaw_speed
            )
            if excess <= dt:
                break
            share *= 0.9 * dt / excess
        self.blocked = excess > dt or limits.clamp(here.pose) != here.pose or not self._may_tilt(before, here)
        if not self.blocked:
            self.positions, self.transform = positions, here.transform()
            self._dexterity = self._kinematics.dexterity(positions)
        self._limiter.hold_back(before if self.blocked else here, before, dt)
        return share == 1 and not self.blocked

    def _approach(self, before: Coordinates, goal: Coordinates, dt: float) -> Coordinates | None:
        """Move the joints as far toward `goal` as they can go in `dt`, and say how far that is."""
        for _ in range(TRIES):
            reached, transform, positions, left = self._solve(goal)
            moves = zip(positions, self.positions, self._joint_speeds, strict=True)
            excess = max(abs(new - old) / (speed * dt + SLACK) for new, old, speed in moves)
            if not math.isfinite(left + excess):
                return None
            dexterity = self._kinematics.dexterity(positions)
            fit = left < REACHED and dexterity >= min(self._dexterity, LEAST_DEXTERITY)
            if tilted := reached.tilt_x or reached.tilt_y:
                fit = fit and self._may_tilt(before, reached)
                excess = max(excess, math.dist(reached[4:], before[4:]) / (self._limits.tilt_speed * dt + SLACK))
            if fit and excess <= 1:
                self.positions, self.transform, self._dexterity = positions, transform, dexterity
                self._last_level = self._last_level if tilted else positions
                return reached
            share = 0.9 / excess if fit else 0.5
            goal = Coordinates(*(old + share * (new - old) for new, old in zip(goal, before, strict=True)))
        return None

    def _solve(self, goal: Coordinates) -> tuple[Coordinates, SE3, tuple[float, ...], float]:
        """The goal comes back with the tilt that the joints give, and with their yaw if the arm cannot turn.

        An arm with too few joints leans to reach a level goal. Any other meets one whole or not at all.
        """
        goal = self._leaning(goal) if self._leaning else goal
        transform, weighted = goal.transform(), bool(goal.tilt_x or goal.tilt_y) or self._gives_way
        positions, left = self._kinematics.solve(transform, self.positions, weighted=weighted)
        if weighted:
            got = Coordinates.of(self._kinematics.forward(positions))
            if math.dist(goal[4:], got[4:]) > REACHED:
                goal = goal.tilted_as(got)
            if not self._kinematics.turns:
                goal = goal._replace(yaw=got.yaw)
            transform = goal.transform()
        return goal, transform, positions, left

    def _may_tilt(self, before: Coordinates, after: Coordinates) -> bool:
        """The limiter has seen to this, but for the part of its step that the joints give in its place."""
        depth, was = (self._floor.under(one) - one.z for one in (after, before))
        return after.tilt <= max(self._limits.tilt, before.tilt) + 1e-9 and depth <= max(was, FLOOR_SLACK / 2)


def _parts(before: Coordinates, wanted: Coordinates, tilt_step: float) -> Iterator[Coordinates]:
    """A turn or a tilt that cannot be made need not stop the travel, nor the other way round."""
    tilts = wanted[4:] != before[4:]
    unturned, unmoved = wanted._replace(yaw=before.yaw), before._replace(yaw=wanted.yaw).tilted_as(wanted)
    if tilts:
        yield wanted.tilted_as(before)
    if before.tilt and math.dist(wanted[:3], before[:3]) > REACHED:  # Position comes first, so the tilt gives way.
        kept = max(1 - tilt_step / before.tilt, 0.0)
        yield wanted._replace(tilt_x=kept * before.tilt_x, tilt_y=kept * before.tilt_y)
    yield unturned
    if tilts:
        yield unturned.tilted_as(before)
    yield unmoved
