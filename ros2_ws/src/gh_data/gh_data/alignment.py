"""Puts a bag's streams on the policy's grid, by header stamp, through the sampler that the live policy uses."""

from collections import defaultdict
from functools import partial

from gh_core.clock import POLICY_PERIOD, SECOND, nanoseconds, seconds
from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.ros.interfaces import command_from_message, scene_from_message
from gh_core.ros.messages import joints_from_message, tool_from_message, wrench_from_message
from gh_core.state import Command, Observation, Source
from gh_core.streams import ObservationStreams, Stream
from gh_data.bag.definitions import read
from gh_data.bag.records import Record, Topic
from gh_data.channels import OBSERVED, Channel, ChannelMatcher, episode_channels

MAX_DURATION = 3600 * SECOND


def _phase(scenes: list[int]) -> int:
    """A stamp on the grid: exactly on scenes that keep perfect time, and just after 19 in 20 of those that jitter.

    A tick a microsecond ahead of a scene would see the previous one, a whole period old.
    """
    half = POLICY_PERIOD // 2
    offsets = sorted((stamp - scenes[0] + half) % POLICY_PERIOD - half for stamp in scenes)
    return scenes[0] + offsets[len(offsets) * 19 // 20]


class Aligner:
    """Takes a bag's records in any order. Errors leave it to the caller to name the bag."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._channels = episode_channels(robot)
        self._match = ChannelMatcher(self._channels[role] for role in (*OBSERVED, "teleop", "policy"))
        self._streams = ObservationStreams()
        self._requests: defaultdict[Source, Stream[Command]] = defaultdict(Stream)
        self._topics: dict[Topic, Channel | None] = {}

    def add(self, record: Record) -> None:
        channel = self._topics[record.topic] = self._match(record.topic)
        match channel and channel.role:
            case "tool":
                self._streams.tool.add(read(record, tool_from_message))
            case "joints":
                self._streams.joints.add(read(record, partial(joints_from_message, robot=self._robot)))
            case "wrench":
                self._streams.wrench.add(read(record, wrench_from_message))
            case "scene":
                self._streams.scene.add(read(record, scene_from_message))
            case "command":
                self._streams.command.add(read(record, command_from_message))
            case "teleop" | "policy":
                request = read(record, command_from_message)
                self._requests[request.source].add(request)

    def frames(self) -> list[tuple[Observation, Command]]:
        """From when every stream has begun until the first sensor ends, in step with the scenes."""
        self._check_topics()
        streams = self._streams
        sensors = (streams.tool, streams.joints, streams.wrench, streams.scene)
        begun = max(stream.samples[0].stamp for stream in (*sensors, streams.command))
        start = begun + (_phase([scene.stamp for scene in streams.scene.samples]) - begun) % POLICY_PERIOD
        end = min(stream.samples[-1].stamp for stream in sensors)
        if end - start > MAX_DURATION:
            raise GhostHandsError(f"spans {seconds(end - start):.0f} s; the limit is {seconds(MAX_DURATION):.0f} s.")
        if end - start < POLICY_PERIOD:
            raise GhostHandsError("its streams overlap for less than two frames. Are all stamped by one clock?")
        observations = map(streams.at, range(start, end + 1, POLICY_PERIOD))
        return [(seen, self._reply_to(seen)) for seen in observations if seen is not None]

    def _reply_to(self, seen: Observation) -> Command:
        """The driving source's newest request before the next tick, or else the applied command."""
        deadline = seen.stamp + POLICY_PERIOD - 1
        applied = self._streams.command.at(deadline) or seen.command
        request = self._requests[applied.source].at(deadline)
        oldest = applied.stamp - nanoseconds(self._robot.limits.command_timeout) - POLICY_PERIOD
        return request if request is not None and request.stamp >= oldest else applied

    def _check_topics(self) -> None:
        wanted = [self._channels[role] for role in OBSERVED]
        if missing := [channel for channel in wanted if channel not in self._topics.values()]:
            names = ", ".join(channel.stored_name for channel in missing)
            raise GhostHandsError(f"no messages on {names}. {self._advice(missing)}")
        for channel in wanted:
            if len(rivals := {topic.name for topic, match in self._topics.items() if match == channel}) > 1:
                raise GhostHandsError(f"{' and '.join(sorted(rivals))} could each be {channel.name}; keep only one.")

    def _advice(self, missing: list[Channel]) -> str:
        others = sorted(topic for topic, match in self._topics.items() if match is None)
        for channel in missing:
            if channel.from_driver and (alike := [topic.name for topic in others if topic.type == channel.type]):
                key = "joint_states" if channel.role == "joints" else channel.role
                return f"The bag has {', '.join(alike)}; set topics.{key} in a robot profile and pass --robot."
        names = sorted({topic.name for topic in self._topics})
        listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
        return f"The bag has {listed}; record the missing topics too." if names else "The bag is empty."
