"""The search and the curriculum, on a made-up landscape in place of physics."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_control.torque.motor_model import Experience, SavedExperience
from gh_core import seeds
from gh_core.robot import load_robot
from gh_lab.practice import record as records
from gh_lab.practice.ablations import Ablation
from gh_lab.practice.attempts import Report
from gh_lab.practice.curriculum import UNCHECKED_ROUNDS, Curriculum
from gh_lab.practice.record import TASKS, Plan, Record, Round
from gh_lab.practice.search import Distribution
from gh_policy.skill.parameters import RANGES, SEARCH

ROBOT = load_robot()
NEEDS = {
    "place": lambda how: how.grip_force > 1,
    "stack": lambda how: how.grip_force > 1 and how.release_gap < 0.06,
    "tower": lambda how: how.grip_force > 1 and how.release_gap < 0.02,
    "peg": lambda how: how.grip_force > 2 and how.spiral_pitch < 0.001,
}


MAX_ATTEMPTS = 100


@pytest.fixture(autouse=True)
def giving_up_sooner(monkeypatch):
    monkeypatch.setattr(records, "MAX_ATTEMPTS", MAX_ATTEMPTS)


def practise(without=(), needs=NEEDS, reload=False, seed=1, rounds=()):
    """The final record, and every batch of attempts."""
    batches, gained = [], Experience(np.zeros((4, 6, 6)), np.ones((4, 6)))

    def run(attempts):
        batches.append(attempts)
        wins = [needs[one.task.name](one.parameters) for one in attempts]
        merits = [win * one.parameters.travel_speed for one, win in zip(attempts, wins, strict=True)]
        return [Report(win, merit, 5.0, 0.001, gained) for win, merit in zip(wins, merits, strict=True)]

    nothing = SavedExperience.of(Experience.none(4), ROBOT)
    record = Record(plan=Plan(seed=seed, robot={}, without=without), motor_model=nothing, rounds=rounds)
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


def test_equal_failures_only_widen_the_search():
    start = Distribution()
    after = start.refit(start.draw(16, np.random.default_rng(0)), [0.0] * 16)
    assert after.mean == start.mean
    assert np.greater(after.spread, start.spread).all()


def test_it_learns_each_task_in_order_rehearsing_an_earlier_one():
    record, batches = practise()
    assert set(record.before.successes.values()) == {0}
    assert record.exam.successes == dict.fromkeys(TASKS, 20)
    rounds = [batch for batch in batches if batch[0].learning]
    rehearsals = [(before, batch) for before, batch in pairwise(rounds) if batch[0].activity == "Rehearsing"]
    assert rehearsals
    for before, batch in rehearsals:
        (task,), (earlier,) = tasks_of(before), tasks_of(batch)
        assert TASKS.index(earlier) < TASKS.index(task)
        assert [one.parameters for one in batch] == [one.parameters for one in before if NEEDS[task](one.parameters)]
    practised = Counter(one.task.name for batch in rounds for one in batch if one.activity == "Practising")
    assert +Counter(record.attempts()) == practised
    assert set(tasks_of(rounds[-1])) == set(TASKS)
    assert record.rounds[-1].test.successes == dict.fromkeys(TASKS, 20)
    assert list(dict.fromkeys(played.stage for played in record.rounds)) == [*TASKS, "consolidation"]


def test_tests_are_frozen_and_no_layout_serves_twice():
    record, batches = practise()
    *tests, exam = [batch for batch in batches if not batch[0].learning]
    assert all(one.seed in seeds.TRAINING for batch in batches if batch[0].learning for one in batch)
    trials = [(one.task.name, one.seed) for batch in tests for one in batch]
    layouts = {seed for _, seed in trials}
    held = [record.before, *(played.test for played in record.rounds if played.test)]
    assert (len(set(trials)), len(layouts)) == (len(trials), sum(test.layouts for test in held))
    assert {test.layouts for test in held if not min(test.successes.values())} == {4, 20}, "a lost test is cut short"
    assert layouts <= set(seeds.VALIDATION) & set(record.layouts)
    assert min(one.seed for one in exam) >= seeds.FIRST_TEST
    practised = sum(len(batch) for batch in batches if batch[0].learning)
    assert record.motor_model.moments[0][0] == practised


def test_saving_and_reading_back_after_every_step_changes_nothing():
    assert practise(reload=True)[0] == practise()[0]


def test_a_task_that_cannot_be_learned_is_reported_and_the_rest_goes_on():
    record, _ = practise(needs={**NEEDS, "tower": lambda _: False})
    assert (record.attempts()["tower"], record.exam.successes["tower"]) == (MAX_ATTEMPTS, 0)
    assert [status.passed for status in record.statuses()] == [True, True, False, True, False, False]


def test_consolidation_follows_the_merit_and_keeps_clear_of_what_fails():
    needs = dict.fromkeys(TASKS, lambda how: how.grip_force > 1 and how.travel_speed < 0.42)
    record, _ = practise(needs=needs)
    first, last = (record.rounds_of(stage)[-1].distribution.best_guess for stage in ("peg", "consolidation"))
    assert first.travel_speed < last.travel_speed < 0.41
    assert record.exam.successes == dict.fromkeys(TASKS, 20)


def test_consolidation_gives_more_attempts_to_the_task_that_failed_its_check():
    _, batches = practise(needs={**NEEDS, "tower": lambda _: False})
    first, *_, last = (Counter(one.task.name for one in b) for b in batches if b[0].activity == "Consolidating")
    assert last["tower"] > 2 * first["tower"]
    assert last.total() == first.total()


def test_a_failing_peg_ends_every_check_but_the_last():
    record, _ = practise(needs={**NEEDS, "peg": lambda _: False})
    *early, last = (tuple(played.test.successes) for played in record.rounds_of("consolidation")[UNCHECKED_ROUNDS:])
    assert (set(early), last) == ({("peg",)}, TASKS)


def test_without_rehearsal_each_task_is_practised_alone():
    record, batches = practise([Ablation.REHEARSAL])
    assert {batch[0].activity for batch in batches if batch[0].learning} == {"Practising"}
    assert record.stages == TASKS


def test_what_is_carried_forward_is_tested_before_any_attempt():
    needs = dict.fromkeys(TASKS, NEEDS["place"])
    carried, afresh = (practise(without, needs)[0].attempts() for without in ([], [Ablation.CARRYING_FORWARD]))
    assert carried == {"place": afresh["place"], "stack": 0, "tower": 0, "peg": 0}
    assert min(afresh.values()) > 0


def test_random_search_covers_the_ranges_and_tests_its_best_attempt():
    record, _ = practise([Ablation.SEARCH, Ablation.REHEARSAL], {**NEEDS, "stack": lambda _: False})
    drawn = np.array([one.shares for played in record.rounds_of("stack") for one in played.tried])
    assert drawn.std(axis=0) == pytest.approx([12**-0.5] * len(RANGES), abs=0.05)
    tried = [one for played in record.rounds_of("tower") for one in played.tried]
    assert record.rounds_of("tower")[-1].distribution.mean == max(tried, key=lambda one: one.score).shares


def test_random_search_consolidates_on_every_task():
    _, batches = practise([Ablation.SEARCH], dict.fromkeys(TASKS, lambda _: True))
    first = next(batch for batch in batches if batch[0].activity == "Consolidating")
    assert sorted(one.task.name for one in first if one.parameters == first[0].parameters) == sorted(TASKS)


def test_a_run_that_was_stopped_in_version_1_carries_on_from_its_last_round():
    reached = Distribution(mean=(0.8,) * len(RANGES), spread=(0.01,) * len(RANGES))
    test = {"successes": {"place": 16}, "tracking_error_m": 0.001}
    old = Round.model_validate({"stage": "place", "successes": 3, "distribution": reached, "test": test})
    record, _ = practise(rounds=(old,), needs=dict.fromkeys(TASKS, NEEDS["place"]))
    assert (record.format_version, record.rounds[0], record.attempts()["place"]) == (2, old, 18)
    assert record.rounds[1].distribution.mean == pytest.approx(reached.mean, abs=0.25)
