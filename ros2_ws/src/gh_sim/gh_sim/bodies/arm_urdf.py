"""A robot's URDF as PyBullet needs it: with every mass and limit given, and with convex shapes in place of meshes."""

import tempfile
from copy import deepcopy
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import pinocchio

from gh_core.errors import GhostHandsError
from gh_core.geometry.solids import Mesh
from gh_core.geometry.transforms import SE3, Rotation
from gh_core.robot import Robot
from gh_core.robots.meshes import origin_of, reduced
from gh_core.robots.reading import numbers
from gh_core.robots.urdf import checked_urdf, couplings, fix_other_joints, robot_model
from gh_sim.bodies.hulls import SETTINGS, finger_hulls, whole_hull
from gh_sim.bodies.urdf_file import write_for_pybullet

UNSTATED = {"effort": 1000.0, "velocity": 1.0}
"""For a limit of zero, which is how CAD exporters say that they do not know."""
ARM_LINK, FINGER_LINK, GYRATION = 0.5, 0.02, 0.03
"""kg for a moving link that has no mass, and m for the radius of gyration of one that has no inertia."""
ROTOR = 0.001
"""kg m². A finger that turns gets this from its geared motor. A linkage's gears slip with less than ten times it."""


class ArmUrdf:
    """Its files last as long as it does."""

    def __init__(self, robot: Robot) -> None:
        root, self._robot = checked_urdf(robot), robot
        self.couplings = couplings(root, robot.gripper.joint)
        self._folder = tempfile.TemporaryDirectory(prefix="ghosthands-")
        self.path = Path(self._folder.name, "arm.urdf")
        fix_other_joints(root, {*robot.joints, *self.couplings})
        moved, geared = {}, set()
        for joint in root.findall("joint[@type='revolute']") + root.findall("joint[@type='prismatic']"):
            of_the_arm = joint.get("name") in robot.joints
            moved[child := joint.findall("child")[0].get("link")] = ARM_LINK if of_the_arm else FINGER_LINK
            geared |= set() if of_the_arm or joint.get("type") == "prismatic" else {child}
            _state_limits(joint.findall("limit")[0], robot.max_effort if of_the_arm else None)
        rotor = ROTOR * (10 if len(self.couplings) > 1 else 1)
        hand, touching = _hand_links(robot), set()
        for link in root.findall("link"):
            name = link.get("name", "")
            shapes = link.findall("collision") or (link.findall("visual") if name in hand else [])
            convex = [one for shape in shapes for one in self._convex(shape, hand.get(name))]
            link[:] = [_inertial(link, moved.get(name, 0.0), rotor * (name in geared)), *convex]
            touching |= {name} if convex else set()
        if not touching & set(hand):
            raise GhostHandsError(
                f"{robot.urdf}: its gripper has no <collision> or <visual> shape, so it can hold nothing."
            )
        root[:] = [child for child in root if child.tag != "material"]
        write_for_pybullet(root, self.path)

    def close(self) -> None:
        self._folder.cleanup()

    def _convex(self, shape: Element, in_tool: Rotation | None) -> list[Element]:
        """Only the hand's shapes have to be there. `in_tool` turns the link's axes into the tool's."""
        collision = Element("collision")
        collision[:] = [child for child in shape if child.tag in ("origin", "geometry")]
        if (tag := shape.find("geometry/mesh")) is None:
            return [collision]
        try:
            if in_tool is None:
                hulls = reduced(tag, self._robot.urdf, repr(SETTINGS), whole_hull)
            else:
                turn = (in_tool @ origin_of(shape).rotation).round(6)
                hulls = reduced(tag, self._robot.urdf, repr((SETTINGS, turn.tolist())), partial(finger_hulls, turn))
        except GhostHandsError as error:
            if in_tool is None:
                return []
            raise GhostHandsError(f"{self._robot.urdf}: the gripper cannot be simulated: {error}") from error
        pieces = [deepcopy(collision) for _ in hulls]
        for piece, hull in zip(pieces, hulls, strict=True):
            piece.findall("geometry/mesh")[0].attrib = {"filename": self._write(hull)}
        return pieces

    def _write(self, hull: Mesh) -> str:
        path = self.path.with_name(f"{len(list(self.path.parent.iterdir()))}.obj")
        vertices = (f"v {x} {y} {z}\n" for x, y, z in hull.points.tolist())
        path.write_text("".join((*vertices, *(f"f {a} {b} {c}\n" for a, b, c in (hull.triangles + 1).tolist()))))
        return path.name


def _hand_links(robot: Robot) -> dict[str, Rotation]:
    """Those beyond the arm's last joint, each with its axes in the tool frame."""
    model = robot_model(robot, with_gripper=True)
    data, last = model.createData(), model.getJointId(robot.joints[-1])
    pinocchio.framesForwardKinematics(model, data, np.zeros(model.nq))
    tool: SE3 = data.oMf[model.getFrameId(robot.tool_frame, pinocchio.BODY)]
    return {
        frame.name: tool.rotation.T @ placed.rotation
        for frame, placed in zip(model.frames, data.oMf, strict=True)
        if frame.type == pinocchio.BODY and last in model.supports[frame.parentJoint]
    }


def _state_limits(limit: Element, max_effort: float | None) -> None:
    for key, unstated in UNSTATED.items():
        value = max(numbers(limit, key, "0")[0], 0) or unstated
        limit.set(key, repr(min(value, max_effort or value) if key == "effort" else value))


def _inertial(link: Element, least_mass: float, rotor: float) -> Element:
    """PyBullet would give a link without one a kilogram, and cannot move one whose mass or inertia is zero."""
    inertial = Element("inertial")
    inertial[:] = link.findall("inertial/origin")
    mass = max(numbers(link.find("inertial/mass"), "value", "0")[0], 0) or least_mass
    SubElement(inertial, "mass", value=repr(mass))
    given = {
        key: numbers(link.find("inertial/inertia"), key, "0")[0] for key in ("ixx", "iyy", "izz", "ixy", "ixz", "iyz")
    }
    if min(given["ixx"], given["iyy"], given["izz"]) <= 0:
        given = {key: mass * GYRATION**2 * (key[1] == key[2]) for key in given}
    SubElement(inertial, "inertia", {key: repr(value + rotor * (key[1] == key[2])) for key, value in given.items()})
    return inertial
