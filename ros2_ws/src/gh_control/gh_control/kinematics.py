"""Forward and inverse kinematics from the profile's URDF."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pinocchio as pin

from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import DOWN, SE3, Array, Rotation, tilt_and_yaw
from gh_core.poses import wrap
from gh_core.robot import Robot
from gh_core.robots.drivers import Drivers
from gh_core.robots.urdf import robot_model

REACHED = 2e-4
"""m and rad."""
LEAST_DEXTERITY = 0.02
"""Nearer to a singularity than this, an arm might not find its way out again."""
DAMPING = 1e-8
"""Keeps the least-squares step finite where the Jacobian loses rank."""
MAX_STEP = 0.5
"""rad or m. A longer step is a sign of a singularity, and is taken again with damping."""
TOLERANCE = 1e-5
MAX_ITERATIONS = 20
TILT_WEIGHT = 0.01
"""A radian of tilt costs as much as this many metres, or radians of yaw."""
STOP_MARGIN = 0.005
LEANING = 0.5
"""How far spare joints move toward the posture, as a share of the motion that the tool needs."""
DEFAULT_SPEED = 1.0
"""rad/s or m/s, for a joint whose URDF gives none."""


class Kinematics:
    def __init__(self, robot: Robot) -> None:
        self._model = robot_model(robot)
        self._urdf = robot.urdf
        if tuple(self._model.names)[1:] != robot.joints or self._model.nq != len(robot.joints):
            raise GhostHandsError(f"Robot {robot.name}: list joints from base to tool, each revolute or prismatic.")
        self._data = self._model.createData()
        self._frame = self._link_on_last_joint(robot.tool_frame, "tool_frame")
        self._lower, self._upper = self._model.lowerPositionLimit, self._model.upperPositionLimit
        self._damping = DAMPING * np.eye(len(robot.joints))
        self._posture = np.array(robot.posture) if len(robot.posture) > 6 else None
        self._articulated = sum(joint.shortname().startswith("JointModelR") for joint in self._model.joints[1:]) > 1
        self._gives_way = robot.is_underactuated
        self._linearised = lru_cache(maxsize=1)(self._linearise)  # Each solve starts where the last one ended.
        self.ranges = list(zip(self._lower.tolist(), self._upper.tolist(), strict=True))
        self.speeds = [speed or DEFAULT_SPEED for speed in self._model.velocityLimit.tolist()]
        self.turns = len(robot.joints) > 5 or self._can_turn(robot.posture or (0.0,) * len(robot.joints))
        """Whether the tool can yaw without moving. An arm with no joint for that points away from its base."""

    def _can_turn(self, level: tuple[float, ...]) -> bool:
        jacobian = self._linearise(level)[1]
        return bool(np.linalg.matrix_rank(jacobian[[0, 1, 2, 5]], 1e-3) > np.linalg.matrix_rank(jacobian[:3], 1e-3))

    def _link_on_last_joint(self, name: str, key: str) -> int:
        model = self._model
        links = [frame.name for frame in model.frames if frame.type == pin.BODY and frame.parentJoint == model.nv]
        if name not in links:
            raise GhostHandsError(
                f"{self._urdf} has no link {name!r} beyond the last joint; set {key} to one of: {', '.join(links)}."
            )
        return int(model.getFrameId(name, pin.BODY))

    def force_sensor(self, drivers: Drivers) -> SE3:
        """Its frame in the tool frame."""
        frames = self._model.frames
        tool = frames[self._frame]
        sensor = frames[self._link_on_last_joint(drivers.wrench_frame or tool.name, "drivers.wrench_frame")]
        return tool.placement.actInv(sensor.placement)

    def forward(self, positions: Sequence[float]) -> SE3:
        pin.forwardKinematics(self._model, self._data, np.array(positions))
        return pin.updateFramePlacement(self._model, self._data, self._frame)

    def tool_jacobian(self, positions: Sequence[float]) -> Array:
        """(6, joints): the tool's linear and angular velocity, along its own axes, for each joint's."""
        jacobian: Array = pin.computeFrameJacobian(self._model, self._data, np.array(positions), self._frame, pin.LOCAL)
        return jacobian

    def holding_efforts(self, positions: Sequence[float]) -> Array:
        """Against gravity, by the URDF's masses."""
        efforts: Array = pin.computeGeneralizedGravity(self._model, self._data, np.array(positions))
        return efforts

    @property
    def articulated(self) -> bool:
        """Whether it has several revolute joints, whose loads then depend on each other."""
        return self._articulated

    def regressor(self, positions: Array, velocities: Array, accelerations: Array) -> Array:
        """(joints, 10 for each link): times the links' inertial parameters, the efforts for this motion."""
        return np.array(pin.computeJointTorqueRegressor(self._model, self._data, positions, velocities, accelerations))

    def joint_frames(self, positions: Sequence[float]) -> list[SE3]:
        pin.forwardKinematics(self._model, self._data, np.array(positions))
        return list(self._data.oMi.tolist(True))[1:]

    def dexterity(self, positions: Sequence[float]) -> float:
        """The Jacobian's least singular value, which is zero at a singularity. A gantry is spared the cost."""
        if not self._articulated:
            return 1.0
        return float(np.linalg.svd(self._linearised(tuple(positions))[1], compute_uv=False)[-1])

    def clear_of_stops(self, positions: Sequence[float]) -> list[bool]:
        clear: list[bool] = (np.minimum(positions - self._lower, self._upper - positions) > STOP_MARGIN).tolist()
        return clear

    def inverse(self, goal: SE3, start: Sequence[float]) -> tuple[float, ...]:
        """The joint positions nearest `start` that reach `goal`, or come as close as the joints' ranges allow."""
        return self.solve(goal, start)[0]

    def solve(self, goal: SE3, start: Sequence[float], *, weighted: bool = False) -> tuple[tuple[float, ...], float]:
        """As `inverse`, with what is left of the way, in metres and radians together.

        If `weighted`, position and yaw come first, the tilt gets what freedom remains, and what is left of it is not
        counted. Neither is the yaw of an arm that cannot turn.
        """
        place, turn, positions, error = goal.translation, goal.rotation, tuple(start), np.empty(6)
        settled = False
        for iteration in range(MAX_ITERATIONS + 1):
            joints, jacobian, reached, unturn = self._linearised(positions)
            error[:3], error[3:] = place - reached, pin.log3(turn.dot(unturn))
            if (left := float(error.dot(error))) < TOLERANCE**2:
                break
            if weighted:
                jacobian, error = _weigh(jacobian, error, turn, unturn.T)
                if not self.turns:
                    jacobian[5], error[5] = 0.0, 0.0
                left = float(error[:3] @ error[:3] + error[5] ** 2)
            if settled or iteration == MAX_ITERATIONS:
                break
            step = self._step(jacobian, error, joints, lean=not iteration, spare=weighted and self._gives_way)
            positions = tuple(np.minimum(np.maximum(joints + step, self._lower), self._upper).tolist())
            settled = weighted and math.dist(positions, joints) < TOLERANCE
        return positions, left**0.5

    def _linearise(self, positions: tuple[float, ...]) -> tuple[Array, Array, Array, Array]:
        """The positions, the Jacobian in the table's axes, and the tool's place and inverse rotation."""
        joints = np.array(positions)
        jacobian = pin.computeFrameJacobian(self._model, self._data, joints, self._frame, pin.LOCAL_WORLD_ALIGNED)
        tool = self._data.oMf[self._frame].homogeneous  # The Jacobian has placed it.
        return joints, jacobian, tool[:3, 3], tool[:3, :3].T

    def _step(self, jacobian: Array, error: Array, positions: Array, *, lean: bool, spare: bool) -> Array:
        if (
            not self._articulated
            and (short := _pseudo_inverse(jacobian.tobytes()).dot(error)).dot(short) <= MAX_STEP**2
        ):
            return np.asarray(short)
        square = jacobian.T @ jacobian + self._damping
        step: Any = np.linalg.solve(square, error @ jacobian)
        spare = spare or len(step) > 6
        if spare and (stuck := np.where(step > 0, positions >= self._upper, positions <= self._lower)).any():
            jacobian = jacobian * ~stuck  # The other joints can make up for one that is at its stop.
            square = jacobian.T @ jacobian + self._damping
            step = np.linalg.solve(square, error @ jacobian)
        if step @ step > MAX_STEP**2:
            step = np.linalg.solve(square + (error @ error + 1e-3) * np.eye(len(step)), error @ jacobian)
        elif lean and self._posture is not None:
            idle = np.linalg.solve(square, DAMPING * (self._posture - positions))  # What moves the tool is taken out.
            step += idle * min(LEANING * float(np.linalg.norm(step)), 1)
        return np.asarray(step)


def _weigh(jacobian: Array, error: Array, goal: Rotation, now: Rotation) -> tuple[Array, Array]:
    """The rows for rotation become two light ones for the tilt, and one for the yaw that `tilt_and_yaw` gives."""
    x, y, z = (-now[:, 2]).tolist()
    weights = np.diag((1, 1, 1, TILT_WEIGHT, TILT_WEIGHT, 1))
    weights[5, 3:5] = np.divide((x, y), max(1 + z, 1e-6))
    weighed = weights @ error
    weighed[5] = wrap(tilt_and_yaw(goal @ DOWN)[2] - tilt_and_yaw(now @ DOWN)[2])
    return weights @ jacobian, weighed


@lru_cache(maxsize=4)
def _pseudo_inverse(jacobian: bytes) -> Array:
    """A gantry's Jacobian is the same everywhere."""
    matrix = np.frombuffer(jacobian).reshape(6, -1)
    return np.asarray(np.linalg.solve(matrix.T @ matrix + DAMPING * np.eye(matrix.shape[1]), matrix.T))
