"""The bag that `replay` is playing, as its player last reported it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from gh_console.state.background_calls import Answer, Services, Submit
from gh_console.state.playback.events import EVENT_ROLES, Event, events_in
from gh_console.state.snapshot import PlayerStatus
from gh_core.clock import SECOND
from gh_core.robot import Robot
from gh_data.streams.bag_streams import read_streams

SETTLING = SECOND // 4
"""A report made this soon after a request's answer may not show it yet."""


class Player:
    """A request shows at once. The player's reports take over again when it has been answered."""

    def __init__(
        self,
        services: Services,
        new_lane: Callable[[], Submit],
        clock: Callable[[], int],
        tell: Callable[[Answer], None],
    ) -> None:
        self._services, self._new_lane, self._clock, self._tell = services, new_lane, clock, tell
        self._submit = new_lane()
        self.status = PlayerStatus()
        self.events: list[Event] = []
        self._waiting: dict[str, Callable[[], str]] = {}
        self._asking = False
        self._trusted_from = 0

    def open(self, bag: Path, robot: Robot) -> None:
        def find_events() -> str:
            self.events = events_in(read_streams(bag, robot, EVENT_ROLES))
            return ""

        self._new_lane()(find_events, self._tell)

    def observe(self, report: PlayerStatus | None) -> None:
        if report and not self._asking and self._clock() >= self._trusted_from:
            self.status = report

    def toggle_pause(self) -> None:
        self.status = replace(self.status, paused=not self.status.paused)
        self._ask("pause", partial(self._services.pause, self.status.paused))

    def set_rate(self, rate: float) -> None:
        self.status = replace(self.status, rate=rate)
        self._ask("rate", partial(self._services.set_rate, rate))

    def scrub(self, time: float) -> None:
        """It pauses first, or a drag to the end would end the program."""
        if not self.status.paused:
            self.toggle_pause()
        self.status = replace(self.status, position=min(max(time, 0.0), self.status.duration))
        self._ask("seek", partial(self._services.seek, self.status.position))

    def _ask(self, kind: str, request: Callable[[], str]) -> None:
        """A drag outruns the player, so only the newest request of each kind waits."""
        self._waiting[kind] = request
        if not self._asking:
            self._ask_next(Answer(True, ""))

    def _ask_next(self, last: Answer) -> None:
        self._tell(last)
        self._asking, self._trusted_from = bool(self._waiting), self._clock() + SETTLING
        if self._waiting:
            self._submit(self._waiting.pop(next(iter(self._waiting))), self._ask_next)
