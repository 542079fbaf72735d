"""What effort each joint needs for any motion, learned by recursive least squares from nothing.

Each joint has its own inertia, viscous friction, dry friction and constant load. That is exact for a gantry. A
jointed arm has a rigid-body model as well, and takes only its motors' lag from here.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from gh_control.kinematics import Kinematics
from gh_control.torque.rigid_body import RigidBodyFit, parameter_count
from gh_core.errors import GhostHandsError
from gh_core.files.documents import Document, read_document
from gh_core.geometry.transforms import Array
from gh_core.robot import Robot

MOTOR_MODEL = "motor_model.json"

TERMS = 6
"""The four above; the inertia of the hand, which hangs below the force sensor; and the motor's response."""
RIDGE = 1e-3
"""The prior that everything is zero. Nothing is forgotten without new data, so a long rest cannot make it wind up."""
MOVING = 0.002
"""m/s or rad/s. Any slower, and dry friction may be anything up to its limit, so the effort says nothing."""
TOUCH = 2.5
"""N. A force beyond this is a contact, not the hand's own inertia."""
MIN_RESPONSE = 0.05
"""The share of the gap to its command that a motor closes in one step. Any less means that nothing is known yet."""


class Samples(NamedTuple):
    """Each is (samples, joints), over one servo step."""

    velocity_before: Array
    velocity: Array
    commanded: Array
    effort_before: Array
    effort: Array
    external: Array
    """The joint efforts equivalent to the wrist wrench."""
    clear: Array
    """Whether the joint was clear of its end stops, whose force no sensor feels."""
    free: Array
    """(samples, 1): whether the hand was empty and touched nothing."""

    @property
    def sliding(self) -> Array:
        """Whether the joint's effort says anything about its friction and load."""
        moving = (np.abs(self.velocity) > MOVING) & (self.velocity * self.velocity_before > 0)
        return np.asarray(moving * self.clear)


@dataclass(frozen=True)
class Experience:
    """Least squares in information form: an update is a sum, so what parallel attempts learned simply adds up."""

    information: Array
    """(joints, TERMS, TERMS)"""
    moments: Array
    """(joints, TERMS)"""
    body: RigidBodyFit | None = None

    @classmethod
    def none(cls, joints: int) -> Self:
        return cls(np.zeros((joints, TERMS, TERMS)), np.zeros((joints, TERMS)))

    @classmethod
    def for_robot(cls, robot: Robot) -> Self:
        """None yet, of the form that is exact for this arm."""
        count = len(robot.joints)
        return replace(cls.none(count), body=RigidBodyFit.none(count) if Kinematics(robot).articulated else None)

    @classmethod
    def of(cls, samples: Samples, dt: float) -> Self:
        """Three regressions that share no term: for the arm, the hand and the motor."""
        velocity, gap = samples.velocity, samples.commanded - samples.effort_before
        acceleration, response = (velocity - samples.velocity_before) / dt, samples.effort - samples.effort_before
        features = np.zeros((3, *velocity.shape, TERMS))
        arm = np.stack((acceleration, velocity, np.sign(velocity), np.ones_like(velocity)), axis=-1)
        features[0, ..., :4] = arm * samples.sliding[..., None]
        features[1, ..., 4] = acceleration * samples.free
        # The effort limit is unknown, but a command for less than the motor already gives must be within it.
        features[2, ..., 5] = gap * (np.abs(samples.commanded) <= np.abs(samples.effort_before))
        # The wrench is subtracted, so neither a contact nor a payload is mistaken for the arm.
        targets = np.stack((samples.effort + samples.external, -samples.external, response))
        rows = features.reshape(-1, *features.shape[2:]).transpose(1, 2, 0)
        moments = rows @ targets.reshape(-1, velocity.shape[1]).T[..., None]
        return cls(rows @ rows.transpose(0, 2, 1), moments[..., 0])

    def __add__(self, other: "Experience") -> "Experience":
        body = self.body + other.body if self.body and other.body else self.body or other.body
        return Experience(self.information + other.information, self.moments + other.moments, body)

    def solve(self) -> list["JointModel"]:
        terms = np.linalg.solve(self.information + RIDGE * np.eye(TERMS), self.moments[..., None])[..., 0]
        return [
            JointModel(
                max(arm + hand, 0), max(viscous, 0), max(dry, 0), load, 1 / share - 1 if share > MIN_RESPONSE else 0
            )
            for arm, viscous, dry, load, hand, share in terms.tolist()
        ]


class JointModel(NamedTuple):
    inertia: float
    viscous: float
    dry: float
    load: float
    lag: float
    """In servo steps."""


class SavedRigidBody(Document):
    information: list[list[float]]
    moments: list[float]


class SavedExperience(Document):
    format_version: Literal[1, 2] = 1
    """2 if it has a `rigid_body`."""
    joints: tuple[str, ...]
    information: list[list[list[float]]]
    moments: list[list[float]]
    rigid_body: SavedRigidBody | None = Field(None, exclude_if=lambda body: body is None)

    @classmethod
    def of(cls, experience: Experience, robot: Robot) -> Self:
        fit = experience.body
        body = SavedRigidBody(information=fit.information.tolist(), moments=fit.moments.tolist()) if fit else None
        return cls(
            format_version=2 if body else 1,
            joints=robot.joints,
            information=experience.information.tolist(),
            moments=experience.moments.tolist(),
            rigid_body=body,
        )

    @model_validator(mode="after")
    def _solvable(self) -> Self:
        experience, count = self.experience(), len(self.joints)
        if experience.information.shape != (count, TERMS, TERMS) or experience.moments.shape != (count, TERMS):
            raise ValueError(f"information and moments need {TERMS} terms for each of {count} joints")
        body, size = experience.body, parameter_count(count)
        if body and (body.information.shape != (size, size) or body.moments.shape != (size,)):
            raise ValueError(f"rigid_body needs {size} parameters for {count} joints")
        if not np.isfinite(experience.solve()).all() or (body and not np.isfinite(np.hstack(body.solve())).all()):
            raise ValueError("information and moments must be finite")
        return self

    def experience(self) -> Experience:
        saved = self.rigid_body
        body = RigidBodyFit(np.array(saved.information), np.array(saved.moments)) if saved else None
        return Experience(np.array(self.information), np.array(self.moments), body)


def load_motor_model(path: str | Path, robot: Robot) -> Experience:
    """From the file, or from the checkpoint that holds it."""
    path = Path(path).expanduser()
    saved = read_document(path / MOTOR_MODEL if path.is_dir() else path, SavedExperience)
    if saved.joints != robot.joints:
        raise GhostHandsError(f"{path}: a motor model for joints {', '.join(saved.joints)}, not for {robot.name}'s.")
    return saved.experience()


def motor_model_for(checkpoint: str, chosen: str, robot: Robot) -> Experience | None:
    """The one that the user chose, or else the checkpoint's own, if it has one."""
    if chosen and not robot.is_torque_driven:
        raise GhostHandsError(f"{robot.name} is driven by position, so a motor model has nothing to act on.")
    own = checkpoint and robot.is_torque_driven and Path(checkpoint, MOTOR_MODEL).expanduser().is_file()
    return load_motor_model(chosen or checkpoint, robot) if chosen or own else None
