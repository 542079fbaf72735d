"""Open-loop motions, worked out from the true poses, with a record of how perception did in every frame."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from gh_control.motion.coordinates import Coordinates
from gh_core.poses import pose_of, wrap
from gh_core.robot import load_robot
from gh_core.state import Command, Source
from gh_core.tasks import Task, load_task
from gh_lab.worlds.lockstep import Lockstep

OPEN = 0.08


class Error(NamedTuple):
    mm: float
    degrees: float
    held: bool


class Bench:
    def __init__(self, world, seed):
        world.reset(seed)
        self.world, self.at, self.opening = world, Coordinates.of(world.observe().tool_frame), OPEN

    def true(self, name):
        return self.world.truth().scene.by_name()[name].transform

    def seen(self, name):
        return self.world.observe().scene.by_name()[name]

    def error(self, name):
        seen, true = self.seen(name), self.true(name)
        angle = self.world.task.objects[name].symmetries.angle_between(seen.transform, true.rotation)
        return Error(1000 * math.dist(seen.transform.translation, true.translation), math.degrees(angle), seen.held)

    def on(self, name, point=(0, 0, 0), turn=0.0):
        """The tool at a point of the object's frame, and square with that."""
        frame = self.true(name)
        return Coordinates(*frame.act(np.array(point, float)), wrap(pose_of(frame).yaw + turn, 2))

    def go(self, goal=None, speed=0.3, wait=2, **changes):
        """In a straight line. Returns each object's error in each frame."""
        start, self.at = np.array(self.at), (goal or self.at)._replace(**changes)
        way, errors = self.at - start, {name: [] for name in self.world.task.objects}
        steps = max(math.ceil(10 * max(np.linalg.norm(way[:3]) / speed, np.abs(way[3:]).max() / 1.2)), 1)
        for step in range(1, steps + wait + 1):
            tool = Coordinates(*(start + way * min(step / steps, 1))).transform()
            self.world.request(Command(0, Source.POLICY, tool, self.opening))
            self.world.step()
            for name in self.world.observe().scene.by_name():
                errors[name].append(self.error(name))
        return {name: Error(*np.array(rows).T) for name, rows in errors.items() if rows}

    def shift(self, way, speed=0.3):
        return self.go(Coordinates(*np.add(self.at[:3], way), *self.at[3:]), speed)

    def reach(self, goal):
        self.go(goal, wait=0, z=goal.z + 0.12)
        return self.go(goal, 0.2)

    def grip(self, opening=0.0):
        """For half a second. The fingers take at most 0.35 s."""
        self.opening = opening
        return self.go(wait=4)

    def carry(self, name, position):
        way = np.subtract(position, self.true(name).translation)
        self.shift((*way[:2], 0))
        return self.shift((0, 0, way[2]), 0.2)


@cache
def _shipped(name, robot):
    return Lockstep(load_task(name), load_robot(robot))


@pytest.fixture
def shipped():
    """`shipped(task, seed)`, with the simulator's usual error in the calibration."""
    return lambda name, seed: Bench(_shipped(name, "panda" if name == "stand_bottle" else "gantry"), seed)


@pytest.fixture
def bench():
    """`bench(**objects)`, each with the keys of a task file."""

    def make(seed=0, **objects):
        objects = {name: {"mass": 0.1, "colour": (0.8, 0.2, 0.2), **keys} for name, keys in objects.items()}
        task = Task.model_validate({"format_version": 2, "name": "bench", "objects": objects})
        return Bench(Lockstep(task, load_robot()), seed)

    return make
