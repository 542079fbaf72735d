"""A jointed arm's inertial parameters and friction, by least squares on pinocchio's joint-torque regressor.

The regressor needs only the arm's geometry. Many parameters act only in sums, so single ones need not be the links'
true values, though the efforts that they predict are.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gh_control.kinematics import Kinematics
from gh_core.geometry.transforms import Array

LINK = 10
"""Parameters of a rigid body: its mass, first moments and inertia tensor."""
RIDGE = 1e-3
"""The prior that everything is zero. It settles what no motion can tell apart."""


def parameter_count(joints: int) -> int:
    """Each link's, each joint's viscous and dry friction, and the hand's once more: it hangs below the force sensor."""
    return (LINK + 2) * joints + LINK


class Motion(NamedTuple):
    """Each is (samples, joints). The positions and velocities are those before the step."""

    positions: Array
    velocities: Array
    accelerations: Array
    efforts: Array
    external: Array
    """The joint efforts equivalent to the wrist wrench."""
    sliding: Array
    """Whether the joint moved, clear of its end stops. At rest, dry friction may be anything up to its limit."""
    free: Array
    """(samples, 1): whether the hand was empty and touched nothing."""


class RigidBody(NamedTuple):
    links: Array
    viscous: Array
    dry: Array

    def efforts(self, regressor: Array, velocities: Array, directions: Array) -> Array:
        efforts: Array = regressor @ self.links + self.viscous * velocities + self.dry * directions
        return efforts


@dataclass(frozen=True)
class RigidBodyFit:
    """Least squares in information form, over all joints at once."""

    information: Array
    moments: Array

    @classmethod
    def none(cls, joints: int) -> Self:
        count = parameter_count(joints)
        return cls(np.zeros((count, count)), np.zeros(count))

    @classmethod
    def of(cls, motion: Motion, kinematics: Kinematics) -> Self:
        """The sensor feels a contact or a payload, and also the hand's own inertia, but not its weight.

        So effort plus wrench is the whole arm's dynamics less the hand's inertia, which a free hand's wrench gives.
        """
        rows, targets = [], []
        for place, rate, acceleration, effort, external, sliding, free in zip(*motion, strict=True):
            links, rest = kinematics.regressor(place, rate, acceleration), np.zeros_like(rate)
            hand = (links - kinematics.regressor(place, rest, rest))[:, -LINK:]
            arm = np.hstack((links, np.diag(rate), np.diag(np.sign(rate)), -hand))
            felt = np.hstack((np.zeros_like(arm[:, LINK:]), hand))
            rows += [arm * sliding[:, None], felt * free]
            targets += [effort + external, -external]
        features = np.vstack(rows)
        return cls(features.T @ features, np.concatenate(targets) @ features)

    def __add__(self, other: "RigidBodyFit") -> "RigidBodyFit":
        return RigidBodyFit(self.information + other.information, self.moments + other.moments)

    def solve(self) -> RigidBody:
        terms = np.linalg.solve(self.information + RIDGE * np.eye(len(self.moments)), self.moments)[:-LINK]
        joints = len(terms) // (LINK + 2)
        viscous, dry = terms[LINK * joints :].reshape(2, joints).clip(0)
        return RigidBody(terms[: LINK * joints].astype(float), viscous, dry)
