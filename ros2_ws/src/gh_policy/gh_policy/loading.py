"""From what a user types to a policy: a checkpoint folder, `module:Class`, or nothing for the shipped one."""

import re
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

from gh_core.errors import GhostHandsError
from gh_core.robot import Robot
from gh_core.state import Observation
from gh_core.tasks import Task
from gh_policy.actions import Action, Policy
from gh_policy.checkpoint import SHIPPED, load_checkpoint
from gh_policy.cloned import NetworkPolicy, ReplayPolicy


@dataclass(frozen=True)
class LoadedPolicy:
    """A policy with its name, the layouts that it learned from, and a check on what it returns."""

    name: str
    policy: Policy
    seen_seeds: frozenset[int] = frozenset()

    def reset(self) -> None:
        self.policy.reset()

    def act(self, observation: Observation) -> Action | None:
        if (action := self.policy.act(observation)) is None:
            return None
        try:
            numbers = np.asarray_chkfinite(action, float).reshape(len(Action._fields))
        except (TypeError, ValueError) as error:
            raise GhostHandsError(
                f"{self.name}: act must return five finite numbers or None, not {action!r}."
            ) from error
        return Action(*numbers.tolist())

    def refuse_seen(self, seeds: range) -> None:
        if seen := sorted(seed for seed in self.seen_seeds if seed in seeds):
            raise GhostHandsError(
                f"{self.name} was trained or validated on {len(seen)} of these layouts, from seed {seen[0]}. "
                "Choose another --first-seed."
            )


def display_name(name: str) -> str:
    return name or "shipped"


def load_policy(name: str, task: Task, robot: Robot) -> LoadedPolicy:
    if re.fullmatch(r"[\w.]+:\w+", name) and not Path(name).exists():
        return LoadedPolicy(name, _construct(name, task, robot))
    checkpoint = load_checkpoint(Path(name).expanduser() if name else SHIPPED)
    name = display_name(name)
    spec, data = checkpoint.description.network, checkpoint.description.data
    try:
        policy = ReplayPolicy(checkpoint.weights) if spec is None else NetworkPolicy(spec, checkpoint.weights, task)
    except (KeyError, ValueError, TypeError) as error:
        raise GhostHandsError(f"{name}: its weights do not fit the network in policy.json ({error}).") from error
    return LoadedPolicy(name, policy, frozenset((*data.training_seeds, *data.validation_seeds)))


def _construct(name: str, task: Task, robot: Robot) -> Policy:
    module, _, attribute = name.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # Last, so that a user's files cannot shadow a library.
    try:
        with redirect_stdout(sys.stderr):  # The user's code may print, and stdout is for results.
            policy: Policy = getattr(import_module(module), attribute)(task, robot)
    except Exception as error:
        raise GhostHandsError(f"{name}: cannot make it with (task, robot): {type(error).__name__}: {error}.") from error
    if missing := [method for method in ("reset", "act") if not callable(getattr(policy, method, None))]:
        raise GhostHandsError(f"{name} has no {missing[0]} method. A policy needs reset() and act(observation).")
    return policy
