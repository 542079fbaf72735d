"""One episode of a learned policy with one tuning, and its score."""

import contextlib
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from gh_control.torque.model_servo import ModelServo
from gh_control.torque.motor_model import Experience
from gh_core.files.documents import Document
from gh_core.robot import Robot
from gh_core.state import Command, Wrench
from gh_core.tasks import Task
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.practice.watching import onlooker
from gh_lab.worlds.lockstep import Sample
from gh_lab.worlds.pybullet import PyBulletWorld
from gh_lab.worlds.world import shared_world, world_type
from gh_policy.checkpoint import Checkpoint
from gh_policy.loading import make_policy
from gh_policy.tuning.parameters import Tuning

FAILURE_COST = 1.0
"""As much as taking e times as long, on top of the time that was allowed."""
NEAR_MISS_COST = 0.6
"""At the edge of the strict tolerance. Failures are rare, and this tells from every attempt how likely one is."""
FORCE_WEIGHT = 1.5
"""Against time's 1. `learn` has already dropped the pauses, and a policy that hurries is rougher than the person."""
LEAST_FORCE = 1.0
"""N. Any less is as gentle, and an arm without a force sensor reads none."""


class Episode(NamedTuple):
    seed: int
    tuning: Tuning | None
    experience: Experience | None
    """None for the plain servo."""
    activity: str
    learning: bool = False
    patience: float = math.inf
    """s after which it is given up as failed, if that is before the task's own limit."""


class Result(Document):
    seed: int
    success: bool
    """Strict."""
    failure: str = ""
    seconds: float
    peak_force: float
    """At the wrist, N."""
    cost: float
    """A weighted sum of the logarithms of time and force, so that their units do not matter, and the risk."""


class Played(NamedTuple):
    result: Result
    gained: Experience | None

    @property
    def seconds(self) -> float:
        return self.result.seconds


class PeakForce:
    """A listener. It hears the force sensor as a bag does, so that a demonstration can be measured alike."""

    def __init__(self) -> None:
        self.newtons = 0.0

    def add(self, sample: Sample, /) -> None:
        if isinstance(sample, Wrench):
            self.newtons = max(self.newtons, math.hypot(*sample.force))

    def add_request(self, command: Command, /) -> None:
        pass


@dataclass(frozen=True)
class EpisodeJob:
    checkpoint: Checkpoint
    task: Task
    robot: Robot

    def __call__(self, episode: Episode) -> Played:
        description = self.checkpoint.description.model_copy(update={"tuning": episode.tuning})
        policy = make_policy("The policy", replace(self.checkpoint, description=description), self.task, self.robot)
        world, peak = shared_world(self.task, self.robot, world_type(self.task).views[0]), PeakForce()
        lockstep = world.lockstep if isinstance(world, PyBulletWorld) else None
        if lockstep:
            lockstep.sim.use_motor_model(episode.experience, learning=episode.learning)
            lockstep.sense(policy.cameras, scene=policy.uses_scene)
        with onlooker(lockstep, episode.activity) if lockstep else contextlib.nullcontext(lambda: None) as show:

            def is_too_slow() -> bool:
                show()
                return world.elapsed >= episode.patience

            rollout = roll_out(world, policy, episode.seed, peak, is_too_slow)
        success = rollout.outcome.strict_success
        seconds = rollout.seconds if success else min(episode.patience, self.task.time_limit)
        tolerance = max(self.task.tolerance(goal, strict=True) for goal in self.task.goals)
        risk = (
            NEAR_MISS_COST * min(rollout.outcome.error / tolerance, 1) ** 2
            if success
            else NEAR_MISS_COST + FAILURE_COST
        )
        result = Result(
            seed=episode.seed,
            success=success,
            failure=rollout.outcome.failure,
            seconds=rollout.seconds,
            peak_force=peak.newtons,
            cost=math.log(seconds) + FORCE_WEIGHT * math.log(max(peak.newtons, LEAST_FORCE)) + risk,
        )
        servo = lockstep.sim.servo if lockstep and episode.learning else None
        return Played(result, servo.gained if isinstance(servo, ModelServo) else None)
