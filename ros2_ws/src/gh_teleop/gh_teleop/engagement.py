"""When a hand may take control: it asks by holding still, except after a mere flicker."""

from gh_core.clock import seconds
from gh_core.hands import TeleopState
from gh_teleop.pinch import asks_closed
from gh_teleop.reading import Reading
from gh_teleop.tracking import Pause

STILL_SPEED = 0.08
"""m/s. Generous: it only has to tell a hand on offer from one that is passing."""
STILL_TIME = 0.3
FLICKER = 0.7
"""A hand that is back within this many seconds carries on without stopping."""
SETTLE_TIME = 0.06
"""A hand that has just been found is located poorly for a frame or two."""

SHOW_OPEN_HAND = Pause(TeleopState.CALIBRATING, "Hold an open hand still for a moment to take control.")
HOLD_STILL = Pause(TeleopState.CALIBRATING, "Hold your hand still for a moment to carry on.")
OTHER_HAND = Pause(TeleopState.HOLDING, "That looks like a second hand; hold it still to drive with it.")


class Engagement:
    def __init__(self) -> None:
        self._side: str | None = None
        self._last_engaged: int | None = None
        self._found = self._still_since = 0
        self.excuse = HOLD_STILL
        """What to say until control resumes, for a fault that is over before anyone could read of it."""

    def restart(self, stamp: int) -> None:
        """A new run of trusted readings begins."""
        self._found = self._still_since = stamp

    def revoke(self) -> None:
        self._last_engaged = None

    def check(self, reading: Reading, speed: float, stamp: int, carrying: bool) -> Pause | None:
        """None once this hand is in control."""
        ready = carrying or self._side is not None or asks_closed(reading) is False
        recent = self._last_engaged is not None and 0 <= seconds(stamp - self._last_engaged) <= FLICKER
        known = recent and reading.side == self._side
        if known or speed > STILL_SPEED or not ready:
            self._still_since = stamp
        since, needed = (self._found, SETTLE_TIME) if known else (self._still_since, STILL_TIME)
        if seconds(stamp - since) >= needed:
            self._side, self._last_engaged, self.excuse = reading.side, stamp, HOLD_STILL
            return None
        if self._side is None:
            return SHOW_OPEN_HAND
        return self.excuse if reading.side == self._side else OTHER_HAND
