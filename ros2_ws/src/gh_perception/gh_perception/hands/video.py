"""Video files: read frame by frame, or played at their own rate as if they were a camera."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2

from gh_core.clock import CONTROL_RATE, SECOND, nanoseconds, seconds
from gh_core.errors import GhostHandsError
from gh_perception.hands.frames import MAX_SIDE, Frame, Picture

DECODE_AHEAD = nanoseconds(0.010)
"""A frame is decoded this long before it is due: any sooner would compete with the last frame's trip to the arm."""

REWIND_PAUSE = nanoseconds(0.4)
"""Long enough for teleoperation to take the cut from last frame to first as a lost hand."""

# A bad file gets our one line, not FFmpeg's too. OpenCV reads this once, when any video is first read or written.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


class Video:
    def __init__(self, path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113  # Unlike pathlib, it takes any name without raising.
            raise GhostHandsError(f"{path}: no such video file.")
        self.path = path
        self._capture = self._open()
        width, height = (self._capture.get(key) for key in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if max(width, height) > MAX_SIDE:
            raise GhostHandsError(f"{path}: {width:.0f}x{height:.0f} is over {MAX_SIDE} pixels a side; scale it down.")
        if not self.skip():
            raise GhostHandsError(f"{path}: not a video that OpenCV can read. Convert it to MP4 (H.264).")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0.1 <= rate <= 480 else float(CONTROL_RATE)  # Browsers' WebM files claim 1000.
        self.length = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        """Frames, as the header claims."""
        self.rewind()

    def __iter__(self) -> Iterator[Frame]:
        """The remaining frames, stamped from the start of the video."""
        while (picture := self.read()) is not None:
            yield Frame(self.time_of(self.position - 1), picture)

    def time_of(self, index: int) -> int:
        return round(index * SECOND / self.rate)

    def read(self) -> Picture | None:
        decoded, bgr = self._capture.read()
        self.position += 1
        return cast(Picture, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB, dst=bgr)) if decoded else None

    def skip(self) -> bool:
        self.position += 1
        return self._capture.grab()

    def rewind(self) -> None:
        self.close()
        self._capture = self._open()

    def close(self) -> None:
        self._capture.release()

    def _open(self) -> cv2.VideoCapture:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self.position = 0
        return cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])


class VideoCamera:
    """Plays a video over and over. A frame is stamped with when it was due, and overtaken frames are skipped."""

    def __init__(self, path: Path) -> None:
        self._video = Video(path)
        self._start: int | None = None

    def newest(self, timeout: float) -> Frame | None:
        video, now = self._video, time.time_ns()
        start = self._start = now if self._start is None else self._start
        while start + video.time_of(video.position + 1) <= time.time_ns() and video.skip():
            pass
        due = start + video.time_of(video.position)
        if due - DECODE_AHEAD > now + nanoseconds(timeout):
            time.sleep(timeout)
            return None
        _sleep_until(due - DECODE_AHEAD)
        picture = video.read()
        if picture is None:
            video.rewind()
            self._start = time.time_ns() + REWIND_PAUSE
            return None
        _sleep_until(due)
        return Frame(due, picture)

    def absence(self) -> str:
        return f"{self._video.path.name} gives no pictures; is the file still there?"

    def close(self) -> None:
        self._video.close()


def _sleep_until(stamp: int) -> None:
    time.sleep(max(0.0, seconds(stamp - time.time_ns())))
