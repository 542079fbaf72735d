"""A table and a task's objects, in PyBullet."""

import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pinocchio import XYZQUATToSE3

from gh_core.geometry.transforms import SE3, Rotation, angle_between, from_rpy, to_quaternion
from gh_core.tasks.objects import TaskObject
from gh_core.tasks.task import TABLE_HALF_WIDTH, Task
from gh_sim.bodies.shapes import collision_shape
from gh_sim.bullet import pybullet as pb
from gh_sim.placement.layouts import Layout

if TYPE_CHECKING:
    from gh_sim.bodies.object_urdf import Written

PHYSICS_RATE = 120
ROLLING_FRICTION = 0.0006
"""m. Without it, what can roll never stops. Objects of version 1 do without, as they always have."""
STALE_TURN = 0.1
"""rad that an object may turn before its contacts are found afresh."""
CROWD = 5
"""Among more objects than this, those that lie untouched may sleep, which saves a fifth of the physics."""
TABLE_EDGE = TABLE_HALF_WIDTH + 0.05
"""A margin lets an object at the very limit still lie flat."""
TABLE = TaskObject.model_construct(shape="box", size=(2 * TABLE_EDGE, 2 * TABLE_EDGE, 0.04), mass=0, colour=(0, 0, 0))
TABLE_FRAME = from_rpy((0, 0, -TABLE.height / 2))


class Link(NamedTuple):
    body: int
    index_in_body: int = -1


