"""The public clips, which are for scoring only."""

import sys
from contextlib import closing
from pathlib import Path
from typing import cast

import cv2

from gh_perception.hands.frames import Frame, Picture
from gh_perception.hands.video import Video

HANDS = Path(__file__).resolve().parents[2] / "shared/data/hands"
CLIPS = HANDS / "clips"
PINCH = range(309, 334)
"""In `palm_to_camera`."""


def clips_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.mp4")) or sys.exit(f"{folder}: no .mp4 clips. Give the folder that holds them.")


def is_held_out(clip: Path) -> bool:
    return clip.stem.endswith("_2")


def frames_at_480(clip: Path) -> list[Frame]:
    """Whole frames, scaled to 480 rows, so that a pixel is as large as at 640x480."""
    with closing(Video(clip)) as video:
        return [resized(frame, round(frame.picture.shape[1] * 480 / len(frame.picture))) for frame in video]


def resized(frame: Frame, width: int) -> Frame:
    return Frame(frame.stamp, cast(Picture, cv2.resize(frame.picture, (width, 480), interpolation=cv2.INTER_AREA)))
