"""An episode's timeline: play and pause, a slider with the episode's events marked on it, and keys that step."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import viser
from viser._messages import GuiSliderMark

from gh_console.panels import markup
from gh_console.panels.actions import add_action, add_hotkey, titled
from gh_console.state.advice import Tone
from gh_console.state.background_calls import Post
from gh_console.state.playback.events import Event

STEP = 0.1
"""s"""
MAX_MARKS, LISTED = 100, 6


class Timeline:
    def __init__(
        self, gui: viser.GuiApi, post: Post, toggle_pause: Callable[[], None], scrub: Callable[[float], None]
    ) -> None:
        self._post, self._scrub = post, scrub
        self._time = 0.0
        self._events: Sequence[Event] = ()
        self._pause = add_action(gui, post, "Play or pause the episode", "space", toggle_pause, (37, 99, 235))
        self._slider = gui.add_slider("", 0.0, STEP, STEP, 0.0, marks=())
        self._slider.on_update(self._on_slider)
        for key, label, sign in (("arrowleft", "back", -1), ("arrowright", "on", 1)):
            add_hotkey(gui, post, f"Step the episode {label}", key, partial(self._step, sign))
            add_hotkey(gui, post, f"Skip {label} to an event", key, partial(self._skip, sign), shift=True)
        self.hide()

    def hide(self) -> None:
        self._pause.visible = self._slider.visible = False

    def show(self, time: float, duration: float, events: Sequence[Event], *, paused: bool) -> list[str]:
        """Returns the lines that go under it."""
        self._pause.visible, self._slider.visible = True, duration > 0
        self._pause.label = titled("Play" if paused else "Pause", "space")
        self._slider.max = end = max(_step_after(duration), STEP)
        if events is not self._events:
            self._events = events
            times = sorted({_step_after(event.time) for event in events[:MAX_MARKS]})
            self._slider._marks = tuple(GuiSliderMark(value=mark, label=None) for mark in times)
        if time != self._time:  # Otherwise the thumb is left to whoever is dragging it.
            self._time = time
            self._slider.value = end if time >= duration else round(time, 1)  # type: ignore[misc]
        first = max(0, min(sum(event.time <= time for event in events) - LISTED // 2, len(events) - LISTED))
        rows = [
            markup.row(f"{event.time:.1f} s", event.text, Tone.GOOD if event.time <= time else Tone.PLAIN)
            for event in events[first : first + LISTED]
        ]
        return [markup.note(f"At {time:.1f} of {duration:.1f} s"), *rows]

    async def _on_slider(self, event: viser.GuiEvent[viser.GuiSliderHandle[float]]) -> None:
        if event.client and math.isfinite(time := self._slider.value):  # It is also told of our own changes.
            self._post(partial(self._drag, time))

    def _drag(self, time: float) -> None:
        self._time = time
        self._scrub(time)

    def _step(self, sign: int) -> None:
        self._go(round(self._slider.value + sign * STEP, 1))

    def _skip(self, sign: int) -> None:
        stops = [0.0, *(_step_after(event.time) for event in self._events), self._slider.max]
        ahead = [stop for stop in stops[::sign] if sign * (stop - self._slider.value) > STEP / 2]
        if ahead:
            self._go(ahead[0])

    def _go(self, time: float) -> None:
        if self._slider.visible:
            self._slider.value = time = min(max(time, 0.0), self._slider.max)  # type: ignore[misc]
            self._drag(time)


def _step_after(time: float) -> float:
    return round(math.ceil(time / STEP) * STEP, 1)
