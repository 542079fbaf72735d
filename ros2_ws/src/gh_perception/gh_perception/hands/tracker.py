"""Finding a hand in successive frames."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.hands import Hand, HandFrame, Sighting
from gh_perception.hands.frames import Frame


class Tracker(Protocol):
    """Teleoperation needs the wrist, the four knuckles and the thumb and index tips (0, 5, 9, 13, 17, 4 and 8).

    A tracker may leave the other landmarks NaN, and every z zero.
    """

    def track(self, frame: Frame) -> HandFrame: ...

    def close(self) -> None: ...


class MediaPipeTracker:
    """Follows one hand, and stays with it when a second appears. Looking for two would double the cost."""

    def __init__(self, model: Path, stills: bool = False) -> None:
        """With `stills`, each frame is searched afresh."""
        import mediapipe  # Takes two seconds, which a graph without a camera need not spend.

        self._mediapipe, self._milliseconds, self._has_seen_hand = mediapipe, -1, False
        self._stills, vision = stills, mediapipe.tasks.vision
        mode = vision.RunningMode.IMAGE if stills else vision.RunningMode.VIDEO
        try:
            options = vision.HandLandmarkerOptions(
                mediapipe.tasks.BaseOptions(model_asset_buffer=model.read_bytes()), mode
            )
            with _native_logs_hidden():
                self._landmarker = vision.HandLandmarker.create_from_options(options)
                self.track(Frame(0, np.zeros((64, 64, 3), np.uint8)))  # The first call is slow, and logs too.
        except OSError as error:
            raise GhostHandsError(
                f"MediaPipe cannot start: {error}. Run: sudo apt install libegl1 libgles2 libgl1 libglib2.0-0"
            ) from error
        except (RuntimeError, ValueError) as error:
            raise GhostHandsError(
                f"{model}: MediaPipe cannot load it ({' '.join(str(error).split())[:160]}). "
                "Give an undamaged hand_landmarker.task, or leave --hand-model out."
            ) from error

    def track(self, frame: Frame) -> HandFrame:
        height, width = frame.picture.shape[:2]
        self._milliseconds = max(self._milliseconds + 1, frame.stamp // 1_000_000)  # It refuses a repeated time.
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, np.ascontiguousarray(frame.picture))
        with _native_logs_hidden(not self._has_seen_hand):  # The first hand brings a warning about its own graph.
            if self._stills:
                result = self._landmarker.detect(image)
            else:
                result = self._landmarker.detect_for_video(image, self._milliseconds)
        if not result.hand_landmarks:
            return HandFrame(frame.stamp, Sighting.NO_HAND, width, height)
        self._has_seen_hand = True
        pixels = np.array([(p.x * width, p.y * height, p.z * width) for p in result.hand_landmarks[0]])
        metres = np.array([(p.x, p.y, p.z) for p in result.hand_world_landmarks[0]])
        side = result.handedness[0][0]
        hand = Hand(pixels, metres, side.category_name.lower(), side.score)
        return HandFrame(frame.stamp, Sighting.TRACKED, width, height, hand)

    def close(self) -> None:
        self._landmarker.close()


@contextmanager
def _native_logs_hidden(hide: bool = True) -> Iterator[None]:
    """MediaPipe's C++ writes notices straight to standard error and has no switch for them. Its errors are raised."""
    if not hide:
        yield
        return
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
