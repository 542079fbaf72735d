"""What the user means by `--tracker` and `--hand-model`."""

from enum import StrEnum

from gh_core.errors import GhostHandsError
from gh_perception.hands.model_store import hand_model
from gh_perception.hands.tinytrack import TinyTracker
from gh_perception.hands.tracker import MediaPipeTracker, Tracker


class TrackerName(StrEnum):
    MEDIAPIPE = "mediapipe"
    TINY = "tiny"


def open_tracker(name: str, own_model: str = "") -> Tracker:
    if _parse(name) is TrackerName.TINY:
        return TinyTracker(own_model)
    return MediaPipeTracker(hand_model(own_model))


def check_tracker(name: str, own_model: str) -> None:
    """Quickly: it fetches nothing, and does not load MediaPipe."""
    if _parse(name) is TrackerName.TINY:
        TinyTracker(own_model).close()
    elif own_model:
        hand_model(own_model)


def _parse(name: str) -> TrackerName:
    try:
        return TrackerName(name.strip().lower())
    except ValueError:
        raise GhostHandsError(f"Tracker {name!r}: no such tracker. Choose from: {', '.join(TrackerName)}.") from None
