"""Lets a person watch one worker's episodes at a speed of their choice. Watching changes no result."""

import contextlib
import math
import queue
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gh_control.torque.model_servo import ModelServo
from gh_core.clock import POLICY_RATE
from gh_core.practice import Glimpse
from gh_core.state import ToolFrame
from gh_lab.workers.pool import SPAWN
from gh_lab.worlds.lockstep import Lockstep
from gh_perception.scene.outlines import with_outlines
from gh_perception.scene.tracker import SceneTracker

FRAME_TIME = 1 / 15
"""s of wall time between glimpses, at the least."""

_window: "Window | None" = None


class Window:
    """Shared by the page's process and the workers. Whichever worker begins an episode while it is free is shown."""

    def __init__(self) -> None:
        self._glimpses = SPAWN.Queue(maxsize=2)
        self._speed = SPAWN.RawValue("d", 0.0)
        self._closed = SPAWN.RawValue("b", 0)
        self.stage = SPAWN.Lock()

    @property
    def speed(self) -> float:
        """Simulated over wall seconds. Zero while nobody is watching, and infinite for flat out."""
        return 0.0 if self._closed.value else float(self._speed.value)

    def set_speed(self, speed: float) -> None:
        self._speed.value = speed

    def close(self) -> None:
        """The episode being shown finishes flat out, so that Ctrl-C need not wait for it."""
        self._closed.value = 1

    def install(self) -> None:
        """In each worker."""
        global _window  # noqa: PLW0603  Locks and queues reach a worker only as it starts, not with each job.
        _window = self
        self._glimpses.cancel_join_thread()

    def offer(self, glimpse: Glimpse) -> None:
        with contextlib.suppress(queue.Full):
            self._glimpses.put_nowait(glimpse)

    def take(self, timeout: float) -> Glimpse | None:
        try:
            glimpse: Glimpse = self._glimpses.get(timeout=timeout)
        except queue.Empty:
            return None
        return glimpse


@contextlib.contextmanager
def onlooker(lockstep: Lockstep, activity: str) -> Iterator[Callable[[], None]]:
    """The function to call after each policy step of one episode."""
    if _window is None or not _window.stage.acquire(block=False):
        yield lambda: None
        return
    try:
        yield _Onlooker(_window, lockstep, activity).show
    finally:
        _window.stage.release()


class _Onlooker:
    """A skill renders only when it looks, so the view between looks has a tracker and camera noise of its own."""

    def __init__(self, window: Window, lockstep: Lockstep, activity: str) -> None:
        self._window, self._lockstep, self._activity = window, lockstep, activity
        self._tracker, self._noise = SceneTracker(lockstep.task, lockstep.robot), np.random.default_rng(0)
        self._stepped = self._shown = 0.0

    def show(self) -> None:
        if not (speed := self._window.speed):
            return
        time.sleep(max(self._stepped + 1 / POLICY_RATE / speed - time.monotonic(), 0))
        self._stepped = time.monotonic()
        if self._stepped > self._shown + FRAME_TIME:
            self._shown = self._stepped
            self._window.offer(self._glimpse())

    def _glimpse(self) -> Glimpse:
        lockstep = self._lockstep
        seen, sim = lockstep.observe(), lockstep.sim
        images = replace(sim.capture(seen.stamp, self._noise), segmentation=None)
        scene = self._tracker.update(images, ToolFrame(seen.stamp, seen.tool_frame), seen.joints.opening)
        truth = lockstep.truth().scene
        return Glimpse(
            lockstep.task.name,
            self._activity,
            seen.joints,
            truth,
            with_outlines(
                scene, lockstep.task, images.intrinsics, seen.tool_frame * lockstep.robot.hand_eye.transform()
            ),
            images.colour,
            sim.effort_use(),
            math.hypot(*seen.wrench.force),
            seen.command.grip_force * any(item.held for item in truth.objects),
            sim.servo.payload if isinstance(sim.servo, ModelServo) else 0.0,
        )
