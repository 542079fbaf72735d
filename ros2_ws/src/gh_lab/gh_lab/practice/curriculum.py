"""What is practised next, and on which layouts. Each step turns one record into the next."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import median

import numpy as np

from gh_control.torque.motor_model import Experience, SavedExperience
from gh_core import seeds
from gh_core.geometry.transforms import Array
from gh_core.robot import Robot
from gh_core.tasks import load_task
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.attempts import Attempt, Report
from gh_lab.practice.evolution import mirrored_pairs, stepped
from gh_lab.practice.record import (
    CONSOLIDATION,
    LAYOUTS,
    MAX_CONSOLIDATION_ROUNDS,
    PASS,
    TASKS,
    Record,
    Round,
    Test,
    Tried,
)
from gh_lab.practice.search import Distribution
from gh_policy.skill.parameters import RANGES, SEARCH, SkillParameters

TESTS = seeds.VALIDATION[2_000:5_000]
CHECKS = seeds.VALIDATION[5_000:6_000]
"""Tests and consolidation's checks steer the practice, so their layouts are validation ones. None is used twice."""
PAIR = 2
"""Candidates in a round of a task. So few show when it was learned, and let each attempt inform the next ones."""
TEST_BATCH = 4
"""Layouts of a test after which it is asked whether it can still be passed."""
MIX = ("peg",) * 5 + ("stack",) * 3 + ("place",) + ("tower",) * 3
"""The task of each mirrored pair in a round of consolidation. With fewer towers, it trades them away for speed."""
WHERE_IT_FAILED = 4
"""Further pairs, for the task that did worst in the last check. Before any, they are for `stack`."""
SPREAD, STEP = 0.04, 0.7
"""Of the evolution strategy there. A skill's ranges are wider than a tuning's."""
DECISIVE = 0.02
"""A lead in merit that counts a third as much as a failure. Larger ones, which are often luck, count little more."""
UNCHECKED_ROUNDS = 5
"""Of consolidation. A skill that has only just passed is slow to check, and might pass by luck."""
EXAM = range(seeds.PRACTICE_EXAM, seeds.PRACTICE_EXAM + LAYOUTS)

_task = cache(load_task)


