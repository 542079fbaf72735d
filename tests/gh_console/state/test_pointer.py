import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_console.state.driving.pointer import PATIENCE, SPEED, PointerDriver
from gh_core.clock import SECOND
from gh_core.poses import Pose, tool_transform
from gh_core.robot import load_robot
from gh_core.state import Command, Source

ROBOT = load_robot()
TICK = SECOND // 30
CARRYING = Command(0, Source.HAND, tool_transform(Pose(0.1, -0.1, 0.02, 1.0)), opening=0.0, grip_force=5.0)


def follow(driver, applied=CARRYING, now=0):
    """The requests made to a controller that applies each at once."""
    requests = []
    while request := driver.step(applied, now := now + TICK):
        requests.append(applied := request)
        assert len(requests) < 1000
    return requests


def test_it_is_silent_until_used():
    assert follow(PointerDriver(ROBOT)) == []


def test_a_takeover_keeps_the_pose_and_the_closed_grip():
    driver = PointerDriver(ROBOT)
    driver.nudge(Pose(0, 0, 0.002, 0), CARRYING, 0)
    requests = follow(driver)
    assert requests[-1].pose == pytest.approx((0.1, -0.1, 0.022, 1.0))
    assert {(r.source, r.opening, r.grip_force) for r in requests} == {(Source.POINTER, 0.0, 5.0)}
    assert requests[-1].stamp < SECOND


def test_a_second_takeover_starts_where_the_other_driver_left_the_arm():
    driver = PointerDriver(ROBOT)
    driver.toggle_grip(CARRYING, 0)
    assert follow(driver)[-1].opening == ROBOT.gripper.max_opening
    elsewhere = replace(CARRYING, transform=tool_transform(Pose(-0.2, 0.2, 0.3, -1.0)))
    driver.nudge(Pose(0.001, 0, 0, 0), elsewhere, 0)
    first = follow(driver, elsewhere)[0]
    assert first.pose == pytest.approx((-0.199, 0.2, 0.3, -1.0))
    assert first.opening == 0


def test_quick_presses_add_up():
    driver = PointerDriver(ROBOT)
    for _ in range(7):
        driver.nudge(Pose(0, 0.01, 0, 0), CARRYING, 0)
    assert follow(driver)[-1].pose.y == pytest.approx(-0.03)


def test_travelling_rises_before_it_moves_sideways():
    driver = PointerDriver(ROBOT)
    driver.travel_to(goal := Pose(-0.1, 0.1, 0.1, 0.0), CARRYING, 0)
    poses = [request.pose for request in follow(driver)]
    assert poses[-1] == goal
    assert all(pose.z == 0.1 for pose in poses if pose.planar_distance_to(CARRYING.pose) > 0)


@given(st.tuples(*[st.floats(-5, 5)] * 4))
def test_requests_stay_within_the_workspace_and_the_speed_limits(goal):
    driver = PointerDriver(ROBOT)
    driver.move_to(Pose(*goal), CARRYING, 0)
    before = CARRYING.pose
    for request in follow(driver):
        assert request.pose.distance_to(before) <= SPEED / 30 + 1e-9
        assert abs(request.pose.yaw - before.yaw) <= ROBOT.limits.yaw_speed / 30 + 1e-9
        before = request.pose
    assert before == pytest.approx(ROBOT.limits.clamp(Pose(*goal)), abs=1e-12)


def test_a_stall_neither_makes_it_leap_nor_loses_the_press():
    driver = PointerDriver(ROBOT)
    driver.move_to(Pose(-0.3, 0.3, 0.3, 1.0), CARRYING, 0)
    assert driver.step(CARRYING, 10 * SECOND).pose.distance_to(CARRYING.pose) <= 0.031
    driver.release()
    driver.toggle_grip(CARRYING, 0)
    assert driver.step(CARRYING, 10 * SECOND).opening > 0


def test_it_lets_go_of_an_arm_that_never_arrives():
    driver = PointerDriver(ROBOT)
    driver.nudge(Pose(0.005, 0, 0, 0), CARRYING, 0)
    sent = [now for now in range(TICK, 2 * PATIENCE, TICK) if driver.step(CARRYING, now)]
    assert sent[-1] == pytest.approx(PATIENCE, abs=2 * TICK)


@pytest.mark.parametrize("source", [Source.STOPPED, Source.HOME])
def test_a_stop_or_a_reset_forgets_the_goal(source):
    driver = PointerDriver(ROBOT)
    driver.move_to(Pose(0.0, 0.0, 0.3, 0.0), CARRYING, 0)
    assert driver.step(replace(CARRYING, source=source), TICK) is None
    assert follow(driver) == []


def test_a_goal_that_is_not_a_number_is_ignored():
    driver = PointerDriver(ROBOT)
    driver.move_to(Pose(math.nan, 0.0, 0.3, 0.0), CARRYING, 0)
    assert follow(driver) == []
