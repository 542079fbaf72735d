"""Looking back through recorded episodes. Reading happens on a lane of its own, so the page stays live."""

from collections.abc import Callable
from pathlib import Path

from gh_console.state.background_calls import Answer, Submit
from gh_console.state.playback.events import EVENT_ROLES, Event, events_in
from gh_console.state.snapshot import Snapshot
from gh_core.clock import nanoseconds, seconds
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.tasks import Task
from gh_data.catalogue import Listing, list_episodes
from gh_data.streams.bag_streams import BagStreams, read_streams

MAX_LISTED = 500
_SHOWN = {"joints": "joints", "truth": "truth", "scene": "perceived", "colour": "wrist_image", "wrench": "wrench"}


class Review:
    def __init__(self, robot: Robot, task: Task, submit: Submit, tell: Callable[[Answer], None]) -> None:
        self._robot, self.task, self._submit, self._tell = robot, task, submit, tell
        self.listings: list[Listing] = []
        self.chosen: Listing | None = None
        self.snapshot: Snapshot | None = None
        """Of the chosen episode, at the time scrubbed to."""
        self.time = self.duration = 0.0
        self.events: list[Event] = []
        self.paused = True
        self._played_until: int | None = None
        self._folder = Path()
        self._streams: BagStreams | None = None

    def refresh(self, folder: Path) -> None:
        self._folder = folder
        self._submit(self._list, self._tell)

    def choose(self, listing: Listing | None) -> None:
        self.chosen, self.snapshot, self._streams, self.duration = listing, None, None, 0.0
        self.paused = True
        if listing is None:
            return
        loaded: list[BagStreams] = []
        events: list[Event] = []

        def load() -> str:
            if listing.episode and listing.episode.task.objects != self.task.objects:
                raise GhostHandsError(f"{listing.path.name} shows another task. Watch it with `ghosthands replay`.")
            loaded.append(read_streams(listing.path, self._robot, {*_SHOWN, *EVENT_ROLES}))
            if not loaded[0].stamps("joints"):
                raise GhostHandsError(f"{listing.path.name} has no joint states to show.")
            events.extend(events_in(loaded[0]))
            return ""

        def show(answer: Answer) -> None:
            self._tell(answer)
            if answer.ok and self.chosen is listing:
                self._streams, stamps = loaded[0], loaded[0].stamps("joints")
                self.duration, self.events = seconds(stamps[-1] - stamps[0]), events
                self.scrub(0.0)

        self._submit(load, show)

    def scrub(self, time: float) -> None:
        """Pauses at that many seconds from its start."""
        self.paused = True
        self._show(time)

    def toggle_pause(self) -> None:
        """From the end, it plays again."""
        if self._streams:
            self.paused, self._played_until = not self.paused, None
            self._show(0.0 if self.time >= self.duration else self.time)

    def play_until(self, now: int) -> None:
        if not self.paused:
            self._show(self.time + seconds(now - (self._played_until or now)))
            self.paused, self._played_until = self.time >= self.duration, now

    def _show(self, time: float) -> None:
        """A stream that had not begun by then shows its first sample."""
        if (streams := self._streams) is None:
            return
        time = min(max(time, 0.0), self.duration)
        stamp, snapshot = streams.packed["joints"].samples[0].stamp + nanoseconds(time), Snapshot()
        try:
            for role, field in _SHOWN.items():
                if samples := streams.packed[role].samples:
                    setattr(snapshot, field, streams.at(role, max(stamp, samples[0].stamp)))
        except GhostHandsError as error:
            self._tell(Answer(False, str(error)))
        self.snapshot, self.time = snapshot, time

    def toggle_bad(self) -> None:
        if listing := self.chosen:
            self.choose(None)
            self._submit(lambda: str(listing.toggle_bad()), self._tell)
            self._submit(self._list, self._tell)

    def _list(self) -> str:
        self.listings = list_episodes(self._folder, MAX_LISTED)
        return ""
