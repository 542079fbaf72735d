"""One object's pose, refined over frames. Each view samples its edges at a different pixel phase."""

import math

import numpy as np

from gh_core.poses import Pose
from gh_perception.scene.backprojection import Evidence
from gh_perception.scene.disc import Disc
from gh_perception.scene.footprint import Fit, Footprint

MEMORY = 0.8
"""How much of the evidence about yaw survives a frame."""
SURPRISE = 6.0
"""A view this many nats less likely than its own best yaw, under the old belief, means that the object has turned."""
JUMP = 0.004
"""m. A view this far off, beyond four standard deviations, means that it has moved."""
CERTAINTY = 50.0
"""Of an oblong's yaw as it is gripped or let go: about 4 degrees."""
DRIFT = 0.0002
"""m a frame."""
DRIFT_WITH_TRAVEL = 0.02
"""m for each metre that the camera moves: a wrong calibration shifts each viewpoint differently."""


class Belief:
    def __init__(self, footprint: Footprint | Disc, pose: Pose | None = None) -> None:
        """A given pose stands until the first view replaces it."""
        self._footprint = footprint
        self._phasors = np.exp(1j * footprint.symmetry * footprint.yaws)
        self._log_yaw = np.zeros(len(footprint.yaws))
        self._variance = np.ones(2)
        self.pose = pose or Pose(0.0, 0.0, 0.0, 0.0)
        if pose and footprint.symmetry == 2:  # Between the fingers, too little shows to tell which way round it is.
            self._log_yaw = CERTAINTY * (np.cos(2 * (footprint.yaws - pose.yaw)) - 1)

    def needs_no_update(self, evidence: Evidence) -> bool:
        """A corner of an oblong fits it many ways, and must not wear down what a whole view has shown."""
        if not isinstance(self._footprint, Footprint) or self._footprint.symmetry != 2 or self._variance.max() == 1:
            return False
        return self._footprint.is_glimpsed(evidence, self.pose)

    def update(self, fit: Fit, z: float, camera_travel: float) -> None:
        seen = np.maximum(fit.log_likelihood - fit.log_likelihood.max(), -2 * SURPRISE)
        log_yaw = MEMORY * self._log_yaw + seen
        if log_yaw.max() < -SURPRISE:
            log_yaw = seen
        self._log_yaw = log_yaw - log_yaw.max()
        weights = np.exp(self._log_yaw)
        weights /= weights.sum()
        centre = weights @ fit.centres
        noise = weights @ (fit.variances + (fit.centres - centre) ** 2)

        variance = self._variance + DRIFT**2 + (DRIFT_WITH_TRAVEL * camera_travel) ** 2
        innovation = centre - self.pose[:2]
        if (np.abs(innovation) > JUMP + 4 * np.sqrt(variance + noise)).any():
            self._log_yaw, self._variance = np.zeros_like(seen), np.ones(2)
            self.update(fit, z, 0.0)
            return
        gain = variance / (variance + noise)
        self._variance = gain * noise
        x, y = (centre - (1 - gain) * innovation).tolist()
        mean = complex(weights @ self._phasors)
        self.pose = Pose(x, y, z, math.atan2(mean.imag, mean.real) / max(self._footprint.symmetry, 1))
