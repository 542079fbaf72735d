"""A task's first layouts in the simulator, with the arm at home."""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gh_core.clock import POLICY_RATE
from gh_core.geometry.transforms import SE3
from gh_core.robot import Robot
from gh_core.tasks import Task
from gh_lab.worlds.lockstep import Lockstep
from gh_lab.worlds.overview import overview
from gh_sim.placement.layouts import Layout, draw_layout

LAYOUTS = 12
PICTURED = 4
ASIDE = 0.8
"""rad. From straight behind, an arm hides the table."""
SETTLE = POLICY_RATE // 2
"""Steps in which what cannot stand has begun to fall."""


class Sample(NamedTuple):
    layout: Layout
    settled: dict[str, SE3]
    seen: set[str]
    """What perception has found by then."""
    wrist: NDArray[np.uint8] | None
    overview: NDArray[np.uint8] | None


def survey(task: Task, robot: Robot, *, pictures: bool) -> list[Sample]:
    with closing(Lockstep(task, robot)) as lockstep:
        return [_sample(lockstep, seed, pictured=pictures and seed < PICTURED) for seed in range(LAYOUTS)]


def _sample(lockstep: Lockstep, seed: int, *, pictured: bool) -> Sample:
    lockstep.reset(seed)
    wrist, outside = (lockstep.sim.capture(0).colour, overview(lockstep.sim, ASIDE)) if pictured else (None, None)
    seen = set()
    for _ in range(SETTLE):
        lockstep.step()
        seen = set(lockstep.observe().scene.by_name())
        lockstep.looking = len(seen) < len(lockstep.task.objects)
    settled = {item.name: item.transform for item in lockstep.truth().scene.objects}
    return Sample(draw_layout(lockstep.task, seed), settled, seen, wrist, outside)
