"""The simulated arm: motors with lag and limits, joints with friction, and a force sensor."""

from collections.abc import Sequence
from math import copysign

import numpy as np

from gh_control.tool_weight import ToolWeight
from gh_core.geometry.transforms import SE3, from_quaternion
from gh_core.robot import Robot
from gh_sim.bodies.arm_urdf import ArmUrdf
from gh_sim.bullet import pybullet as pb
from gh_sim.gripper import GripperDrive

MOTOR_LAG = 0.02
"""s, the time constant from commanded to delivered effort."""
SENSOR_JOINT = "wrist_sensor"
"""Where the force sensor is. In a URDF without one of this name, it is at the arm's last joint."""


class Arm:
    def __init__(
        self, client: int, robot: Robot, urdf: ArmUrdf, positions: Sequence[float], efforts: Sequence[float]
    ) -> None:
        self._client = client
        flags = pb.URDF_USE_INERTIA_FROM_FILE | pb.URDF_IGNORE_VISUAL_SHAPES
        place = robot.base.xyz, pb.getQuaternionFromEuler(robot.base.rpy)
        self.body: int = pb.loadURDF(str(urdf.path), *place, useFixedBase=True, flags=flags, physicsClientId=client)
        infos = [pb.getJointInfo(self.body, index, client) for index in range(pb.getNumJoints(self.body, client))]
        by_name = {info[1].decode(): info for info in infos}
        self.efforts = list(efforts)
        self._joints = [by_name[name][0] for name in robot.joints]
        self.effort_limits = [by_name[name][10] for name in robot.joints]
        self._sensor = by_name.get(SENSOR_JOINT, by_name[robot.joints[-1]])[0]
        for info in infos:
            pb.changeDynamics(self.body, info[0], linearDamping=0, angularDamping=0, physicsClientId=client)
        for name, position in zip(robot.joints, positions, strict=True):
            index, friction = by_name[name][0], by_name[name][7]
            pb.resetJointState(self.body, index, position, physicsClientId=client)
            # PyBullet ignores a URDF's friction. A weak motor that resists all motion is dry friction.
            pb.setJointMotorControl2(self.body, index, pb.VELOCITY_CONTROL, force=friction, physicsClientId=client)
        pb.enableJointForceTorqueSensor(self.body, self._sensor, physicsClientId=client)
        self._tool = next(info[0] for info in infos if info[12].decode() == robot.tool_frame)
        self._parents = [info[16] for info in infos]
        self._locate_sensor()
        self.gripper = GripperDrive(client, self.body, robot.gripper, urdf.couplings, infos)
        self.gripper.find_fingers(
            self._tool_frame(), self._beyond(self.gripper.joints), self._beyond(self._joints[-1:])
        )
        self.gripper.grip(robot.gripper.max_opening, robot.gripper.default_force)

    def _tool_frame(self) -> SE3:
        return from_quaternion(*pb.getLinkState(self.body, self._tool, 0, 1, self._client)[4:6])

    def _beyond(self, joints: Sequence[int]) -> list[int]:
        links = list(joints)
        for link, parent in enumerate(self._parents):  # A link comes after its parent.
            if parent in links and link not in links:
                links.append(link)
        return links

    def _locate_sensor(self) -> None:
        """PyBullet gives its wrench about the hand's centre of mass, and along that link's principal axes."""
        hand, tip = (pb.getLinkState(self.body, link, 0, 1, self._client) for link in (self._sensor, self._tool))
        lever, orientation = pb.multiplyTransforms(*pb.invertTransform(*hand[:2]), *tip[4:6])
        turn = from_quaternion(lever, orientation).rotation
        self._turn = None if np.allclose(turn, np.eye(3), atol=1e-5) else turn
        self._lever = tuple(lever if self._turn is None else (lever @ turn).tolist())

    def tool_weight(self) -> ToolWeight:
        """Of all that hangs from the force sensor."""
        client, links = self._client, self._beyond([self._sensor])
        masses = [pb.getDynamicsInfo(self.body, link, client)[0] for link in links]
        centres = [pb.getLinkState(self.body, link, 0, 1, client)[0] for link in links]
        x, y, z = self._tool_frame().actInv(np.dot(masses, centres) / (sum(masses) or 1)).tolist()
        return ToolWeight(sum(masses), (x, y, z))

    def encoders(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Positions and velocities."""
        positions, velocities, _, _ = zip(*pb.getJointStates(self.body, self._joints, self._client), strict=True)
        return positions, velocities

    def read_drives(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """As `encoders`, after `follow`. It also takes the efforts that the drives have just used."""
        positions, velocities, _, efforts = zip(*pb.getJointStates(self.body, self._joints, self._client), strict=True)
        self.efforts = list(efforts)
        return positions, velocities

    def sensor_reaction(self) -> tuple[float, ...]:
        """The force and torque that the flange exerts on the hand, in the tool frame."""
        reaction, (x, y, z) = pb.getJointState(self.body, self._sensor, self._client)[2], self._lever
        if self._turn is not None:
            reaction = (np.reshape(reaction, (2, 3)) @ self._turn).ravel().tolist()
        fx, fy, fz, tx, ty, tz = reaction
        return fx, fy, fz, tx - y * fz + z * fy, ty - z * fx + x * fz, tz - x * fy + y * fx

    def drive(self, commanded: Sequence[float], dt: float) -> None:
        """Apply efforts for one physics step."""
        share = dt / (MOTOR_LAG + dt / 2)  # The lag's exact 1 - exp(-dt / lag), to second order.
        self.efforts = [
            now + share * ((wanted if -limit <= wanted <= limit else copysign(limit, wanted)) - now)
            for wanted, now, limit in zip(commanded, self.efforts, self.effort_limits, strict=True)
        ]
        pb.setJointMotorControlArray(
            self.body, self._joints, pb.TORQUE_CONTROL, forces=self.efforts, physicsClientId=self._client
        )

    def follow(self, positions: Sequence[float], dt: float) -> None:
        """As drives with a position interface do for one physics step: stiffly, with the same lag and limits."""
        pb.setJointMotorControlArray(
            self.body,
            self._joints,
            pb.POSITION_CONTROL,
            targetPositions=positions,
            positionGains=[dt / (MOTOR_LAG + dt / 2)] * len(positions),
            forces=self.effort_limits,
            physicsClientId=self._client,
        )
