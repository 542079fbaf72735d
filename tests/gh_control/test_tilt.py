"""Six-axis commands: on the Panda, on arms that cannot follow them, and against the table."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gh_control.controller import Controller
from gh_control.kinematics import Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.floor import Floor
from gh_control.motion.path import SLACK
from gh_core.clock import SECOND
from gh_core.geometry.transforms import angle_between
from gh_core.poses import tool_transform
from gh_core.robot import load_robot
from gh_core.state import Command, Joints, Source, Wrench
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep

DT = 1 / 30
PANDA, GANTRY = load_robot("panda"), load_robot()
TILTED = Coordinates(0.0, 0.1, 0.15, 0.5, 0.3, -0.6)


def with_tilt(robot, tilt):
    return robot.model_copy(update={"limits": robot.limits.model_copy(update={"tilt": tilt})})


class PerfectArm:
    """Goes exactly where it is told, and checks that this is what the applied command says."""

    def __init__(self, robot):
        self.kinematics, self.now = Kinematics(robot), SECOND
        self.controller = Controller(robot, self.kinematics)
        self.positions = self.kinematics.inverse(tool_transform(robot.home), robot.posture or [0.0] * 4)

    def run(self, ticks, goal=None, **options):
        path = []
        for _ in range(ticks):
            self.now += SECOND // 30
            self.controller.sense(Joints(self.now, self.positions, (), (), 0.08), self.now)
            if goal:
                self.controller.request(Command(self.now, Source.POLICY, goal.transform(), 0.08, **options), self.now)
            applied, target = self.controller.step(self.now)
            self.positions, reached = target.positions, self.kinematics.forward(target.positions)
            assert math.dist(reached.translation, applied.transform.translation) < 3e-4
            assert angle_between(reached.rotation, applied.transform.rotation) < 5e-4
            path.append(Coordinates.of(applied.transform))
        return path

    def go_home(self):
        self.controller.go_home()
        path = []
        while self.controller.homing:
            path += self.run(1)
            assert len(path) < 400
        return path


@pytest.mark.parametrize(("x", "tilt"), [(0.05, (1.05, 0)), (0.05, (-1.05, 0)), (-0.1, (0, 1.05)), (0.2, (0, -1.05))])
def test_the_panda_tilts_sixty_degrees_each_way_within_its_speed_and_acceleration(x, tilt):
    arm, goal = PerfectArm(PANDA), Coordinates(x, 0.0, 0.3, 0.0)
    arm.run(40, goal)
    tilts = np.array([(0, 0), (0, 0), *(one[4:] for one in arm.run(60, Coordinates(*goal.pose, *tilt)))])
    assert tilts[-1] == pytest.approx(tilt, abs=1e-3)
    assert np.linalg.norm(np.diff(tilts, axis=0), axis=1).max() <= PANDA.limits.tilt_speed * DT + 1e-9
    assert np.linalg.norm(np.diff(tilts[:8], 2, axis=0), axis=1).max() <= PANDA.limits.tilt_acceleration * DT**2 + 1e-6


def test_a_tilt_beyond_its_reach_is_met_in_part_and_the_position_whole():
    arm, goal = PerfectArm(PANDA), Coordinates(0.05, 0.0, 0.15, 0.0)
    arm.run(40, goal)
    end = arm.run(90, goal._replace(tilt_y=-1.05))[-1]
    assert end.pose == pytest.approx(goal.pose, abs=2e-4)
    assert -0.9 < end.tilt_y < -0.7
    assert arm.positions[5] == arm.kinematics.ranges[5][1]


@settings(max_examples=15, phases=[Phase.explicit, Phase.generate])  # Shrinking a failure takes minutes.
@given(st.lists(st.builds(Coordinates, *[st.floats(-0.4, 0.4)] * 3, *[st.floats(-2, 2)] * 3), min_size=1, max_size=3))
def test_no_request_breaks_the_tilt_the_floor_or_a_speed_and_the_arm_gets_home_again(goals):
    arm, floor, limits = PerfectArm(PANDA), Floor(PANDA), PANDA.limits
    path = [one for goal in goals for one in arm.run(40, goal)] + arm.go_home()
    assert path[-1] == pytest.approx((*PANDA.home, 0, 0), abs=1e-3)
    for before, after in pairwise(path):
        assert after.tilt <= limits.tilt + 1e-6
        assert after.z >= floor.under(after) - 0.001
        assert math.dist(before[:3], after[:3]) <= limits.speed * DT + 1e-6
        assert math.dist(before[4:], after[4:]) <= limits.tilt_speed * DT + SLACK


def test_it_gets_home_from_beside_its_base():
    arm = PerfectArm(PANDA)
    arm.run(40, Coordinates(0, 0, 0, 0))
    arm.run(40, Coordinates(-0.25, 0, 0, 0))
    assert arm.go_home()[-1] == pytest.approx((*PANDA.home, 0, 0), abs=1e-3)


def test_it_gets_home_with_its_wrist_flipped():
    arm = PerfectArm(PANDA)
    arm.positions = (0.2, -0.8, -0.06, -2.66, 2.85, 3.7, -2.05)
    arm.run(1)
    arm.controller._arm.path._last_level = PANDA.posture
    assert arm.go_home()[-1] == pytest.approx((*PANDA.home, 0, 0), abs=1e-3)
    assert abs(arm.positions[4]) < 0.1


def test_where_it_cannot_have_both_the_tilt_gives_way_to_the_position():
    goal = Coordinates(0.0, 0.0, 0.12, 0.0, 0.0, -0.5)  # The straight way there meets a singularity.
    assert PerfectArm(PANDA).run(60, goal)[-1] == pytest.approx(tuple(goal), abs=1e-3)


@pytest.mark.parametrize("robot", [GANTRY, with_tilt(GANTRY, 1.2), with_tilt(PANDA, 0.0)])
def test_an_arm_that_cannot_or_may_not_tilt_meets_position_and_yaw(robot):
    arm = PerfectArm(robot)
    assert arm.run(60, TILTED)[-1] == pytest.approx(Coordinates(*TILTED.pose), abs=2e-4)
    assert arm.controller.at_rest
    assert not arm.controller.problem(arm.now)


def test_a_five_axis_arm_tilts_in_its_own_plane_and_gives_up_the_rest():
    joints = tuple(f"panda_joint{number}" for number in (1, 2, 4, 6, 7))
    arm = PerfectArm(PANDA.model_copy(update={"joints": joints, "posture": (0.0, -0.8, -2.6, 1.8, 0.785)}))
    goal = TILTED._replace(y=0.0)
    assert arm.run(120, goal)[-1] == pytest.approx(goal._replace(tilt_x=0.0), abs=5e-3)


@pytest.mark.parametrize("tilt", [0.0, 0.4])
def test_a_four_axis_arm_with_no_wrist_roll_meets_the_position_and_gives_up_the_yaw(tilt):
    joints = tuple(f"panda_joint{number}" for number in (1, 2, 4, 6))
    robot = PANDA.model_copy(update={"joints": joints, "posture": (0.0, -0.8, -2.6, 1.8)})
    arm = PerfectArm(robot.model_copy(update={"home": robot.home._replace(yaw=math.pi / 4)}))
    bearing = math.atan2(0.1, -PANDA.base.xyz[0])
    goal = Coordinates(0.0, 0.1, 0.15, -1.0, -tilt * math.sin(bearing), tilt * math.cos(bearing))
    assert arm.run(90, goal)[-1] == pytest.approx(tuple(goal._replace(yaw=math.pi / 4 + bearing)), abs=1e-3)
    assert arm.controller.at_rest


def test_stale_commands_hold_the_tilt():
    arm = PerfectArm(PANDA)
    arm.run(60, TILTED)
    assert arm.run(30)[-1] == pytest.approx(TILTED, abs=2e-4)


def test_a_tilted_tool_yields_along_the_force():
    arm = PerfectArm(PANDA)
    arm.run(60, TILTED)
    upward = tuple(TILTED.transform().rotation.T @ (0, 0, 1.5))
    arm.controller.feel(Wrench(arm.now, upward, (0, 0, 0)), arm.now)
    assert arm.run(90, TILTED, compliance=0.002)[-1] == pytest.approx(TILTED._replace(z=TILTED.z + 0.003), abs=2e-4)


@pytest.mark.parametrize("tilt", [(0.7, 0.0), (0.0, -0.7), (0.8, -0.8)])
def test_a_gripper_that_tilts_at_the_floor_neither_touches_the_table_nor_feels_its_own_weight(tilt):
    lockstep = Lockstep(load_task(), PANDA, "none")
    for name, y in (("cube", 0.3), ("pad", -0.3)):
        lockstep.sim.move_object(name, 0.3, y, 0.0)
    for goal in (Coordinates(0.1, 0, 0, 0), Coordinates(0.1, 0, 0, 0, *tilt)):
        for _ in range(20):
            lockstep.request(Command(0, Source.POLICY, goal.transform(), 0.08))
            lockstep.step()
    seen = lockstep.observe()
    assert Coordinates.of(seen.tool_frame)[4:] == pytest.approx(tilt, abs=0.005)
    assert seen.tool.z == pytest.approx(Floor(PANDA).under(goal), abs=0.001)
    assert math.hypot(*seen.wrench.force) < 0.3
    # Of 0.35 N m. PyBullet misreports the share of the fingers' weight that their coupling bears.
    assert math.hypot(*seen.wrench.torque) < 0.035
