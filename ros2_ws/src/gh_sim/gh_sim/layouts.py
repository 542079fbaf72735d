"""Seeded starting poses for a task's objects."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.poses import Pose
from gh_core.tasks import Task

Layout = Mapping[str, Pose]

MAX_SEED = 2**63 - 1
ATTEMPTS = 2000
GAP = 0.005
"""m between the circles around any two objects."""


def draw_layout(task: Task, seed: int, *, wider: bool = False) -> Layout:
    if not 0 <= seed <= MAX_SEED:
        raise GhostHandsError(f"Layout seed {seed} is out of range; use 0 to {MAX_SEED}.")
    random = np.random.default_rng(seed)
    reach = task.layout.wider_reach if wider else task.layout.reach
    for _ in range(ATTEMPTS):
        draws = random.uniform(-1, 1, (len(task.objects), 3)).tolist()
        layout = {
            name: Pose(x * reach, y * reach, item.height / 2, yaw * math.pi)
            for (name, item), (x, y, yaw) in zip(task.objects.items(), draws, strict=True)
        }
        if is_valid(task, layout):
            return layout
    raise GhostHandsError(f"Task {task.name}: no layout fits. Raise layout.reach, or lower min_carry or min_turn.")


def is_valid(task: Task, layout: Layout) -> bool:
    """Nothing overlaps, and every goal needs a real carry and a real turn."""
    radius = {name: math.hypot(*item.size[:2]) / 2 for name, item in task.objects.items()}
    return all(
        layout[one].planar_distance_to(layout[other]) >= radius[one] + radius[other] + GAP
        for one, other in combinations(layout, 2)
    ) and all(
        layout[goal.move].planar_distance_to(layout[goal.onto]) >= task.layout.min_carry
        and abs(task.turn_needed(goal, layout[goal.move], layout[goal.onto])) >= task.layout.min_turn
        for goal in task.goals
    )
