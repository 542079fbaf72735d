"""The controller with a real arm's profile."""

import math

import pytest

from gh_control.controller import Controller
from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_control.sag_compensation import SagCompensation
from gh_core.clock import SECOND
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, tool_transform
from gh_core.robot import load_robot
from gh_core.robots.drivers import Drivers
from gh_core.state import Command, Joints, Source, Wrench

ROBOT = load_robot().model_copy(update={"drivers": Drivers()})
FAR = Pose(0.3, 0.3, 0.1, 1.0)
LOAD = 5.0
"""N. It reads as contact, so the sag that it causes is not corrected."""


class RealArm:
    """The gantry's joints are its pose."""

    def __init__(self, *, armed=True):
        self.controller, self.now, self.pose = Controller(ROBOT, Kinematics(ROBOT), 0.25), SECOND, ROBOT.home
        self.force, self.sag, self.jammed = 0.0, 0.0, False
        self.run(1)
        if armed:
            self.controller.resume(self.now)

    def run(self, ticks, pose=None, silent=""):
        controller = self.controller
        for _ in range(ticks):
            self.now += SECOND // 30
            if silent != "joints":
                controller.sense(Joints(self.now, tuple(self.pose), (), (), 0.04), self.now)
            if silent != "wrench":
                controller.feel(Wrench(self.now, (0, 0, -self.force), (0, 0, 0)), self.now)
            if silent != "camera":
                controller.see(self.now)
            if pose:
                controller.request(Command(self.now, Source.POLICY, tool_transform(pose), 0.0), self.now)
            applied, target = controller.step(self.now, heard=silent != "driver")
            if controller.armed and not self.jammed:
                self.pose = Pose(*target.positions)._replace(z=target.positions[2] - self.sag)
        return applied


def test_it_starts_disarmed_and_arms_wherever_the_arm_has_been_put():
    arm = RealArm(armed=False)
    assert (arm.run(10, FAR).source, arm.controller.armed) == (Source.STOPPED, False)
    arm.pose = moved = Pose(0.1, 0.1, 0.2, 0.5)
    arm.run(1)
    arm.controller.resume(arm.now)
    assert arm.run(10).pose == pytest.approx(moved)


def test_it_goes_at_the_share_of_its_speed_that_it_was_given():
    assert RealArm().run(30, FAR).pose.distance_to(ROBOT.home) == pytest.approx(0.25 * ROBOT.limits.speed, rel=0.03)


@pytest.mark.parametrize(("silent", "word"), [("joints", "joint states"), ("wrench", "wrench"), ("camera", "camera")])
def test_a_silent_sensor_holds_the_pose_and_the_grip_until_it_is_back(silent, word):
    arm = RealArm()
    held = arm.run(20, FAR, silent)
    assert (held.source, held.opening) == (Source.HOLD, 0.0)
    assert arm.run(10, FAR, silent).pose == held.pose
    assert word in arm.controller.problem(arm.now)
    assert arm.run(2, FAR).source is Source.POLICY


def test_neither_a_request_nor_homing_moves_a_command_that_the_driver_does_not_hear():
    arm = RealArm()
    assert arm.run(30, FAR, "driver").pose == pytest.approx(ROBOT.home)
    arm.run(30, FAR)
    away = arm.run(30).pose
    assert away.distance_to(ROBOT.home) > 0.05
    arm.controller.go_home()
    assert arm.run(60, silent="driver").pose == pytest.approx(away)
    assert arm.run(300).pose == pytest.approx(ROBOT.home, abs=1e-3)


def test_it_does_not_arm_without_its_force_sensor():
    arm = RealArm(armed=False)
    arm.run(10, silent="wrench")
    with pytest.raises(GhostHandsError, match=r"set topics\.wrench to null"):
        arm.controller.resume(arm.now)


def test_too_much_force_latches_a_stop_backs_off_and_leaves_a_way_out():
    arm = RealArm()
    arm.run(10, FAR)
    arm.jammed = True
    arm.run(4, FAR)
    arm.force = 45.0
    stopped = arm.run(20, FAR)
    assert (stopped.source, stopped.opening) == (Source.STOPPED, 0.0)
    assert stopped.pose == pytest.approx(arm.pose, abs=1e-4)
    assert "45 N" in arm.controller.problem(arm.now)
    arm.controller.resume(arm.now)
    assert arm.run(2, ROBOT.home).source is Source.POLICY
    arm.force = 60.0
    assert arm.run(2, ROBOT.home).source is Source.STOPPED


def test_an_arm_that_does_not_follow_is_disarmed_and_does_not_leap_afterwards():
    arm = RealArm()
    arm.jammed = True
    arm.run(30, FAR)
    assert not arm.controller.armed
    arm.jammed = False
    arm.controller.resume(arm.now)
    assert arm.run(1, FAR).pose.distance_to(ROBOT.home) < 0.005


def ticks_to_home(arm):
    arm.run(30, FAR)
    arm.controller.go_home()
    return next(tick for tick in range(300) if arm.run(1) and not arm.controller.homing)


@pytest.mark.parametrize("sag", [0.003, 0.012, 0.028])
def test_an_arm_that_sags_is_home_once_it_rests(sag):
    arm = RealArm()
    arm.sag, arm.force = sag, LOAD
    assert ticks_to_home(arm) - ticks_to_home(RealArm()) == pytest.approx(15, abs=1)
    assert not arm.controller.stopped
    assert arm.run(1).pose == pytest.approx(ROBOT.home)


