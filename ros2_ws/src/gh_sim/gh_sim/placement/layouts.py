"""Seeded starting poses for a task's objects."""

import math
from collections.abc import Mapping

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.geometry.solids import distance
from gh_core.geometry.transforms import SE3, about_z, from_rpy
from gh_core.poses import Pose, object_transform
from gh_core.tasks import Task
from gh_core.tasks.objects import TaskObject, as_range
from gh_sim.placement.layout_rules import find_misfits

Layout = Mapping[str, SE3]

MAX_SEED = 2**63 - 1
ATTEMPTS = 3000
CROWDED = 40
PROBE = 0.0005
"""m between the points that look for a container's floor."""


def draw_layout(task: Task, seed: int, *, wider: bool = False) -> Layout:
    if not 0 <= seed <= MAX_SEED:
        raise GhostHandsError(f"Layout seed {seed} is out of range; use 0 to {MAX_SEED}.")
    random = np.random.default_rng(seed)
    reach = task.layout.wider_reach if wider else task.layout.reach
    places: dict[str, Pose] = {}
    alone: dict[str, SE3] = {}
    misfits = set(task.objects)
    for attempt in range(ATTEMPTS):
        if attempt > CROWDED:  # On a crowded table, moving several at once upsets as many as it settles.
            misfits = {str(random.choice(sorted(misfits)))}
        draws = random.uniform(-1, 1, (len(task.objects), 3)).tolist()
        for (name, item), draw in zip(task.objects.items(), draws, strict=True):
            if name in misfits:  # Drawing all of them again would almost never fit ten cubes.
                places[name] = _place(item, draw, reach)
                alone[name] = on_the_table(task, name, places[name])
        layout = _stood(task, places, alone)
        if not (misfits := find_misfits(task, layout)):
            return layout
    raise GhostHandsError(
        f"Task {task.name}: no layout fits {' and '.join(sorted(misfits))}. "
        "Raise layout.reach, widen an `at`, or lower gap, min_carry or min_turn."
    )


def on_the_table(task: Task, name: str, place: Pose) -> SE3:
    """Tilted as it starts. The height of `place` is not read."""
    item = task.objects[name]
    if not (item.model or any(item.tilt)):
        return object_transform(place._replace(z=item.height / 2))
    tilt = from_rpy((0, 0, 0), (*item.tilt, 0))
    parts = jointed(task, name, tilt).items()
    depth = max(task.objects[part].extent(at.rotation) - at.translation[2] for part, at in parts)
    return object_transform(place._replace(z=depth)) * tilt


def jointed(task: Task, name: str, frame: SE3) -> dict[str, SE3]:
    """The object at `frame`, and all that is jointed to it, as that starts."""
    frames = {name: frame}
    for part, item in task.objects.items() if task.objects[name].model else ():
        if item.joint and item.joint.parent == name:
            frames |= jointed(task, part, frame * item.joint.transform(item.joint.start))
    return frames


def _place(item: TaskObject, draw: list[float], reach: float) -> Pose:
    """Each of `draw` runs from -1 to 1."""
    anywhere = (0.0, 0.0) if item.support else (-reach, reach)
    ranges = (*(map(as_range, item.at) if item.at else (anywhere,) * 2), item.yaw_range or (-math.pi, math.pi))
    x, y, yaw = ((low + high) / 2 + share * (high - low) / 2 for share, (low, high) in zip(draw, ranges, strict=True))
    return Pose(x, y, 0.0, yaw)


def _stood(task: Task, places: Mapping[str, Pose], alone: Layout) -> Layout:
    """`alone` is where each would be if it stood on the table."""
    frames: dict[str, SE3] = {}
    while waiting := [name for name, item in task.objects.items() if name not in frames and not item.joint]:
        for name in waiting:
            support, frame = task.objects[name].support, alone[name]
            if support is None:
                frames |= jointed(task, name, frame)
            elif support in frames:
                frames |= jointed(task, name, _surface(task, name, frames[support], places[name]) * frame)
    return {name: frames[name] for name in task.objects}


def _surface(task: Task, name: str, under: SE3, place: Pose) -> SE3:
    """The level frame that the object stands on: the top of its support, or the first thing inside it."""
    item = task.objects[name]
    support = task.objects[item.support or name]
    x, y, z = under.translation.tolist()
    turn, top = about_z(math.atan2(*under.rotation[1::-1, 0])), z + support.extent(under.rotation, (0, 0, 1))
    if item.starts_in:
        heights = np.arange(top, z - support.extent(under.rotation) - PROBE / 2, -PROBE)
        column = np.outer(heights - z, (0, 0, 1)) + turn @ (place.x, place.y, 0)
        free = distance(support.solids, column @ under.rotation) > -1e-9
        floors = np.flatnonzero(free[:-1] & ~free[1:])
        top = float(heights[floors[0]] if len(floors) else heights[-1])
    return SE3(turn, np.array((x, y, top)))
