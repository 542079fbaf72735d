"""The One Euro filter (Casiez, Roussel and Vogel, CHI 2012): smooth when slow, prompt when fast."""

import math
from dataclasses import dataclass

import numpy as np

from gh_core.poses import Array


@dataclass(frozen=True)
class Smoothing:
    min_cutoff: float
    """Hz, at rest."""
    beta: float
    """Hz added for each unit a second of speed."""
    speed_cutoff: float = 2.0
    """Hz, for the estimate of that speed."""


class OneEuro:
    """Filters a vector with one cutoff, so that every element lags alike and directions are kept."""

    def __init__(self, smoothing: Smoothing, first: Array) -> None:
        self._smoothing = smoothing
        self.value = self._last = first
        self.velocity = np.zeros_like(first)
        """Smoothed more heavily than `value`; it sets the cutoff."""

    def update(self, sample: Array, dt: float) -> Array:
        smoothing = self._smoothing
        self.velocity = self.velocity + _blend(smoothing.speed_cutoff, dt) * (
            (sample - self._last) / dt - self.velocity
        )
        cutoff = smoothing.min_cutoff + smoothing.beta * math.hypot(*self.velocity)
        self.value, self._last = self.value + _blend(cutoff, dt) * (sample - self.value), sample
        return self.value


def _blend(cutoff: float, dt: float) -> float:
    return dt / (dt + 1 / (math.tau * cutoff))
