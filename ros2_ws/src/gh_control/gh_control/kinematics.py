"""Forward and inverse kinematics from the profile's URDF. Only its geometry and joint ranges are read."""

from collections.abc import Sequence

import numpy as np
import pinocchio as pin

from gh_core.errors import GhostHandsError
from gh_core.poses import Array, Pose, Transform, tool_transform
from gh_core.robot import Robot

DAMPING = 1e-8
"""Keeps the least-squares step finite where the Jacobian loses rank."""
TOLERANCE = 1e-5
MAX_ITERATIONS = 20
STOP_MARGIN = 0.005


class Kinematics:
    def __init__(self, robot: Robot) -> None:
        try:
            model = pin.buildModelFromUrdf(str(robot.urdf))
        except (ValueError, RuntimeError) as error:
            raise GhostHandsError(f"{robot.urdf}: not a valid URDF.") from error
        names = list(model.names)[1:]
        if missing := [name for name in (*robot.joints, robot.gripper.joint) if name not in names]:
            raise GhostHandsError(f"{robot.urdf} has no joint {missing[0]!r}. Choose from: {', '.join(names)}.")
        if not model.existFrame(robot.tool_frame):
            raise GhostHandsError(f"{robot.urdf} has no link {robot.tool_frame!r}; set tool_frame in the profile.")
        locked = [model.getJointId(name) for name in names if name not in robot.joints]
        self._model = pin.buildReducedModel(model, locked, pin.neutral(model))
        if tuple(self._model.names)[1:] != robot.joints or self._model.nq != len(robot.joints):
            raise GhostHandsError(f"Robot {robot.name}: list joints from base to tool, each revolute or prismatic.")
        self._data = self._model.createData()
        self._frame = self._model.getFrameId(robot.tool_frame)
        self._lower, self._upper = self._model.lowerPositionLimit, self._model.upperPositionLimit
        self._damping = DAMPING * np.eye(len(robot.joints))

    def forward(self, positions: Sequence[float]) -> Transform:
        pin.forwardKinematics(self._model, self._data, np.array(positions))
        transform: Transform = pin.updateFramePlacement(self._model, self._data, self._frame).homogeneous
        return transform

    def tool_jacobian(self, positions: Sequence[float]) -> Array:
        """(6, joints): the tool's linear and angular velocity, along its own axes, for each joint's."""
        jacobian: Array = pin.computeFrameJacobian(self._model, self._data, np.array(positions), self._frame, pin.LOCAL)
        return jacobian

    def clear_of_stops(self, positions: Sequence[float]) -> list[bool]:
        clear: list[bool] = (np.minimum(positions - self._lower, self._upper - positions) > STOP_MARGIN).tolist()
        return clear

    def inverse(self, pose: Pose, start: Sequence[float]) -> tuple[float, ...]:
        """The joint positions nearest `start` that reach `pose`, or come as close as the joints' ranges allow."""
        goal, positions = tool_transform(pose), np.array(start)
        model, data, frame = self._model, self._data, self._frame
        error = np.empty(6)
        for _ in range(MAX_ITERATIONS):
            # This places the frame as well.
            jacobian = pin.computeFrameJacobian(model, data, positions, frame, pin.LOCAL_WORLD_ALIGNED)
            current = data.oMf[frame].homogeneous
            error[:3], error[3:] = goal[:3, 3] - current[:3, 3], pin.log3(goal[:3, :3] @ current[:3, :3].T)
            if error @ error < TOLERANCE**2:
                break
            step = np.linalg.solve(jacobian.T @ jacobian + self._damping, error @ jacobian)
            positions = np.minimum(np.maximum(positions + step, self._lower), self._upper)
        return tuple(positions.tolist())
