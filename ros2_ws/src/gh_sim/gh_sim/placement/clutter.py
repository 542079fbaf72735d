"""Unlisted objects: light boxes, cylinders and balls that the task says nothing about."""

import colorsys
import math
from collections.abc import Iterable, Sequence

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3, from_rpy
from gh_core.tasks import Task
from gh_core.tasks.objects import TaskObject
from gh_sim.placement.layout_rules import Footprint, room_needed
from gh_sim.placement.layouts import Layout

WIDTH, HEIGHT = (0.02, 0.09), (0.012, 0.06)
MASS = 0.04
GAP = 0.03
"""m from the room that the task needs. Open fingers reach about this far beyond what they grasp."""
UNLIKE = 1.3
"""One of its sides is at least this many times as long, or as short, as each listed object's. Or it would be one."""
ATTEMPTS = 1000


def draw_clutter(task: Task, layout: Layout, random: np.random.Generator) -> list[tuple[TaskObject, SE3]]:
    """If all the task's objects have one colour, so do these."""
    if not task.layout.clutter:
        return []
    taken, colours = room_needed(task, layout), {item.colour for item in task.objects.values()}
    clutter: list[tuple[TaskObject, SE3]] = []
    for _ in range(ATTEMPTS):
        colour = colorsys.hsv_to_rgb(*random.uniform((0, 0, 0.4), 1))
        item = _any_object(next(iter(colours)) if len(colours) == 1 else colour, random)
        x, y, yaw = random.uniform(-1, 1, 3) * (task.layout.wider_reach, task.layout.wider_reach, math.pi)
        place = Footprint([x, y], item.radius)
        if _is_unlike(item, task.objects.values()) and all(place.gap_to(other) > GAP for other in taken):
            clutter.append((item, from_rpy((x, y, item.height / 2), (0, 0, yaw))))
            taken.append(place)
        if len(clutter) == task.layout.clutter:
            return clutter
    raise GhostHandsError(
        f"Task {task.name}: no room for {task.layout.clutter} unlisted objects. Ask for less clutter."
    )


def _any_object(colour: Sequence[float], random: np.random.Generator) -> TaskObject:
    shape = str(random.choice(("box", "cylinder", "sphere"), p=(0.5, 0.35, 0.15)))
    (length, width), height = random.uniform(*WIDTH, 2).tolist(), random.uniform(*HEIGHT)
    size = {"box": (length, width, height), "cylinder": (length, length, height), "sphere": (height,) * 3}[shape]
    return TaskObject.model_validate({"shape": shape, "size": size, "mass": MASS, "colour": colour})


def _is_unlike(item: TaskObject, listed: Iterable[TaskObject]) -> bool:
    ratios = np.log(np.sort([one.size for one in listed]) / np.sort(item.size))
    return bool(np.abs(ratios).max(axis=1).min() >= math.log(UNLIKE))
