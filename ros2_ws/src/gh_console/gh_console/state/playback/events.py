"""The moments of an episode that its timeline marks."""

from typing import NamedTuple

from gh_core.clock import seconds
from gh_core.state import Source
from gh_data.streams.bag_streams import BagStreams

EVENT_ROLES = ("joints", "truth", "scene", "command")
_DRIVERS = (Source.HAND, Source.POINTER, Source.POLICY)


class Event(NamedTuple):
    time: float
    """Seconds from the episode's first joint state."""
    text: str


def events_in(streams: BagStreams) -> list[Event]:
    """Grasps, releases, changes of driver, stops and the success, in order."""
    if not (stamps := streams.stamps("joints")):
        return []
    found = [*_grasps(streams), *_handovers(streams)]
    found += [(truth.stamp, "success") for truth in streams.all("truth") if truth.outcome.success][:1]
    return [Event(max(0.0, seconds(stamp - stamps[0])), text) for stamp, text in sorted(found)]


def _grasps(streams: BagStreams) -> list[tuple[int, str]]:
    found, before = [], set[str]()
    for scene in [truth.scene for truth in streams.all("truth")] or streams.all("scene"):
        held = {item.name for item in scene.objects if item.held}
        found += [(scene.stamp, f"grasps the {name}") for name in held - before]
        found += [(scene.stamp, f"releases the {name}") for name in before - held]
        before = held
    return found


def _handovers(streams: BagStreams) -> list[tuple[int, str]]:
    """Holding still between two moves by the same driver is no change."""
    found, before = [], None
    for command in streams.all("command"):
        if command.source in (*_DRIVERS, Source.STOPPED) and command.source is not before:
            if command.source is Source.STOPPED:
                found.append((command.stamp, "stopped"))
            elif before:
                found.append((command.stamp, f"the {command.source.name.lower()} takes over"))
            before = command.source
    return found
