"""The torque loop with a learned motor model. It sees encoders, motor efforts and the wrist wrench."""

from collections.abc import Sequence

import numpy as np

from gh_control.kinematics import Kinematics
from gh_control.tool_weight import GRAVITY
from gh_control.torque.motor_model import MOVING, TOUCH, Experience, Samples
from gh_core.geometry.transforms import Array
from gh_core.robot import ServoGains
from gh_core.state import Wrench

SMOOTHING = 50.0
"""rad/s. Targets come as steps, and only a smooth path has an acceleration to prepare for."""
BLOCK = 6
"""Samples in each least-squares update."""
PAYLOAD_MEMORY = 30
"""Samples. The estimate is the mean since the lift, and then of about this many."""
PAYLOAD_JUMP = 0.02
"""kg, four deviations of the sensor's noise. A reading this far from the estimate starts it afresh."""
_TOOL_UP = np.array((0.0, 0.0, -1.0))


class ModelServo:
    """Feedback with the profile's gains, and no integral: whatever else the motion needs comes from the model."""

    def __init__(
        self,
        gains: ServoGains,
        kinematics: Kinematics,
        positions: Sequence[float],
        experience: Experience,
        *,
        learning: bool,
    ) -> None:
        count = len(positions)
        self._gains, self._kinematics = gains, kinematics
        self._prior, self._learning = experience, learning
        self.gained = Experience.none(count)
        self._model = experience.solve()
        self._block: list[tuple[Sequence[float], ...]] = []
        self.reference = list(positions)
        """Where the joints are meant to be now."""
        self._ramp, self._target, self._remaining = list(positions), tuple(positions), 0.0
        self._rates = [0.0] * count
        self._needed = self.holding_efforts()
        self._velocities: Sequence[float] = self._rates.copy()
        self._commanded = self._needed.copy()
        self.payload, self._payload_samples = 0.0, 0
        self._payload_inertia, self._payload_load = [0.0] * count, [0.0] * count

    @property
    def is_curious(self) -> bool:
        """Whether it has a use for `observe` even while the fingers are empty."""
        return self._learning or bool(self.payload)

    def holding_efforts(self) -> list[float]:
        return [joint.load for joint in self._model]

    def aim(self, positions: Sequence[float], duration: float) -> None:
        self._target, self._remaining = tuple(positions), duration

    def efforts(self, positions: Sequence[float], velocities: Sequence[float], dt: float) -> list[float]:
        stiffness, damping = self._gains.stiffness, self._gains.damping
        ramp, reference, rates, needed = self._ramp, self.reference, self._rates, self._needed
        share = dt / max(self._remaining, dt)
        self._remaining -= dt
        self._velocities, self._commanded = velocities, []
        for joint, (inertia, viscous, dry, load, lag) in enumerate(self._model):
            place, rate = reference[joint], rates[joint]
            feedback = stiffness[joint] * (place - positions[joint]) + damping[joint] * (rate - velocities[joint])
            ramp[joint] += share * (self._target[joint] - ramp[joint])
            acceleration = SMOOTHING * (SMOOTHING * (ramp[joint] - place) - 2 * rate)
            rates[joint] = rate = rate + acceleration * dt
            reference[joint] = place + rate * dt
            effort = (inertia + self._payload_inertia[joint]) * acceleration + load + self._payload_load[joint]
            effort += viscous * rate + dry * rate / (abs(rate) + MOVING)
            # Asking for the change again, `lag` times over, makes a lagging motor deliver it now.
            self._commanded.append(feedback + effort + lag * (effort - needed[joint]))
            needed[joint] = effort
        return self._commanded

    def observe(
        self,
        encoders: tuple[Sequence[float], Sequence[float]],
        efforts: tuple[Sequence[float], Sequence[float]],
        wrench: Wrench,
        dt: float,
        *,
        gripping: bool,
    ) -> None:
        """After a step: the positions and velocities now, and the motors' efforts before and during it."""
        positions, velocities = encoders
        jacobian = self._kinematics.tool_jacobian(positions)
        if gripping or self.payload:
            up = self._up(positions)
            lift = up @ jacobian[:3]
            rising = float(lift @ np.subtract(velocities, self._velocities)) / dt
            self._weigh(-float(up @ wrench.force) if gripping else 0.0, rising)
            self._payload_inertia = (self.payload * (jacobian[:3] ** 2).sum(axis=0)).tolist()
            self._payload_load = (self.payload * GRAVITY * lift).tolist()
        if self._learning:
            external = (np.array(wrench.force + wrench.torque) @ jacobian).tolist()
            free = [float(not gripping and max(map(abs, wrench.force)) < TOUCH)]
            clear = self._kinematics.clear_of_stops(positions)
            self._block.append(
                (positions, self._velocities, velocities, self._commanded, *efforts, external, clear, free)
            )
            if len(self._block) == BLOCK:
                places, *columns = map(np.array, zip(*self._block, strict=True))
                self._learn(places, Samples(*columns), dt)
                self._block.clear()

    def _up(self, positions: Sequence[float]) -> Array:
        """In the tool frame. A gantry's tool points down."""
        return _TOOL_UP

    def _weigh(self, downward_force: float, rising: float) -> None:
        """Under acceleration the sensor feels the hand too, so only a first, rough weighing counts then."""
        if abs(rising) > 0.1 and self.payload and downward_force:
            return
        reading = downward_force / (GRAVITY + max(rising, 0))
        jumped = abs(reading - self.payload) > PAYLOAD_JUMP or not downward_force
        self._payload_samples = 1 if jumped else min(self._payload_samples + 1, PAYLOAD_MEMORY)
        self.payload = max(self.payload + (reading - self.payload) / self._payload_samples, 0.0)

    def _learn(self, positions: Array, samples: Samples, dt: float) -> None:
        self.gained += Experience.of(samples, dt)
        self._model = (self._prior + self.gained).solve()
