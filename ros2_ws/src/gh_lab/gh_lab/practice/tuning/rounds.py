"""What is tried next, and on which layouts. Each step turns one record into the next."""

import math
from collections.abc import Callable, Sequence
from statistics import median

import numpy as np

from gh_control.torque.motor_model import Experience, SavedExperience
from gh_core import seeds
from gh_core.geometry.transforms import Array
from gh_core.robot import Robot
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.evolution import mirrored_pairs, stepped
from gh_lab.practice.tuning.episodes import Episode, Played
from gh_lab.practice.tuning.record import Record, Round, Validation
from gh_policy.tuning.parameters import RANGES, Tuning

PAIRS = 6
"""In a round. Up to half go to layouts that have failed."""
WARM_UP = 2
"""Attempts in which a motor model is learned from nothing. The arm sags in them, so they steer nothing."""
SMOOTHED_PACE = 1.3
"""The model's servo smooths its targets, so a policy that learned without it needs longer steps to move as it did."""
PATIENCE = 1.8
"""Times the given policy's median, after which an attempt is given up. Validation has the task's whole time limit."""
AVERAGED = 0.25
"""Of the rounds, the last. What is found is the average of their means, since each failure throws the mean about."""
SHARES_OF_THE_WAY = (1.0, 0.75, 0.5, 0.25)
"""From the first tuning to the one found. Each is validated in turn, until one is better than what was given."""


class Rounds:
    """`given` is the policy as it came, and `layouts` are those to validate on."""

    def __init__(
        self,
        record: Record,
        robot: Robot,
        given: tuple[Tuning | None, Experience | None],
        layouts: Sequence[int],
        run: Callable[[Sequence[Episode]], list[Played]],
    ) -> None:
        self.record, self._robot, self._given, self._layouts, self._run = record, robot, given, layouts, run
        self._new_model = given[1] is None and record.motor_model is not None
        self._start = np.array((given[0] or Tuning()).hastened(SMOOTHED_PACE if self._new_model else 1).shares)
        self._random = np.random.default_rng([record.plan.seed, len(record.rounds)])

    def advance(self) -> None:
        """The validation before practice, one round, or a validation after it."""
        record = self.record
        if record.before is None:
            self._note(before=self._validate(*self._given, "Before practice"))
        elif record.attempts < record.plan.attempts:
            patience = PATIENCE * median(one.seconds for one in record.before.results)
            played = self._warm_up(patience) if self._new_model and not record.rounds else self._round(patience)
            self._note(rounds=(*record.rounds, played))
        else:
            point = self._start + SHARES_OF_THE_WAY[len(record.validations)] * (self._found() - self._start)
            tried = self._validate(Tuning.at(point.tolist()), self._experience(), "Validating")
            self._note(validations=(*record.validations, tried))
            self._note(finished=self.record.improved or len(self.record.validations) == len(SHARES_OF_THE_WAY))

    @property
    def _mean(self) -> Array:
        return np.array(self.record.rounds[-1].mean) if self.record.rounds else self._start

    def _found(self) -> Array:
        if Ablation.SEARCH in self.record.plan.without:
            return self._mean
        last = self.record.rounds[-math.ceil(AVERAGED * len(self.record.rounds)) :]
        return np.asarray(np.mean([one.mean for one in last], axis=0))

    def _warm_up(self, patience: float) -> Round:
        candidates = np.tile(self._start, (WARM_UP, 1))
        return self._attempt(candidates, self._fresh(WARM_UP), patience)

    def _round(self, patience: float) -> Round:
        record, blind = self.record, Ablation.SEARCH in self.record.plan.without
        count = min(PAIRS, -(-(record.plan.attempts - record.attempts) // 2))
        failing = [] if blind else record.failing_layouts()[: count // 2]
        layouts = np.repeat([*failing, *self._fresh(count - len(failing))], 2).tolist()
        if blind:
            pairs = self._random.random((count, 2, len(RANGES)))
        else:
            pairs = mirrored_pairs(self._mean, count, self._random)
        played = self._attempt(pairs.reshape(2 * count, -1), layouts, patience)
        if blind:
            tried = (pair for one in (*record.rounds, played) for pair in zip(one.results, one.candidates, strict=True))
            return played.model_copy(update={"mean": min(tried, key=lambda pair: pair[0].cost)[1]})
        costs = np.reshape([one.cost for one in played.results], (count, 2))
        return played.model_copy(update={"mean": tuple(stepped(self._mean, pairs, costs).tolist())})

    def _attempt(self, candidates: Array, layouts: Sequence[int], patience: float) -> Round:
        """The motor model learns from every attempt. The mean is left as it was."""
        experience, points = self._experience(), candidates.tolist()
        played = self._play(
            [
                Episode(seed, Tuning.at(point), experience, "Practising", learning=True, patience=patience)
                for seed, point in zip(layouts, points, strict=True)
            ]
        )
        if experience:
            gained = sum((one.gained for one in played if one.gained), experience)
            self._note(motor_model=SavedExperience.of(gained, self._robot))
        return Round(candidates=points, results=[one.result for one in played], mean=self._mean.tolist())

    def _validate(self, tuning: Tuning | None, experience: Experience | None, activity: str) -> Validation:
        played = self._play([Episode(seed, tuning, experience, activity) for seed in self._layouts])
        return Validation(tuning=tuning, results=[one.result for one in played])

    def _play(self, episodes: Sequence[Episode]) -> list[Played]:
        played, record = self._run(episodes), self.record
        seconds = sum(one.result.seconds for one in played)
        self._note(episodes=record.episodes + len(played), simulated_seconds=record.simulated_seconds + seconds)
        return played

    def _fresh(self, count: int) -> list[int]:
        layouts: list[int] = self._random.choice(seeds.TRAINING, count, replace=False).tolist()
        return layouts

    def _experience(self) -> Experience | None:
        return self.record.motor_model.experience() if self.record.motor_model else None

    def _note(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)
