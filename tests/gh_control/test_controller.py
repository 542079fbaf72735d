import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_control.controller import Controller
from gh_control.kinematics import Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.floor import Floor
from gh_control.motion.limiter import MotionLimiter
from gh_core.clock import SECOND
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, pose_of, tool_transform
from gh_core.robot import load_robot
from gh_core.state import Command, Joints, Source

ROBOT = load_robot()
LIMITS, KINEMATICS = ROBOT.limits, Kinematics(ROBOT)
FAR = Pose(0.3, 0.3, 0.1, 1.0)
targets = st.builds(Pose, *[st.floats(-5, 5)] * 4)


class PerfectArm:
    """Goes exactly where it is told."""

    def __init__(self):
        self.controller, self.now, self.positions = Controller(ROBOT, KINEMATICS), SECOND, tuple(ROBOT.home)

    def run(self, ticks, *requests, reports=True):
        for _ in range(ticks):
            self.now += SECOND // 30
            if reports:
                self.controller.sense(Joints(self.now, self.positions, (), (), 0.08), self.now)
            for source, pose, opening in requests:
                self.controller.request(Command(self.now, source, tool_transform(pose), opening), self.now)
            applied, target = self.controller.step(self.now)
            self.positions = target.positions
        return applied


@given(targets)
def test_inverse_kinematics_reaches_any_pose_in_the_workspace(target):
    pose = LIMITS.clamp(target)
    assert pose_of(KINEMATICS.forward(KINEMATICS.inverse(tool_transform(pose), (0, 0, 0.1, 0)))) == pytest.approx(
        pose, abs=1e-5
    )


def test_a_joint_that_the_urdf_lacks_is_named():
    with pytest.raises(GhostHandsError, match=r"no joint 'elbow'\. Choose from: x_joint"):
        Kinematics(ROBOT.model_copy(update={"joints": ("elbow",)}))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.none() | targets, st.integers(1, 25), st.floats(0.001, 0.06)), max_size=6))
def test_no_request_breaks_the_workspace_or_the_speed_limits(requests):
    limiter = MotionLimiter(LIMITS, Floor(ROBOT), Coordinates(*ROBOT.home))
    for target, ticks, dt in requests:
        for _ in range(ticks):
            before, after = limiter.here.pose, limiter.step(target and Coordinates(*target), dt).pose
            assert after == LIMITS.clamp(after)
            assert after.distance_to(before) <= LIMITS.speed * dt + 1e-9
            assert abs(after.yaw - before.yaw) <= LIMITS.yaw_speed * dt + 1e-9


def test_it_speeds_up_gently_and_arrives_without_overshoot():
    limiter, goal = MotionLimiter(LIMITS, Floor(ROBOT), Coordinates(*ROBOT.home)), ROBOT.home._replace(x=0.1)
    path = [ROBOT.home.x] * 2 + [limiter.step(Coordinates(*goal), 1 / 30).x for _ in range(40)]
    assert np.abs(np.diff(path, 2)).max() * 30**2 <= LIMITS.acceleration + 1e-6
    assert all(before <= after + 1e-12 for before, after in pairwise(path))
    assert path[-1] == pytest.approx(0.1)


def test_stale_commands_hold_the_pose_and_the_grip():
    arm = PerfectArm()
    arm.run(3, (Source.POLICY, FAR, 0.0))
    held = arm.run(12)
    assert held.pose.distance_to(FAR) > 0.3
    assert (held.source, held.opening) == (Source.HOLD, 0.0)
    assert arm.run(30).pose == held.pose


def test_silent_joint_states_hold_the_arm():
    arm = PerfectArm()
    arm.run(1)
    assert arm.run(20, (Source.HAND, FAR, 0.0), reports=False).source is Source.HOLD


def test_a_person_outranks_the_policy_and_hands_back():
    arm, policy = PerfectArm(), (Source.POLICY, FAR, 0.08)
    assert arm.run(2, (Source.HAND, ROBOT.home, 0.08), policy).source is Source.HAND
    assert arm.run(8, policy).source is Source.POLICY


def test_a_stop_holds_until_resumed():
    arm = PerfectArm()
    arm.run(5, (Source.POLICY, FAR, 0.0))
    arm.controller.stop()
    stopped = arm.run(5)
    later = arm.run(20, (Source.POINTER, FAR, 0.08))
    assert (later.source, later.pose, later.opening) == (Source.STOPPED, stopped.pose, 0.0)
    with pytest.raises(GhostHandsError, match="Resume first"):
        arm.controller.go_home()
    arm.controller.resume(arm.now)
    assert arm.run(60, (Source.POINTER, FAR, 0.08)).pose == pytest.approx(FAR)


@pytest.mark.parametrize("person", [Source.HAND, Source.POINTER])
def test_resuming_does_not_hand_a_persons_arm_to_the_policy(person):
    arm, policy, own = PerfectArm(), (Source.POLICY, FAR, 0.08), (person, ROBOT.home, 0.08)
    for driver, after in ((policy, Source.POLICY), (own, Source.HOLD)):
        arm.run(3, driver, policy)
        arm.controller.stop()
        arm.run(10, policy)
        arm.controller.resume(arm.now)
        assert arm.run(10, policy).source is after
    assert arm.run(2, own, policy).source is person
    assert arm.run(8, policy).source is Source.POLICY


def test_after_a_takeover_late_requests_hold_the_arm_until_it_is_handed_back_or_goes_home():
    arm, policy, own = PerfectArm(), (Source.POLICY, FAR, 0.0), (Source.POINTER, ROBOT.home, 0.08)
    for hand_back in (arm.controller.go_home, lambda: arm.controller.take_over(False)):
        arm.controller.take_over(True)
        arm.run(60, own, policy)
        held = arm.run(30, policy)
        assert (held.source, held.pose, held.opening) == (Source.HOLD, pytest.approx(ROBOT.home), 0.08)
        hand_back()
        assert arm.run(30, policy).source is Source.POLICY


def test_a_stop_while_a_persons_requests_are_late_keeps_the_arm_theirs():
    arm = PerfectArm()
    arm.controller.take_over(True)
    arm.run(1)
    arm.controller.stop()
    arm.controller.take_over(False)
    arm.controller.resume(arm.now)
    assert arm.run(10, (Source.POLICY, FAR, 0.08)).source is Source.HOLD


def test_going_home_opens_and_rises_first_and_ignores_requests():
    arm, low = PerfectArm(), (Source.HAND, FAR._replace(z=0.02), 0.0)
    arm.run(70, low)
    arm.controller.go_home()
    early = arm.run(4, low)
    assert (early.pose[:2], early.opening) == (pytest.approx(FAR[:2]), 0.08)
    assert early.pose.z > 0.04
    assert arm.run(90).pose == pytest.approx(ROBOT.home)
    assert not arm.controller.homing


@pytest.mark.parametrize("request_", [(Source.HAND, FAR._replace(x=math.nan), 0.0), (Source.HOME, FAR, 0.0)])
def test_a_senseless_request_moves_nothing(request_):
    arm = PerfectArm()
    with pytest.raises(GhostHandsError, match="Ignored"):
        arm.run(1, request_)
    assert arm.run(5).pose == pytest.approx(ROBOT.home)
