"""A position interface's side of a joint target: a straight line in time to it."""

from collections.abc import Sequence


class Ramp:
    def __init__(self, positions: Sequence[float]) -> None:
        self.reference = list(positions)
        """Where the joints are meant to be now."""
        self._target, self._remaining = tuple(positions), 0.0

    def holding_efforts(self) -> list[float]:
        """The drives find these themselves."""
        return [0.0] * len(self.reference)

    def aim(self, positions: Sequence[float], duration: float) -> None:
        self._target, self._remaining = tuple(positions), duration

    def advance(self, dt: float) -> list[float]:
        share = dt / max(self._remaining, dt)
        self._remaining -= dt
        self.reference = [now + share * (to - now) for now, to in zip(self.reference, self._target, strict=True)]
        return self.reference
