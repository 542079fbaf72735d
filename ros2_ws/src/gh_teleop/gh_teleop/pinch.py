"""Telling a pinch from a fist, and deciding when the gripper closes and opens."""

from dataclasses import dataclass
from statistics import fmean

from gh_core.clock import seconds
from gh_teleop.reading import Reading


@dataclass(frozen=True)
class PinchThresholds:
    """Gaps are from thumb tip to index tip in palm lengths; reaches are as in `Reading`; times are seconds."""

    close_below: float = 0.32
    open_above: float = 0.55  # Wider than close_below, so tremor cannot drop the object.
    fist_below: float = 1.15
    fist_ends_above: float = 1.25
    release_reach: float = 1.35  # A thumb also leaves an index finger that is curling into a fist.
    curl_tolerance: float = (
        0.12  # A hand on its way into or out of a fist passes through a pinch, but never rests there.
    )
    close_after: float = 0.09
    open_after: float = 0.12
    regrip_after: float = 0.25


THRESHOLDS = PinchThresholds()


def pinch_amount(reading: Reading) -> float:
    """0 with the fingers apart, 1 with the tips together."""
    return min(1.0, max(0.0, (1.0 - reading.gap) / 0.85))


def is_fist(reading: Reading, was_fist: bool) -> bool:
    return max(reading.reach) < (THRESHOLDS.fist_ends_above if was_fist else THRESHOLDS.fist_below)


def asks_closed(reading: Reading) -> bool | None:
    """True for a pinch, False for parted fingers, None for anything between or else."""
    if reading.gap < THRESHOLDS.close_below and max(reading.reach) > THRESHOLDS.fist_ends_above:
        return True
    if reading.gap > THRESHOLDS.open_above and reading.reach[0] > THRESHOLDS.release_reach:
        return False
    return None


class Grip:
    """After any interruption the grip is locked until the fingers agree with it again.

    So a hand that comes back open, or opens out of a fist, drops nothing: it has to pinch and then let go.
    """

    def __init__(self) -> None:
        self.closed = False
        self.locked = True
        self._asked: bool | None = None
        self._since, self._curl = 0, 0.0

    def lock(self) -> None:
        self.locked, self._asked = True, None

    def update(self, reading: Reading, stamp: int) -> None:
        asked, curl = asks_closed(reading), fmean(reading.reach[1:] or reading.reach)
        curling = curl < self._curl - THRESHOLDS.curl_tolerance
        uncurling = curl > self._curl + THRESHOLDS.curl_tolerance
        if asked != self._asked or curling or (asked and uncurling):
            self._asked, self._since, self._curl = asked, stamp, curl
        elif not asked:
            self._curl = max(self._curl, curl)
        if asked is None:
            return
        held = seconds(stamp - self._since)
        if self.locked:
            self.locked = asked != self.closed or (self.closed and held < THRESHOLDS.regrip_after)
        elif held >= (THRESHOLDS.close_after if asked else THRESHOLDS.open_after):
            self.closed = asked
