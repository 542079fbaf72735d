"""The search and the curriculum, on a made-up landscape in place of physics."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_control.motor_model import Experience, SavedExperience
from gh_core import seeds
from gh_core.robot import load_robot
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.attempts import Report
from gh_lab.practice.curriculum import Curriculum
from gh_lab.practice.record import MAX_ROUNDS, TASKS, Plan, Record
from gh_lab.practice.search import Distribution
from gh_policy.skill.parameters import RANGES, SEARCH

ROBOT = load_robot()
NEEDS = {
    "place": lambda how: how.grip_force > 1,
    "stack": lambda how: how.grip_force > 1 and how.release_gap < 0.06,
    "tower": lambda how: how.grip_force > 1 and how.release_gap < 0.02,
    "peg": lambda how: how.grip_force > 2 and how.spiral_pitch < 0.001,
}


def practise(without=(), needs=NEEDS, reload=False):
    """The final record, and every batch of attempts."""
    batches, gained = [], Experience(np.zeros((4, 6, 6)), np.ones((4, 6)))

    def run(attempts):
        batches.append(attempts)
        wins = [needs[one.task.name](one.parameters) for one in attempts]
        merits = [win * one.parameters.travel_speed for one, win in zip(attempts, wins, strict=True)]
        return [Report(win, merit, 5.0, 0.001, gained) for win, merit in zip(wins, merits, strict=True)]

    nothing = SavedExperience.of(Experience.none(4), ROBOT)
    record = Record(plan=Plan(seed=1, robot={}, without=without), motor_model=nothing)
    while record.exam is None:
        curriculum = Curriculum(record, ROBOT, run)
        curriculum.advance()
        record = Record.model_validate_json(curriculum.record.model_dump_json()) if reload else curriculum.record
    return record, batches


def tasks_of(batch):
    return list(dict.fromkeys(one.task.name for one in batch))


@given(st.integers(0, 2**32))
def test_a_refit_stays_in_range_and_leaves_untried_parameters_alone(seed):
    random = np.random.default_rng(seed)
    start = Distribution(mean=random.random(len(RANGES)).tolist(), spread=random.random(len(RANGES)).tolist())
    candidates = start.draw(16, random)
    assert ((candidates >= 0) & (candidates <= 1)).all()
    after = start.refit(candidates, (2 * random.random(16)).tolist(), SEARCH)
    assert after.mean[-4:] == start.mean[-4:]
    assert after.spread[-4:] == pytest.approx(start.spread[-4:])
    assert after.mean[:-4] != start.mean[:-4]


def test_a_round_of_equal_failures_teaches_nothing():
    start = Distribution()
    assert start.refit(start.draw(16, np.random.default_rng(0)), [0.0] * 16) == start


def test_it_learns_each_task_in_order_rehearsing_an_earlier_one():
    record, batches = practise()
    assert set(record.before.successes.values()) == {0}
    assert record.exam.successes == dict.fromkeys(TASKS, 20)
    rounds = [batch for batch in batches if batch[0].learning]
    lessons = [played.stage for played in record.rounds if played.stage in TASKS]
    for batch, stage in zip(rounds, lessons, strict=False):
        *rehearsed, last = tasks_of(batch)
        assert len(batch) == 16 * (1 + len(rehearsed))
        assert (last, len(rehearsed)) == (stage, min(TASKS.index(last), 1))
    assert [tasks_of(batch) for batch in rounds[-2:]] == [["place", "stack", "peg"], ["tower"]]
    assert record.rounds[-1].test.successes == dict.fromkeys(TASKS, 20)
    assert list(dict.fromkeys(played.stage for played in record.rounds)) == [*TASKS, "consolidation"]


def test_tests_are_frozen_and_no_layout_serves_twice():
    record, batches = practise()
    *tests, exam = [batch for batch in batches if not batch[0].learning]
    assert all(one.seed in seeds.TRAINING for batch in batches if batch[0].learning for one in batch)
    trials = [(one.task.name, one.seed) for batch in tests for one in batch]
    layouts = {seed for _, seed in trials}
    assert (len(set(trials)), len(layouts)) == (len(trials), 20 * (1 + len(record.rounds)))
    assert layouts <= set(seeds.VALIDATION) & set(record.layouts)
    assert min(one.seed for one in exam) >= seeds.FIRST_TEST
    practised = sum(len(batch) for batch in batches if batch[0].learning)
    assert record.motor_model.moments[0][0] == practised


def test_saving_and_reading_back_after_every_step_changes_nothing():
    assert practise(reload=True)[0] == practise()[0]


def test_a_task_that_cannot_be_learned_is_reported_and_the_rest_goes_on():
    record, _ = practise(needs={**NEEDS, "tower": lambda _: False})
    assert (record.attempts()["tower"], record.exam.successes["tower"]) == (16 * MAX_ROUNDS, 0)
    assert [status.passed for status in record.statuses()] == [True, True, False, True, False, False]


def test_a_failing_peg_ends_every_check_but_the_last():
    record, _ = practise(needs={**NEEDS, "peg": lambda _: False})
    *early, last = (tuple(played.test.successes) for played in record.rounds_of("consolidation"))
    assert (set(early), last) == ({("peg",)}, TASKS)


def test_the_ablations_leave_their_part_out():
    _, batches = practise([Ablation.REHEARSAL])
    assert all(len(tasks_of(batch)) == 1 for batch in batches if batch[0].learning)

    def first_stack_forces(without):
        first = next(batch for batch in practise(without)[1] if batch[0].learning and "stack" in tasks_of(batch))
        return np.mean([one.parameters.grip_force > 1 for one in first])

    assert first_stack_forces([Ablation.CARRYING_FORWARD]) < 0.7 < first_stack_forces([])