class Physics:
    def __init__(self, task: Task) -> None:
        self._task = task
        self.client: int = pb.connect(pb.DIRECT)
        self._disconnect = weakref.finalize(self, pb.disconnect, self.client)
        self.links: dict[str, Link] = {}
        self._origins: dict[str, SE3] = {}
        """From the frame that PyBullet reports to the object's own, where they differ."""
        self._dozing: set[str] = set()
        self._contacts_found_at: dict[str, Rotation] = {}
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._files = self._write_files()

    def close(self) -> None:
        self._disconnect()
        if self._folder:
            self._folder.cleanup()

    def _write_files(self) -> dict[str, "Written"]:
        objects = self._task.objects
        if not (bases := [name for name, item in objects.items() if not item.is_plain and not item.joint]):
            return {}
        from gh_sim.bodies.object_urdf import centre_of_mass, pivot, write_urdf  # Brings trimesh.

        self._folder = tempfile.TemporaryDirectory(prefix="ghosthands-")
        for name, item in objects.items():
            if not item.is_plain:
                self._origins[name] = from_rpy(-(pivot(item) if item.joint else centre_of_mass(item)))
        return {name: write_urdf(name, objects, Path(self._folder.name)) for name in bases}

    def rebuild(self, layout: Layout, clutter: Sequence[tuple[TaskObject, SE3]] = ()) -> None:
        """From nothing: that repeats bit for bit, and posing the old bodies again does not."""
        pb.resetSimulation(physicsClientId=self.client)
        pb.setGravity(0, 0, -9.81, self.client)
        pb.setPhysicsEngineParameter(
            fixedTimeStep=1 / PHYSICS_RATE,
            numSolverIterations=50,
            deterministicOverlappingPairs=1,
            warmStartingFactor=0.85,
            minimumSolverIslandSize=1,  # What lies still is solved apart from the arm, and so in a few iterations.
            physicsClientId=self.client,
        )
        self._add(TABLE, TABLE_FRAME)
        self.links, self._contacts_found_at = {}, {name: frame.rotation for name, frame in layout.items()}
        for name, frame in layout.items():
            if name in self._files:
                self._load(name, layout)
            elif not self._task.objects[name].joint:
                self.links[name] = Link(self._add(self._task.objects[name], frame))
        self._unlisted = [self._add(*one) for one in clutter]
        plain = {name for name in layout if self._task.objects[name].is_plain}
        self._dozing = plain if len(layout) > CROWD and self._task.format_version == 1 else set()
        for name in self._dozing:
            self._set_activation(name, pb.ACTIVATION_STATE_ENABLE_SLEEPING)

    def rouse(self, name: str) -> None:
        """For good, so that whatever has been handled stands by its contacts alone."""
        if name in self._dozing:
            self._dozing.remove(name)
            self._set_activation(name, pb.ACTIVATION_STATE_DISABLE_SLEEPING)

    def renew_stale_contacts(self, name: str, rotation: Rotation) -> None:
        """A contact with a friction anchor keeps its first normal, however far the object turns.

        Once that points the wrong way, it can lock the fingers shut, or keep a hanging object rocking for ever.
        """
        if angle_between(self._contacts_found_at[name], rotation) > STALE_TURN:
            self._contacts_found_at[name] = rotation
            # These are the group and mask that it has. Setting them empties its cache of contacts.
            pb.setCollisionFilterGroupMask(*self.links[name], 1, -1, self.client)

    def _set_activation(self, name: str, state: int) -> None:
        pb.changeDynamics(*self.links[name], activationState=state, physicsClientId=self.client)

    def _add(self, item: TaskObject, frame: SE3) -> int:
        shape = collision_shape(item, self.client)
        body: int = pb.createMultiBody(
            item.mass, shape, -1, *_place(frame), useMaximalCoordinates=True, physicsClientId=self.client
        )
        self._set_surface(Link(body), item)
        return body

    def _load(self, base: str, layout: Layout) -> None:
        client, (path, names), fixed = self.client, self._files[base], not self._task.objects[base].mass
        single = len(names) == 1
        place = _place(layout[base])
        body = pb.loadURDF(
            str(path),
            *place,
            useMaximalCoordinates=single,
            useFixedBase=fixed,
            flags=pb.URDF_USE_IMPLICIT_CYLINDER,
            physicsClientId=client,
        )
        self.links[base] = Link(body)
        for index in range(len(names) - 1):
            name = names[pb.getJointInfo(body, index, client)[12].decode()]
            self.links[name] = Link(body, index)
            if joint := self._task.objects[name].joint:
                pb.resetJointState(body, index, joint.position_at(layout[name], layout[joint.parent]), 0, client)
                # PyBullet ignores a URDF's friction. A weak motor that resists all motion is dry friction.
                pb.setJointMotorControl2(body, index, pb.VELOCITY_CONTROL, force=joint.friction, physicsClientId=client)
        for name in names.values():
            self._set_surface(self.links[name], self._task.objects[name])

    def _set_surface(self, link: Link, item: TaskObject) -> None:
        pb.changeDynamics(*link, lateralFriction=item.friction, frictionAnchor=1, physicsClientId=self.client)
        if item.mass and not item.symmetry and (self._task.format_version > 1 or item.shape == "sphere"):
            rolling = {"rollingFriction": ROLLING_FRICTION, "spinningFriction": ROLLING_FRICTION}
            pb.changeDynamics(*link, **rolling, physicsClientId=self.client)
        if item.rolling_friction:
            pb.changeDynamics(*link, rollingFriction=item.rolling_friction, physicsClientId=self.client)

    def step(self) -> None:
        pb.stepSimulation(self.client)

    def transform(self, name: str) -> SE3:
        body, index = self.links[name]
        if index < 0:
            position, orientation = pb.getBasePositionAndOrientation(body, self.client)
        else:
            position, orientation = pb.getLinkState(body, index, 0, 1, self.client)[4:6]
        frame = XYZQUATToSE3(position + orientation)
        return frame * self._origins[name] if name in self._origins else frame

    def transforms(self) -> list[SE3]:
        """Of the task's objects in its order, and then of the unlisted ones."""
        places = (pb.getBasePositionAndOrientation(body, self.client) for body in self._unlisted)
        return [*map(self.transform, self._task.objects), *(XYZQUATToSE3(at + turn) for at, turn in places)]

    def put(self, name: str, frame: SE3) -> None:
        self.rouse(name)
        body, origin = self.links[name].body, self._origins.get(name, SE3.Identity())
        pb.resetBasePositionAndOrientation(body, *_place(frame * origin.inverse()), self.client)
        pb.resetBaseVelocity(body, (0, 0, 0), (0, 0, 0), self.client)

    def is_near(self, body: int, name: str, distance: float) -> bool:
        other, index = self.links[name]
        return bool(pb.getClosestPoints(body, other, distance, linkIndexB=index, physicsClientId=self.client))

    def contacts_of(self, body: int) -> set[tuple[tuple[int, int], int]]:
        """Each other body and link that it presses on, with the link of its own that does."""
        contacts = pb.getContactPoints(body, physicsClientId=self.client)
        return {((contact[2], contact[4]), contact[3]) for contact in contacts if contact[9] > 0}


def _place(frame: SE3) -> tuple[list[float], tuple[float, ...]]:
    return frame.translation.tolist(), to_quaternion(frame)
