"""The simulator under the real controller."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import from_rpy
from gh_core.poses import Pose, object_transform, pose_of, tool_transform, wrap
from gh_core.robot import load_robot
from gh_core.state import Command, Source
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep
from gh_sim.bullet import pybullet as pb
from gh_sim.pacer import Pacer
from gh_sim.physics import Physics
from gh_sim.placement.layout_rules import find_misfits
from gh_sim.placement.layouts import draw_layout

TASK, ROBOT = load_task(), load_robot()
OPEN, CLOSED = 0.08, 0.0


class Driver:
    def __init__(self):
        self.lockstep = Lockstep(TASK, ROBOT, "none")
        self.lockstep.reset(1)
        self.cube, self.pad = (
            pose._replace(yaw=wrap(pose.yaw, 4)) for pose in map(pose_of, draw_layout(TASK, 1).values())
        )

    def go(self, pose, opening, steps, **grip):
        for _ in range(steps):
            self.lockstep.request(Command(0, Source.POLICY, tool_transform(pose), opening, **grip))
            self.lockstep.step()
        return self.lockstep.truth().outcome

    def lift(self, force=0.0):
        self.go(self.cube._replace(z=0.1), OPEN, 12)
        self.go(self.cube, OPEN, 6)
        self.go(self.cube, CLOSED, 5)
        self.go(self.cube._replace(z=0.12), CLOSED, 8)
        return self.go(self.cube._replace(z=0.12), CLOSED, 20, grip_force=force)

    def set_down(self, z=0.024, x=0.0, yaw=0.0):
        goal = self.pad._replace(x=self.pad.x + x, yaw=self.pad.yaw + yaw)
        self.lift()
        self.go(goal._replace(z=0.12), CLOSED, 12)
        assert not self.go(goal._replace(z=z), CLOSED, 14).success, "it is still held"
        assert not self.go(goal._replace(z=z), OPEN, 5).success, "it has not rested for six steps"
        return self.go(goal._replace(z=z), OPEN, 8)

    def cube_height(self):
        return self.lockstep.truth().scene.objects[0].pose.z


@pytest.fixture
def driver():
    return Driver()


@given(st.integers(0, 10**6), st.booleans())
def test_every_layout_needs_a_carry_and_a_turn(seed, wider):
    cube, pad = map(pose_of, draw_layout(TASK, seed, wider=wider).values())
    assert cube.planar_distance_to(pad) >= 0.10
    assert abs(wrap(cube.yaw - pad.yaw, 4)) >= 0.35
    assert max(map(abs, (*cube[:2], *pad[:2]))) <= (0.28 if wider else 0.20)


def test_the_arm_does_not_sag_though_its_motor_bears_its_weight(driver):
    for _ in range(20):
        driver.lockstep.step()
        assert driver.lockstep.tool.distance_to(ROBOT.home) < 0.0003
    assert driver.lockstep.observe().joints.efforts[2] == pytest.approx(1.7 * 9.81, abs=0.6)


def test_friction_alone_holds_the_cube_and_the_wrist_feels_its_weight(driver):
    assert driver.lift(force=1.0).failure == "timed_out"
    assert driver.cube_height() == pytest.approx(0.12, abs=0.002)
    assert driver.lockstep.observe().wrench.force == pytest.approx((0, 0, 0.981), abs=0.25)


def test_weak_grip_drops_the_cube(driver):
    assert driver.lift(force=0.5).failure == "dropped"
    assert driver.cube_height() == pytest.approx(0.02, abs=0.001)


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        ({}, (True, True, "")),
        ({"x": 0.02}, (True, False, "")),
        ({"x": 0.1}, (False, False, "misplaced")),
        ({"yaw": 0.4}, (False, False, "misplaced")),
    ],
)
def test_the_judge_tells_strict_from_loose_from_misplaced(driver, error, verdict):
    outcome = driver.set_down(**error)
    assert (outcome.success, outcome.strict_success, outcome.failure) == verdict
    assert outcome.error == pytest.approx(error.get("x", 0), abs=0.002)


def test_a_compliant_command_presses_with_about_the_force_asked_for(driver):
    on_top = driver.cube._replace(z=0.05)
    driver.go(on_top._replace(z=0.1), CLOSED, 14)
    driver.go(on_top, CLOSED, 40, contact_force=5.0, compliance=0.002)
    assert driver.lockstep.observe().wrench.force[2] == pytest.approx(-5, abs=2.5)


def test_the_force_sensor_is_as_noisy_as_stated(driver):
    sim = driver.lockstep.sim
    assert np.std([sim.wrench(0).force for _ in range(300)], axis=0) == pytest.approx([0.05] * 3, rel=0.15)


@pytest.mark.parametrize(("name", "x", "message"), [("cub", 0, "Choose from: cube, pad"), ("pad", 2, "off the table")])
def test_an_impossible_move_is_refused(driver, name, x, message):
    with pytest.raises(GhostHandsError, match=message):
        driver.lockstep.sim.move_object(name, x, 0, 0)


def test_a_stall_is_given_up_and_shows_in_the_real_time_factor():
    pacer = Pacer(100, now=0.0)
    assert sum(pacer.due(tick / 30) for tick in range(1, 31)) in (99, 100)
    assert pacer.recent_factor == 1
    assert pacer.due(2.0) == 25
    assert pacer.recent_factor == pytest.approx(0.25, abs=0.02)


def test_torque_is_about_the_tool_frames_origin(driver):
    """A cube gripped 1 cm off its centre twists the wrist by its weight times that, however high the sensor sits."""
    driver.cube = driver.cube.compose(Pose(0.01, 0, 0, 0))
    driver.lift(force=30.0)
    assert driver.lockstep.observe().wrench.torque == pytest.approx((0, 0.981 * 0.01, 0), abs=0.006)
    assert driver.lockstep.sim._arm._lever == pytest.approx((0, 0, 0.068), abs=1e-6)


@given(st.integers(0, 10**6))
def test_ten_cubes_always_fit(seed):
    tower = load_task("tower")
    assert not find_misfits(tower, draw_layout(tower, seed))


def test_a_cube_that_has_been_handled_never_sleeps():
    """Asleep, it would hang in the air, and a tower would stand whatever it was built like."""
    lockstep = Lockstep(load_task("tower"), ROBOT, "none")
    lockstep.sim.step(600)
    physics = lockstep.sim._physics
    physics.put("cube1", object_transform(Pose(0.3, 0.3, 0.02, 0)))
    lockstep.sim.step(600)
    pb.resetBasePositionAndOrientation(physics.links["cube1"].body, (0.3, 0.3, 0.1), (0, 0, 0, 1), physics.client)
    lockstep.sim.step(60)
    assert physics.transform("cube1").translation[2] == pytest.approx(0.02, abs=0.002)


def test_a_peg_that_is_held_near_its_middle_does_not_swing_in_the_fingers():
    task = load_task("peg")
    lockstep, peg = Lockstep(task, ROBOT, "none"), pose_of(draw_layout(task, 1)["peg"])._replace(z=0.04, yaw=0)
    lockstep.reset(1)
    above, tilts = peg._replace(z=0.15), []
    moves = [(above, OPEN), (peg, OPEN), (peg, CLOSED), (above, CLOSED)]
    for pose, opening in moves + [(above._replace(x=x, y=x), CLOSED) for x in (0.15, -0.15, 0.15)]:
        for _ in range(12):
            lockstep.request(Command(0, Source.POLICY, tool_transform(pose), opening, grip_force=4.0))
            lockstep.step()
            tilts.append(np.arccos(min(lockstep.truth().scene.objects[0].transform.rotation[2, 2], 1)))
    assert lockstep.truth().scene.objects[0].held
    assert np.degrees(max(tilts[48:])) < 0.2


def test_contacts_are_found_afresh_once_an_object_has_turned_and_it_still_stands():
    physics, layout = Physics(TASK), draw_layout(TASK, 1)
    physics.rebuild(layout)
    physics.step()
    for turn, kept in ((0.05, True), (0.2, False)):
        physics.renew_stale_contacts("cube", (layout["cube"] * from_rpy((0, 0, 0), (turn, 0, 0))).rotation)
        assert bool(physics.contacts_of(physics.links["cube"].body)) == kept
    for _ in range(60):
        physics.step()
    assert physics.transform("cube").translation == pytest.approx(layout["cube"].translation, abs=1e-3)
