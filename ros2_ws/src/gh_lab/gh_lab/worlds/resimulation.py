"""Feeds an episode's applied commands to the simulator, blind, and measures how far the result strays."""

import math
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gh_control.controller import PERIOD
from gh_control.kinematics import Kinematics
from gh_control.torque.motor_model import Experience
from gh_core.clock import SECOND, seconds
from gh_core.errors import GhostHandsError
from gh_core.poses import pose_of
from gh_core.robot import Robot
from gh_core.state import Command, Outcome, Scene, ToolFrame
from gh_core.tasks import Task
from gh_data.datasets.alignment import MAX_DURATION
from gh_data.episode import as_recorded, read_episode
from gh_data.streams.bag_streams import BagStreams, read_streams
from gh_sim.physics import PHYSICS_RATE
from gh_sim.simulator import Simulator

ROUNDING = 1e-9
"""m or rad. Poses this near are the same but for rounding."""


@dataclass(frozen=True)
class Stray:
    tool: list[float]
    """From each recorded tool position, m."""
    objects: dict[str, float]
    """At the end, m."""
    recorded: Outcome | None
    simulated: Outcome | None
    """Both are None in a scene without goals."""

    def summary(self) -> dict[str, Any]:
        return {
            "tool_max_m": max(self.tool),
            "tool_rms_m": math.hypot(*self.tool) / math.sqrt(len(self.tool)),
            "objects_m": self.objects,
            "recorded": self.recorded and asdict(self.recorded),
            "simulated": self.simulated and asdict(self.simulated),
        }

    def __str__(self) -> str:
        summary, worst = self.summary(), max(self.objects, key=self.objects.__getitem__)
        before, now = (
            "unknown" if one is None else one.failure or "success" for one in (self.recorded, self.simulated)
        )
        return (
            f"The tool strays by {1000 * summary['tool_rms_m']:.2f} mm RMS, and {1000 * summary['tool_max_m']:.2f} mm "
            f"at most. The {worst} ends {1000 * self.objects[worst]:.2f} mm from where it did."
        ) + (f" Recorded: {before}. Simulated: {now}." if self.simulated else "")


def resimulate(bag: Path, task: Task, robot: Robot, motor_model: Experience | None) -> Stray:
    """`task` serves for a bag without `episode.json`. Without the truth, perceived poses stand in for it."""
    if episode := read_episode(bag):
        task = episode.task
        if episode.layouts > 1:
            raise GhostHandsError(f"{bag}: the layout was reset during it, so it cannot be simulated in one go.")
    streams = read_streams(bag, as_recorded(robot, read_episode(bag)), ("tool", "joints", "command", "scene", "truth"))
    try:
        truths = streams.all("truth")
        scenes = [truth.scene for truth in truths] or streams.all("scene")
        scenes = [scene for scene in scenes if scene.by_name().keys() == task.objects.keys()]
        _check(streams, scenes, task)
        with closing(Simulator(task, robot)) as sim:
            sim.use_motor_model(motor_model)
            _start(sim, streams, scenes[0], truths[0].seed if truths else None)
            stray = _follow(sim, Kinematics(robot), streams, scenes, truths[-1].outcome if truths else None)
            return stray if task.goals else replace(stray, recorded=None, simulated=None)
    except GhostHandsError as error:
        raise GhostHandsError(f"{bag}: {error}") from error


def _check(streams: BagStreams, scenes: list[Scene], task: Task) -> None:
    roles = ("tool", "joints", "command")
    if missing := [streams.channels[role].stored_name for role in roles if not streams.stamps(role)]:
        raise GhostHandsError(f"no messages on {', '.join(missing)}.")
    if not scenes:
        raise GhostHandsError(f"it never shows just the objects of the task {task.name}; pass --task.")
    stamps = [scenes[0].stamp, scenes[-1].stamp, *(stamp for role in roles for stamp in streams.stamps(role))]
    if max(stamps) - min(stamps) > MAX_DURATION:
        raise GhostHandsError(f"its stamps span more than the limit of {seconds(MAX_DURATION):.0f} s.")
    poses = [
        *(item.pose for item in scenes[0].objects),
        *(one.pose for role in ("tool", "command") for one in streams.all(role)),
    ]
    if not all(math.isfinite(value) for pose in poses for value in pose):
        raise GhostHandsError("it holds a pose with NaN or infinity.")


def _start(sim: Simulator, streams: BagStreams, scene: Scene, seed: int | None) -> None:
    """By the episode's own reset, if that gives its layout, which hidden goals may not. Else from its first poses.

    Those were taken after the objects had settled by 0.01 mm, and contacts magnify that a hundredfold.
    """
    positions = streams.unpack("joints", streams.packed["joints"].samples[0]).positions
    if seed is not None and seed >= 0:
        for wider in (False, True):
            sim.reset(seed, wider=wider)
            drawn = sim.judge(0).scene.by_name()
            if math.dist(sim.joints(0).positions, positions) < ROUNDING and all(
                item.transform.isApprox(drawn[item.name].transform, ROUNDING) for item in scene.objects
            ):
                return
    sim.start_from({item.name: item.transform for item in scene.objects}, positions, 0)


def _follow(
    sim: Simulator, kinematics: Kinematics, streams: BagStreams, scenes: list[Scene], recorded: Outcome | None
) -> Stray:
    first = streams.unpack("joints", streams.packed["joints"].samples[0])
    target, steps, tool, truth = first.positions, 0, [], sim.judge(0)
    for event in sorted([*streams.all("tool"), *scenes[1:], *streams.all("command")], key=lambda item: item.stamp):
        due = max(round((event.stamp - first.stamp) * PHYSICS_RATE / SECOND), steps)
        sim.step(due - steps)
        steps = due
        if isinstance(event, Command):
            target = kinematics.inverse(event.transform, target)
            sim.aim(target, PERIOD)
            sim.grip(event.opening, event.grip_force)
        elif isinstance(event, ToolFrame):
            tool.append(pose_of(kinematics.forward(sim.joints(0).positions)).distance_to(event.pose))
        else:
            truth = sim.judge(event.stamp)
    ends = scenes[-1].by_name()
    objects = {item.name: item.pose.distance_to(ends[item.name].pose) for item in truth.scene.objects}
    return Stray(tool, objects, recorded, truth.outcome)
