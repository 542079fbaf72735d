import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_core.hands import Sighting
from gh_core.poses import Pose
from gh_core.state import Source


def test_an_open_hand_held_still_takes_control_where_the_arm_is(puppet):
    hand = puppet(engaged=False, start={"left": 0.15, "dial": 0.5})
    pose = hand.mapper.pose
    hand.move(0.1, then=0.4)
    assert hand.statuses[0].state == "calibrating"
    assert "open hand" in hand.statuses[0].advice
    assert {command.pose for command in hand.commands if command} == {pose}


@pytest.mark.parametrize("shape", ["pinch", "fist"])
def test_a_closed_hand_does_not_take_control(puppet, shape):
    hand = puppet(engaged=False, start={shape: 1})
    hand.move(1.0)
    assert set(hand.commands) == {None}


def test_a_passing_hand_does_not_take_control(puppet):
    hand = puppet(engaged=False, start={"left": -0.18})
    hand.move(1.0, left=0.18, then=0)
    assert set(hand.commands) == {None}


def lose(hand):
    hand.vanish(1.0)


def unplug(hand):
    hand.vanish(2.0, Sighting.NO_CAMERA, "The camera was unplugged.")


def turn_edge_on(hand):
    hand.move(0.3, roll=1.5, then=0.1)


def leave_the_frame(hand):
    hand.vanish(0.1)
    hand.move(0.0, left=0.35)


def swap_for_the_other_hand(hand):
    hand.side = "left"
    hand.move(0.0, pinch=0, then=0.1)


def jump_to_someone_elses_hand(hand):
    hand.move(0.0, left=-0.15, pinch=0, then=0.1)


def stall(hand):
    hand.stamp += 10**9
    hand.move(0.0, left=0.03, then=0.1)


@pytest.mark.parametrize(
    ("fault", "state", "why"),
    [
        (lose, "no_hand", "No hand"),
        (unplug, "no_camera", "unplugged"),
        (turn_edge_on, "holding", "edge-on"),
        (leave_the_frame, "holding", "out of the picture"),
        (swap_for_the_other_hand, "holding", "second hand"),
        (jump_to_someone_elses_hand, "holding", "second hand"),
        (stall, "holding", "too slowly"),
    ],
)
def test_a_fault_holds_pose_and_grip_says_why_and_ends_without_a_jump(carrying, fault, state, why):
    pose = carrying.mapper.pose
    fault(carrying)
    assert carrying.commands[-1] is None
    assert carrying.mapper.status.state == state
    assert why in carrying.mapper.status.advice
    carrying.move(0.0, left=0.12, up=-0.04, distance=0.45, dial=0.5, roll=0, pinch=0, then=1.0)
    assert carrying.mapper.status.state == "driving"
    assert carrying.openings == {0}
    assert max(command.pose.distance_to(pose) for command in carrying.commands if command) < 0.003
    assert carrying.move(0.5, left=0.06).y < -0.04


def test_a_flicker_does_not_make_a_moving_hand_stop(puppet):
    hand = puppet()
    hand.vanish(0.1)
    assert hand.move(0.5, left=0.1, then=0).y > 0.1


@pytest.mark.parametrize("source", [Source.POINTER, Source.HOME, Source.STOPPED])
def test_the_hand_yields_and_then_carries_on_from_where_the_arm_was_left(puppet, source):
    hand, there = puppet(), Pose(0.1, -0.2, 0.05, 1.0)
    hand.tell(source, there, opening=0.0)
    hand.move(0.5, left=0.05)
    assert set(hand.commands) == {None}
    hand.tell(Source.HOLD, there, opening=0.0)
    hand.move(0.5)
    assert hand.commands[-1].pose == pytest.approx(there, abs=1e-3)
    assert hand.openings == {0}


def test_a_pinch_held_through_a_reset_does_not_close_the_gripper_again(carrying):
    carrying.tell(Source.HOME, carrying.robot.home)
    carrying.move(0.2)
    carrying.tell(Source.HOLD, carrying.robot.home)
    carrying.move(1.0)
    assert carrying.openings == {0.08}


def test_a_late_hold_does_not_undo_the_hands_command(carrying):
    pose = carrying.mapper.pose
    carrying.tell(Source.HOLD, Pose(0.2, 0.2, 0.2, 0.0))
    carrying.move(0.1)
    assert carrying.commands[-1].pose == pytest.approx(pose, abs=1e-3)
    assert carrying.openings == {0}


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([0.0, 3.0, 30.0]), st.sampled_from([math.nan, math.inf, 1e30, 0.0]))
def test_no_landmarks_give_a_command_that_is_not_finite_or_too_fast(puppet, seed, noise, junk):
    hand, rng = puppet(), np.random.default_rng(seed)
    for _ in range(40):
        hand.state["left"] += rng.normal(0, 0.02)
        hand.state["dial"] += rng.normal(0, 0.2)
        hand.stamp += int(rng.choice([0, 0, 0, -33_333_333, -33_333_332, 10**8]))
        frame = hand.frame()
        pixels, metres = frame.hand.pixels + rng.normal(0, noise, (21, 3)), frame.hand.metres
        for points in (pixels, metres):
            points[rng.random(21) < rng.choice([0, 0, 0, 0, 0.1, 1])] = junk
        hand.send(replace(frame, hand=replace(frame.hand, pixels=pixels)))
    limits = hand.robot.limits
    for before, after in pairwise(command for command in hand.commands if command):
        dt = max(0.0, (after.stamp - before.stamp) / 1e9)
        assert np.isfinite(after.pose).all()
        assert limits.clamp(after.pose) == after.pose
        assert after.pose.distance_to(before.pose) <= limits.speed * dt + 1e-9
        assert abs(after.pose.yaw - before.pose.yaw) <= limits.yaw_speed * dt + 1e-9


def _unsure(hand, confidence=0.3):
    """With the hand far off and open, which would move the arm and drop the object if it were believed."""
    kept, hand.state = hand.state, {**hand.state, "left": 0.02, "pinch": 0.0}
    frame, hand.state = hand.frame(), kept
    return replace(frame, hand=replace(frame.hand, confidence=confidence))


def test_a_few_unsure_frames_are_passed_over(carrying):
    before = carrying.mapper.pose
    for _ in range(5):
        carrying.send(_unsure(carrying))
    carrying.move(0.3)
    assert [bool(command) for command in carrying.commands[:6]] == [False] * 5 + [True]
    assert ({status.state for status in carrying.statuses}, carrying.openings) == ({"driving"}, {0.0})
    assert carrying.mapper.pose == pytest.approx(before, abs=1e-4)


def test_lasting_doubt_holds_the_arm_and_says_why(carrying):
    for _ in range(20):
        carrying.send(_unsure(carrying))
    assert not any(carrying.commands)
    assert ("unsure" in carrying.mapper.status.advice, carrying.mapper.status.closed) == (True, True)


def test_a_tracker_that_states_no_confidence_is_believed(puppet):
    hand = puppet()
    hand.send(_unsure(hand, confidence=0.0))
    assert hand.commands[0] is not None
