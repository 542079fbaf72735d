"""The torque loop of a jointed arm, with its learned rigid-body model as feedforward."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gh_control.kinematics import Kinematics
from gh_control.torque.model_servo import SMOOTHING, ModelServo
from gh_control.torque.motor_model import MOVING, Experience, Samples
from gh_control.torque.rigid_body import Motion, RigidBodyFit
from gh_core.geometry.transforms import Array
from gh_core.robot import ServoGains


class RigidBodyServo(ModelServo):
    """Inverse dynamics along the reference take the place of each joint's own inertia, friction and load."""

    def __init__(
        self,
        gains: ServoGains,
        kinematics: Kinematics,
        positions: Sequence[float],
        experience: Experience,
        *,
        learning: bool,
    ) -> None:
        self._fit = experience.body or RigidBodyFit.none(len(positions))
        self._body = self._fit.solve()
        super().__init__(gains, kinematics, positions, experience, learning=learning)

    def holding_efforts(self) -> list[float]:
        rest = np.zeros(len(self.reference))
        efforts: list[float] = self._inverse_dynamics(np.array(self.reference), rest, rest).tolist()
        return efforts

    def efforts(self, positions: Sequence[float], velocities: Sequence[float], dt: float) -> list[float]:
        ramp, place, rate = np.array((self._ramp, self.reference, self._rates))
        feedback = self._gains.stiffness * (place - positions) + self._gains.damping * (rate - velocities)
        ramp += dt / max(self._remaining, dt) * (self._target - ramp)
        self._remaining -= dt
        acceleration = SMOOTHING * (SMOOTHING * (ramp - place) - 2 * rate)
        effort = self._inverse_dynamics(place, rate, acceleration)
        effort += self._payload_inertia * acceleration + self._payload_load
        lead = [joint.lag for joint in self._model] * (effort - self._needed)
        rate += acceleration * dt
        self._ramp, self.reference, self._rates = ramp.tolist(), (place + rate * dt).tolist(), rate.tolist()
        self._velocities, self._needed = velocities, effort.tolist()
        commanded: list[float] = (feedback + effort + lead).tolist()
        self._commanded = commanded
        return commanded

    def _inverse_dynamics(self, place: Array, rate: Array, acceleration: Array) -> Array:
        regressor = self._kinematics.regressor(place, rate, acceleration)
        return self._body.efforts(regressor, rate, rate / (np.abs(rate) + MOVING))

    def _up(self, positions: Sequence[float]) -> Array:
        return np.array(self._kinematics.forward(positions).rotation[2])

    def _learn(self, positions: Array, samples: Samples, dt: float) -> None:
        before, after = samples.velocity_before, samples.velocity
        state = positions - after * dt, before, (after - before) / dt
        fit = RigidBodyFit.of(
            Motion(*state, samples.effort, samples.external, samples.sliding, samples.free), self._kinematics
        )
        self.gained += replace(Experience.of(samples, dt), body=fit)
        self._fit += fit
        self._model, self._body = (self._prior + self.gained).solve(), self._fit.solve()