def step_like_a_policy(arm, goal):
    for _ in range(80):
        arm.run(3, arm.pose._replace(z=arm.pose.z + 0.3 * (goal - arm.pose.z)))


def test_steps_from_the_measured_pose_reach_their_goal_on_an_arm_that_sags():
    arm = RealArm()
    arm.sag = 0.01
    step_like_a_policy(arm, 0.3)
    assert arm.pose.z == pytest.approx(0.3, abs=2e-4)
    target = arm.controller.halt(arm.now + SECOND // 30)
    assert arm.run(30).pose.z == pytest.approx(target.positions[2] - 0.01, abs=2e-4)
    assert arm.pose.z == pytest.approx(0.3, abs=2e-4)


def test_an_arm_in_contact_is_not_pressed_harder():
    arm = RealArm()
    arm.sag, arm.force = -0.005, 5.0  # Something holds it up.
    arm.run(60, ROBOT.home)
    assert arm.pose.z == pytest.approx(ROBOT.home.z + 0.005)


def test_an_arm_that_is_only_late_gets_no_offset():
    sag, sent = SagCompensation(Kinematics(ROBOT)), [(0.0,) * 4] * 6
    for tick in range(100):
        wanted = (0.2 * math.sin(tick / 10),) * 4
        sent.append(sag.target(wanted))
        assert sent[-1] == wanted
        sag.integrate(sent[-6], 1 / 30)


def test_a_joint_that_is_held_back_winds_up_only_so_far_and_stays_in_its_range():
    sag, last = SagCompensation(kinematics := Kinematics(ROBOT)), kinematics.ranges[1][1]
    for _ in range(300):
        target = sag.target((0.1, last - 0.01, 0.2, 0.0))
        sag.integrate((0.0, 0.0, 0.2, 0.0), 1 / 30)
    assert target == pytest.approx((0.13, last, 0.2, 0.0))


def test_the_sag_that_is_found_at_home_is_foreseen_at_full_reach():
    panda = load_robot("panda")
    sag, home = SagCompensation(kinematics := Kinematics(panda)), home_positions(panda, kinematics)

    def sagging(target):
        return target - 0.03 * kinematics.forward(target).rotation[2] @ kinematics.tool_jacobian(target)[:3]

    for _ in range(60):
        sag.integrate(sagging(sag.target(home)), 1 / 30)
    far, _ = kinematics.solve(tool_transform(Pose(0.2, 0.0, 0.05, 0.0)), home)
    plain, corrected = (
        math.dist(kinematics.forward(sagging(target)).translation, kinematics.forward(far).translation)
        for target in (far, sag.target(far))
    )
    assert corrected < 0.003 < 0.02 < plain


def test_an_arm_that_rests_far_from_home_is_stopped_and_says_so():
    arm = RealArm()
    arm.sag, arm.force = 0.04, LOAD
    ticks_to_home(arm)
    assert "rests 4 cm from home" in arm.controller.problem(arm.now)


def test_homing_waits_for_an_arm_that_is_still_closing_in():
    arm = RealArm()
    arm.force = LOAD
    arm.controller.go_home()
    for tick in range(300):
        arm.sag = max(0.02 - 0.0002 * tick, 0.0)
        if arm.run(1) and not arm.controller.homing:
            break
    assert 0.001 < arm.pose.distance_to(ROBOT.home) < 0.002


@pytest.mark.parametrize("value", [math.nan, math.inf, 90.0])
def test_an_absurd_joint_state_is_ignored(value):
    arm = RealArm()
    with pytest.raises(GhostHandsError, match="Ignored a joint state"):
        arm.controller.sense(Joints(arm.now, (0, 0, 0.1, value), (), (), 0.08), arm.now)
    assert arm.run(2).pose == pytest.approx(ROBOT.home)


def test_absurd_requests_and_forces_give_ordinary_targets():
    arm = RealArm()
    with pytest.raises(GhostHandsError, match="Ignored a wrench"):
        arm.controller.feel(Wrench(arm.now, (math.nan, 0, 0), (0, 0, 0)), arm.now)
    arm.controller.request(
        Command(0, Source.HAND, tool_transform(Pose(1e308, -1e308, 1e308, 1e9)), *[1e308] * 4), arm.now
    )
    applied = arm.run(1)
    assert applied.pose.distance_to(ROBOT.home) < 0.005
    assert (applied.opening, applied.grip_force) == (ROBOT.gripper.max_opening, ROBOT.gripper.max_force)


def test_a_halt_holds_the_arm_where_its_last_step_has_got_to():
    arm = RealArm()
    before, last = arm.run(15, FAR).pose, arm.run(1, FAR).pose
    target = arm.controller.halt(arm.now + SECOND // 120)
    assert target.positions == pytest.approx([0.75 * old + 0.25 * new for old, new in zip(before, last, strict=True)])
    assert arm.controller.at_rest
    assert arm.run(5, FAR).pose == pytest.approx(target.positions)


def test_a_halt_sends_nothing_to_an_arm_that_is_disarmed():
    arm = RealArm(armed=False)
    arm.run(5)
    assert arm.controller.halt(arm.now) is None
