import math

import pytest


@pytest.mark.parametrize("hand", [{}, {"start": {"curl": 1.0}}, {"sparse": True}, {"rate": 8}, {"side": "left"}])
def test_a_pinch_closes_the_gripper_and_parting_opens_it(puppet, hand):
    hand = puppet(**hand)
    hand.move(0.2, pinch=1, then=0.3)
    assert hand.commands[-1].opening == 0
    assert hand.mapper.status.pinch > 0.9
    hand.move(0.2, pinch=0, then=0.3)
    assert hand.commands[-1].opening == hand.robot.gripper.max_opening


def test_a_loosening_pinch_keeps_its_grip(carrying):
    carrying.move(0.3, pinch=0.68)
    assert carrying.openings == {0}


def test_one_misread_frame_does_not_drop_the_object(carrying):
    carrying.move(0.0, pinch=0, then=0)
    carrying.move(0.0, pinch=1)
    assert carrying.openings == {0}


@pytest.mark.parametrize("duration", [0.1, 0.3, 1.0])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_fist_does_not_close_the_gripper(puppet, duration, sparse):
    hand = puppet(sparse=sparse)
    hand.move(duration, fist=1, pinch=1)
    assert hand.mapper.status.state == "clutched"
    hand.move(duration, fist=0, pinch=0)
    assert hand.openings == {0.08}


def test_a_fist_lets_the_hand_go_back_for_a_longer_turn(puppet):
    hand = puppet()
    once = hand.move(0.6, dial=0.7).yaw
    for gesture in ({"fist": 1}, {"dial": 0, "left": 0.08, "distance": 0.48}, {"fist": 0}):
        assert math.hypot(*hand.move(0.3, **gesture)) < 0.004
    hand.move(0.6, dial=0.7)
    assert hand.mapper.pose.yaw == pytest.approx(2 * once, rel=0.05)


@pytest.mark.parametrize("duration", [0.1, 0.3, 1.0])
@pytest.mark.parametrize("ends_pinched", [0, 1])
def test_a_fist_during_a_carry_never_drops_the_object(carrying, duration, ends_pinched):
    carrying.move(duration, fist=1)
    carrying.move(0.5, left=0.08)
    carrying.move(duration, fist=0, pinch=ends_pinched, then=1.0)
    assert carrying.mapper.status.state == "driving"
    assert carrying.openings == {0}


def test_the_clutch_key_holds_pose_and_grip_whatever_the_hand_does(carrying):
    pose, carrying.mapper.clutched = carrying.mapper.pose, True
    carrying.move(0.5, left=0.1, pinch=0)
    assert set(carrying.commands) == {None}
    assert carrying.mapper.status.state == "clutched"
    carrying.mapper.clutched = False
    carrying.move(0.5)
    assert carrying.openings == {0}
    assert carrying.mapper.pose.distance_to(pose) < 0.001


def test_a_kept_grip_is_let_go_by_pinching_again_and_the_advice_says_so(carrying):
    carrying.vanish(0.2)
    carrying.move(0.0, pinch=0)
    assert "pinch and then open" in carrying.mapper.status.advice
    carrying.move(0.2, pinch=1)
    assert carrying.openings == {0}
    carrying.move(0.2, pinch=0)
    assert carrying.commands[-1].opening == 0.08
