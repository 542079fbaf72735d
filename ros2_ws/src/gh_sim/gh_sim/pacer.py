"""Keeps fixed physics steps in pace with the wall clock."""

MAX_BACKLOG = 0.25
"""s. Time owed beyond this is given up, and shows in the real-time factor."""
WINDOW = 1.0


class Pacer:
    def __init__(self, rate: int, now: float) -> None:
        self._rate = rate
        self._simulated_until = self._window_start = now
        self._lost = 0.0
        self.recent_factor = 1.0
        """Simulated over wall seconds, in the last whole window."""

    def due(self, now: float) -> int:
        """How many steps to take now."""
        lost = max(now - self._simulated_until - MAX_BACKLOG, 0.0)
        steps = int((now - self._simulated_until - lost) * self._rate)
        self._simulated_until += lost + steps / self._rate
        self._lost += lost
        if (elapsed := now - self._window_start) >= WINDOW:
            self.recent_factor = 1 - self._lost / elapsed
            self._window_start, self._lost = now, 0.0
        return steps
