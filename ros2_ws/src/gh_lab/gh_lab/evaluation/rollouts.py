"""One policy on one layout."""

import contextlib
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gh_control.torque.motor_model import motor_model_for
from gh_core.clock import POLICY_RATE
from gh_core.robot import Robot
from gh_core.state import Failure
from gh_core.tasks import Task
from gh_lab.evaluation.scores import Rollout
from gh_lab.evaluation.suites import Suite
from gh_lab.worlds.lockstep import Listener, Observe
from gh_lab.worlds.pybullet import PyBulletWorld
from gh_lab.worlds.world import World, shared_world
from gh_policy.loading import LoadedPolicy, checkpoint_named, make_policy
from gh_policy.skill.steps import Skill

IDLE_TIME = 2.0
"""s. A policy that has been silent this long has finished."""


class Trial(NamedTuple):
    policy: str
    suite: Suite
    observe: Observe
    seed: int


def roll_out(
    world: World,
    policy: LoadedPolicy | Skill,
    seed: int,
    listener: Listener | None = None,
    each_step: Callable[[], object] = lambda: None,
    suite: Suite = Suite.HELD_OUT,
) -> Rollout:
    """It ends early if `each_step` returns true."""
    world.reset(seed, suite, listener)
    policy.reset()
    idle, patience = 0, POLICY_RATE * IDLE_TIME
    while not world.is_over() and (idle < patience or _is_settling(world)):
        command = policy.act(world.observe())
        idle = 0 if command else idle + 1
        world.looking = policy.looking
        world.step(command)
        if each_step():
            break
    return Rollout(seed, world.judge().outcome, world.elapsed, world.disturbed, measured=world.task.world is None)


def _is_settling(world: World) -> bool:
    """Every goal is met, but not yet at rest: a tall tower sways for a while."""
    truth = world.judge()
    step = world.task.current_step(truth.scene)
    return step is not None and step.done and truth.outcome.failure == Failure.TIMED_OUT


class TrialJob:
    """It reads the policies' files once, and carries them to the workers."""

    def __init__(self, task: Task, robot: Robot, policies: Iterable[str], motor_model: str = "") -> None:
        """`motor_model` takes the place of a checkpoint's own."""
        if motor_model:
            task.refuse_other_world("a motor model")
        self._task, self._robot = task, robot
        self._checkpoints = {name: checkpoint_named(name) for name in policies}
        self._motor_models = {name: motor_model_for(name, motor_model, robot) for name in self._checkpoints}

    def policy(self, name: str) -> LoadedPolicy:
        """A new one each time, so that nothing that it remembers can depend on how trials are shared out."""
        policy = make_policy(name, self._checkpoints[name], self._task, self._robot)
        if policy.cameras:
            self._task.refuse_other_world("a policy that needs images")
        return policy

    def __call__(
        self, trial: Trial, listener: Listener | None = None, each_step: Callable[[], object] = lambda: None
    ) -> Rollout:
        with contextlib.redirect_stdout(sys.stderr):  # A user's policy may print, and stdout is for results.
            world, policy = shared_world(self._task, self._robot, trial.observe), self.policy(trial.policy)
            if isinstance(world, PyBulletWorld):
                world.lockstep.sim.use_motor_model(self._motor_models[trial.policy])
                cameras = self._robot.cameras if listener else policy.cameras
                world.lockstep.sense(cameras, scene=policy.uses_scene or listener is not None)
            return roll_out(world, policy, trial.seed, listener, each_step, trial.suite)