class Curriculum:
    def __init__(self, record: Record, robot: Robot, run: Callable[[Sequence[Attempt]], list[Report]]) -> None:
        self.record, self._robot, self._run = record, robot, run
        self._random = np.random.default_rng([record.plan.seed, len(record.rounds)])
        self._blind = Ablation.SEARCH in record.plan.without

    def advance(self) -> None:
        """The test before practice, one round, or the exam."""
        self._note(format_version=2)
        if self.record.before is None:
            self._note(before=self._test(TASKS, Distribution(), self._unused(TESTS), "Before practice"))
        elif stage := self.record.next_stage():
            result = self._consolidate() if stage == CONSOLIDATION else self._round(stage)
            self._note(rounds=(*self.record.rounds, result))
        else:
            self._note(exam=self._test(TASKS, self.record.learned(), EXAM, "Final exam"))

    def _round(self, task: str) -> Round:
        """What was carried forward is tested as it is. After that, a test follows each round that has a success."""
        rounds, start = self.record.rounds_of(task), self._starting_point(task)
        if not rounds and self._carries_into(task):
            return Round(stage=task, successes=0, tried=(), distribution=start, test=self._pass_test(task, start))
        tests = [item.test for item in rounds if item.test]
        now = rounds[-1].distribution if rounds else start
        candidates = self._draw_pair(now.after_test(tests[-1].failure_rate) if tests else now)
        new = _tried(candidates, self._scores(task, candidates))
        tried = [*(one for item in rounds for one in item.tried or ()), *new]
        points, scores = np.array([one.shares for one in tried]), [one.score for one in tried]
        distribution = _best(tried) if self._blind else start.refit(points, scores, _unused_by(task))
        successes = sum(one.score >= 1 for one in new)
        test = self._pass_test(task, distribution) if successes and distribution.mean != now.mean else None
        return Round(stage=task, successes=successes, tried=new, distribution=distribution, test=test)

    def _scores(self, task: str, candidates: Array) -> Array:
        """A success counts only if the candidate can still do an earlier task."""
        scores, earlier = self._practise([task], candidates[None], "Practising")[0], self._passed_before(task)
        if earlier and Ablation.REHEARSAL not in self.record.plan.without and (won := scores >= 1).any():
            rehearsed = earlier[sum(bool(item.successes) for item in self.record.rounds_of(task)) % len(earlier)]
            scores[won] -= self._practise([rehearsed], candidates[None, won], "Rehearsing")[0] < 1
        return np.asarray(scores)

    def _consolidate(self) -> Round:
        rounds = self.record.rounds_of(CONSOLIDATION)
        candidates, scores, distribution = self._sample_at_random(rounds) if self._blind else self._evolve(rounds)
        test = self._check(distribution) if len(rounds) >= UNCHECKED_ROUNDS else None
        new, successes = _tried(candidates.reshape(-1, len(RANGES)), scores.ravel()), int((scores >= 1).sum())
        return Round(stage=CONSOLIDATION, successes=successes, tried=new, distribution=distribution, test=test)

    def _evolve(self, rounds: Sequence[Round]) -> tuple[Array, Array, Distribution]:
        """The skill works by now, so small mirrored steps do better than a search from afar."""
        mean = np.array(self.record.rounds[-1].distribution.mean)
        checked = rounds[-1].test.successes if rounds and rounds[-1].test else {"stack": 0}
        tasks = [*MIX, *[min(checked, key=checked.__getitem__)] * WHERE_IT_FAILED]
        used = [[name not in _unused_by(task) for name in RANGES] for task in tasks]
        pairs = np.where(np.array(used)[:, None], mirrored_pairs(mean, len(tasks), self._random, SPREAD), mean)
        scores = self._practise(tasks, pairs, "Consolidating")
        mean = stepped(mean, pairs, -(scores + np.tanh((scores - scores[:, ::-1]) / DECISIVE) / 4), STEP)
        return pairs, scores, Distribution(mean=mean.tolist(), spread=(SPREAD,) * len(RANGES))

    def _sample_at_random(self, rounds: Sequence[Round]) -> tuple[Array, Array, Distribution]:
        """With as many attempts. Each candidate tries every task, and its worst score stands for them all."""
        drawn = self._random.random((PAIR * (len(MIX) + WHERE_IT_FAILED) // len(TASKS), len(RANGES)))
        candidates = np.tile(drawn, (len(TASKS), 1, 1))
        worst = self._practise(TASKS, candidates, "Consolidating").min(axis=0)
        earlier = (one for item in rounds for one in item.tried or ())
        return candidates, np.tile(worst, len(TASKS)), _best([*earlier, *_tried(drawn, worst)])

    def _passed_before(self, task: str) -> list[str]:
        """The latest first."""
        return [name for name in reversed(TASKS[: TASKS.index(task)]) if self.record.verdict(name)]

    def _carries_into(self, task: str) -> bool:
        allowed = not self._blind and Ablation.CARRYING_FORWARD not in self.record.plan.without
        return allowed and bool(self._passed_before(task))

    def _starting_point(self, task: str) -> Distribution:
        """Rounds of a version 1 record kept no attempts, so what they ended with stands for them."""
        if unlisted := [item for item in self.record.rounds_of(task) if item.tried is None]:
            return unlisted[-1].distribution
        if not self._carries_into(task):
            return Distribution()
        return self.record.rounds_of(self._passed_before(task)[0])[-1].distribution

    def _draw_pair(self, distribution: Distribution) -> Array:
        return self._random.random((PAIR, len(RANGES))) if self._blind else distribution.draw(PAIR, self._random)

    def _practise(self, names: Sequence[str], candidates: Array, activity: str) -> Array:
        """(tasks, candidates): 1 for a success, plus the merit. A row meets one layout, so that it compares."""
        layouts, experience = self._random.choice(seeds.TRAINING, len(names)).tolist(), self._experience()
        attempts = [
            Attempt(_task(name), seed, SkillParameters.at(candidate), experience, activity, learning=True)
            for name, seed, rivals in zip(names, layouts, candidates.tolist(), strict=True)
            for candidate in rivals
        ]
        reports = self._try(attempts)
        if experience:
            gained = sum((report.gained for report in reports if report.gained), experience)
            self._note(motor_model=SavedExperience.of(gained, self._robot))
        return np.reshape([report.success + report.merit for report in reports], (len(names), -1))

    def _check(self, distribution: Distribution) -> Test:
        """The peg comes first, since it is quick and fails most. One failure there ends any check but the last."""
        layouts = self._unused(CHECKS)
        peg = self._test(["peg"], distribution, layouts, "Checking")
        if peg.successes["peg"] < LAYOUTS and len(self.record.rounds_of(CONSOLIDATION)) + 1 < MAX_CONSOLIDATION_ROUNDS:
            return peg
        rest = self._test(TASKS[:-1], distribution, layouts, "Checking")
        return rest.model_copy(update={"successes": rest.successes | peg.successes})

    def _pass_test(self, task: str, distribution: Distribution) -> Test:
        """It stops once it can no longer be passed."""
        layouts, reports = self._unused(TESTS), list[Report]()
        while len(reports) < LAYOUTS and sum(not report.success for report in reports) <= LAYOUTS - PASS:
            reports += self._frozen([task], distribution, layouts[len(reports) :][:TEST_BATCH], "Testing")
        return _counted([task], reports)

    def _test(self, names: Sequence[str], distribution: Distribution, layouts: Sequence[int], activity: str) -> Test:
        return _counted(names, self._frozen(names, distribution, layouts, activity))

    def _frozen(
        self, names: Sequence[str], distribution: Distribution, layouts: Sequence[int], activity: str
    ) -> list[Report]:
        how, experience = distribution.best_guess, self._experience()
        return self._try([Attempt(_task(name), s, how, experience, activity) for name in names for s in layouts])

    def _try(self, attempts: Sequence[Attempt]) -> list[Report]:
        reports, record = self._run(attempts), self.record
        used = {attempt.seed for attempt in attempts if attempt.seed < seeds.FIRST_TEST}
        self._note(
            layouts=tuple(sorted({*record.layouts, *used})),
            episodes=record.episodes + len(reports),
            simulated_seconds=record.simulated_seconds + sum(report.seconds for report in reports),
        )
        return reports

    def _unused(self, pool: range) -> list[int]:
        return sorted(set(pool) - set(self.record.layouts))[:LAYOUTS]

    def _experience(self) -> Experience | None:
        return self.record.motor_model.experience() if self.record.motor_model else None

    def _note(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)


def _unused_by(task: str) -> Sequence[str]:
    return () if task == "peg" else SEARCH


def _best(tried: Sequence[Tried]) -> Distribution:
    return Distribution(mean=max(tried, key=lambda one: one.score).shares)


def _tried(candidates: Array, scores: Array) -> list[Tried]:
    return [Tried(shares=one, score=score) for one, score in zip(candidates.tolist(), scores.tolist(), strict=True)]


def _counted(names: Sequence[str], reports: Sequence[Report]) -> Test:
    counts = np.reshape([report.success for report in reports], (len(names), -1)).sum(axis=1).tolist()
    return Test(
        successes=dict(zip(names, counts, strict=True)),
        layouts=len(reports) // len(names),
        tracking_error_m=median(report.tracking_error for report in reports),
    )
