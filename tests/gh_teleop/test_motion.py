import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_teleop.crosstalk import remove_along
from gh_teleop.one_euro import OneEuro, Smoothing

GESTURES = [({"up": 0.06}, 0, 1), ({"left": 0.06}, 1, 1), ({"distance": 0.47}, 2, -1), ({"dial": 0.5}, 3, 1)]


@pytest.mark.parametrize(("gesture", "axis", "sign"), GESTURES)
@pytest.mark.parametrize(("side", "mirrored"), [("right", False), ("left", False), ("right", True), ("left", True)])
def test_each_gesture_moves_one_control_the_way_the_operator_sees_it(puppet, gesture, axis, sign, side, mirrored):
    moved = np.array(puppet(side=side, mirrored=mirrored).move(0.8, **gesture))
    assert sign * moved[axis] > 0.04
    assert np.abs(np.delete(moved, axis)).max() < 0.002


@pytest.mark.parametrize(("gesture", "axis", "sign"), GESTURES)
@pytest.mark.parametrize(
    "camera",
    [{"size": (1920, 1080)}, {"size": (480, 854)}, {"size": (320, 240), "rate": 10}, {"rate": 60}, {"sparse": True}],
)
def test_frame_size_rate_aspect_and_a_sparse_tracker_give_the_same_motion(puppet, camera, gesture, axis, sign):
    usual = puppet().move(1.0, **gesture)
    assert puppet(**camera).move(1.0, **gesture)[axis] == pytest.approx(usual[axis], rel=0.15)


@pytest.mark.parametrize(("gesture", "axis", "sign"), GESTURES)
def test_slow_motion_is_finer_than_fast(puppet, gesture, axis, sign):
    slow, fast = (sign * puppet().move(duration, **gesture)[axis] for duration in (5.0, 0.7))
    assert 0.01 < slow < fast / 2


def test_a_slide_moves_the_gripper_equally_near_and_far(puppet):
    near, far = (puppet(start={"distance": distance}).move(0.8, left=0.06).y for distance in (0.4, 0.8))
    assert near == pytest.approx(far, rel=0.05)


@pytest.mark.parametrize("at_the_lens", [False, True])
def test_pushing_off_centre_does_not_shift_the_gripper_sideways(puppet, at_the_lens):
    hand, share = puppet(start={"left": 0.13, "up": -0.07}), 0.45 / 0.55 if at_the_lens else 1.0
    moved = hand.move(0.8, distance=0.45, left=0.13 * share, up=-0.07 * share)
    assert moved.z < -0.05
    assert math.hypot(moved.x, moved.y) < 0.002


def test_turning_at_the_wrist_only_turns(puppet):
    moved = puppet(pivot=0.0, start={"up": -0.06}).move(0.8, dial=0.6)
    assert moved.yaw > 0.4
    assert math.hypot(*moved[:3]) < 0.002


def test_a_hand_pointing_down_turns_smoothly_through_the_half_turn(puppet):
    upright = puppet().move(0.8, dial=0.4)
    assert puppet(start={"dial": 2.95}).move(0.8, dial=3.35).yaw == pytest.approx(upright.yaw, rel=0.05)


@pytest.mark.parametrize("duration", [0.1, 0.4, 1.5])
@pytest.mark.parametrize("rate", [10, 30])
def test_pinching_does_not_move_the_gripper(puppet, duration, rate):
    hand = puppet(start={"left": 0.12}, noise=0.4, rate=rate)
    for pinch in (1, 0):
        moved = hand.move(duration, pinch=pinch)
        assert hand.mapper.status.closed == pinch
        assert math.hypot(*moved[:3]) < 0.003
        assert abs(moved.yaw) < math.radians(1)


def test_jitter_does_not_move_a_still_gripper(puppet):
    hand = puppet(noise=0.5)
    hand.move(5.0)
    assert np.sqrt(np.var([command.pose[:3] for command in hand.commands], axis=0).sum()) < 0.001


def test_the_gripper_leaves_a_limit_as_soon_as_the_hand_turns_back(puppet):
    hand = puppet(start={"left": -0.15})
    hand.move(1.5, left=0.2)
    assert hand.mapper.pose.y == hand.robot.limits.upper[1]
    assert hand.move(0.4, left=0.18).y < -0.01


def test_the_filter_lags_less_at_speed():
    def lag(speed):
        smooth = OneEuro(Smoothing(1.0, 30.0), np.zeros(1))
        return [step / 30 - smooth.update(np.array([speed * step / 30]), 1 / 30)[0] / speed for step in range(1, 90)][
            -1
        ]

    assert lag(1e-6) == pytest.approx(1 / math.tau, rel=0.01)
    assert lag(0.3) == pytest.approx(1 / (math.tau * 10), rel=0.01)


@given(st.lists(st.tuples(st.floats(-5, 5), st.floats(1e-4, 1)), min_size=1, max_size=30))
def test_the_filter_stays_within_its_samples(samples):
    smooth, values = OneEuro(Smoothing(1.0, 30.0), np.zeros(1)), [0.0, *(value for value, _ in samples)]
    for value, dt in samples:
        assert min(values) - 1e-9 <= smooth.update(np.array([value]), dt)[0] <= max(values) + 1e-9


@given(st.lists(st.floats(-1, 1), min_size=4, max_size=4))
def test_excusing_motion_never_adds_any(numbers):
    vector, excuse = np.reshape(numbers, (2, 2))
    assert math.hypot(*remove_along(vector, excuse)) <= min(math.hypot(*vector), math.dist(vector, excuse)) + 1e-8
