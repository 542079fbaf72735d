"""Arms other than the gantry: the Panda, and the UR5e's profile on a bare six-axis URDF."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_control.kinematics import Kinematics
from gh_control.motion.coordinates import Coordinates
from gh_control.motion.path import SLACK
from gh_control.motion.path import Path as ToolPath
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, pose_of, tool_transform
from gh_core.robot import load_robot
from gh_core.state import Command, Source
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep

DT, RIGHT = 1 / 30, math.pi / 2
PANDA = load_robot("panda")
UR_START = (-0.4, -2.0, 2.0, -RIGHT, -RIGHT, 0.0)
UR_CHAIN = [
    ("shoulder_pan_joint", "revolute", "0 0 0.1625", f"0 0 {math.pi}"),
    ("shoulder_lift_joint", "revolute", "0 0 0", f"{RIGHT} 0 0"),
    ("elbow_joint", "revolute", "-0.425 0 0", "0 0 0"),
    ("wrist_1_joint", "revolute", "-0.3922 0 0.1333", "0 0 0"),
    ("wrist_2_joint", "revolute", "0 -0.0997 0", f"{RIGHT} 0 0"),
    ("wrist_3_joint", "continuous", "0 0.0996 0", f"{-RIGHT} 0 0"),
    ("tool0", "fixed", "0 0 0", "0 0 0"),
    ("tcp", "fixed", "0 0 0.15", f"0 0 {RIGHT}"),
    ("robotiq_85_left_knuckle_joint", "revolute", "0 0 0", "0 0 0"),
]


@pytest.fixture(scope="module")
def ur5e(tmp_path_factory):
    folder, parent, parts = tmp_path_factory.mktemp("ur5e"), "world", ['<link name="world"/>']
    for name, kind, xyz, rpy in UR_CHAIN:
        link = name.replace("_joint", "_link")
        parts.append(
            f'<link name="{link}"/><joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{link}"/>'
            f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="0 0 1"/><limit lower="-6" upper="6" effort="1" velocity="3"/>'
            "</joint>"
        )
        parent = link
    (folder / "ur5e.urdf").write_text(f'<robot name="ur5e">{"".join(parts)}</robot>')
    return load_robot("ur5e").model_copy(update={"urdf": folder / "ur5e.urdf", "tool_mount": None})


def follow(robot, start, targets, limits=None):
    """Checks each step on the way."""
    kinematics = Kinematics(robot)
    robot = robot.model_copy(update={"limits": limits or robot.limits})
    path, (low, high) = ToolPath(robot, kinematics, start), np.transpose(kinematics.ranges)
    for target in targets:
        before = path.positions
        path.step(target and Coordinates(*target), DT)
        assert (np.abs(np.subtract(path.positions, before)) <= np.multiply(kinematics.speeds, DT) + SLACK).all()
        assert ((low <= path.positions) & (path.positions <= high)).all()
        assert pose_of(kinematics.forward(path.positions)).distance_to(path.here.pose) < 3e-4
    return path, kinematics.forward(path.positions)


@settings(max_examples=8)
@given(
    st.lists(st.builds(Pose, *[st.floats(-1.5, 1.5)] * 2, st.floats(0, 1), st.floats(-3, 3)), min_size=1, max_size=3)
)
def test_no_request_breaks_a_joints_range_or_speed(ur5e, targets):
    for robot, start in ((PANDA, PANDA.posture), (ur5e, UR_START)):
        anywhere = robot.limits.model_copy(update={"lower": (-2, -2, 0), "upper": (2, 2, 2), "speed": 1.0})
        follow(robot, start, [target for target in targets for _ in range(30)], anywhere)


@pytest.mark.parametrize("target", [Pose(0.9, 0, 0.2, 0), Pose(-0.9, 0.01, 0.3, 0)], ids=["stretched", "over the base"])
def test_it_stops_short_of_a_singularity_and_comes_back(ur5e, target):
    anywhere = ur5e.limits.model_copy(update={"lower": (-2, -2, 0), "upper": (2, 2, 2), "speed": 0.5})
    path, _ = follow(ur5e, UR_START, [target] * 90, anywhere)
    assert path.blocked
    assert follow(ur5e, path.positions, [ur5e.home] * 120, anywhere)[0].here.pose == pytest.approx(ur5e.home, abs=1e-3)


def test_a_tilted_tool_is_levelled_gradually_and_only_once_it_is_driven(ur5e):
    tilted = (*UR_START[:4], -RIGHT + 0.6, 0.0)
    assert follow(ur5e, tilted, [None] * 5)[0].positions == tilted
    levelled = 0.6 - math.acos(-follow(ur5e, tilted, [ur5e.home] * 5)[1].rotation[2, 2])
    assert 0 < levelled < ur5e.limits.tilt_speed * 5 / 30
    assert follow(ur5e, tilted, [ur5e.home] * 90)[1].rotation[2, 2] == pytest.approx(-1)


def test_the_pandas_elbow_does_not_drift_over_many_rounds():
    corners = [Pose(0.15, 0.2, 0.05, 1.0), Pose(0.15, -0.2, 0.05, -1.0), Pose(-0.15, -0.2, 0.1, 0.5), PANDA.home]
    path, _ = follow(PANDA, PANDA.posture, [corner for corner in corners * 6 for _ in range(45)])
    assert path.here.pose == pytest.approx(PANDA.home, abs=1e-3)
    assert abs(path.positions[2]) < 0.3


def test_a_wrong_frame_is_named_with_the_choices(ur5e):
    with pytest.raises(
        GhostHandsError, match=r"no link 'elbow_link' beyond the last joint; set tool_frame .*tool0, tcp"
    ):
        Kinematics(ur5e.model_copy(update={"tool_frame": "elbow_link"}))


@given(st.floats(0, 0.085))
def test_a_gripper_with_a_linkage_converts_both_ways(ur5e, opening):
    assert ur5e.gripper.opening_at(ur5e.gripper.position_for(opening)) == pytest.approx(opening, abs=1e-9)
    assert ur5e.gripper.position_for(0) == 0.7929


def test_compliance_holds_a_gentle_contact_through_a_position_interface():
    lockstep, forces = Lockstep(load_task(), PANDA, "none"), {0.0: [], 0.002: []}
    for compliance, felt in forces.items():
        lockstep.reset(0)
        above = lockstep.truth().scene.objects[0].pose._replace(z=0.055, yaw=0.0)
        for step in range(70):
            pose = above._replace(z=max(0.08 - step / 1000, 0.045))
            lockstep.request(
                Command(0, Source.POLICY, tool_transform(pose), 0.0, contact_force=3.0, compliance=compliance)
            )
            lockstep.step()
            felt.append(-lockstep.observe().wrench.force[2])
    assert min(forces[0.0][-10:]) > 20
    assert 1 < min(forces[0.002][-10:]) < max(forces[0.002][-10:]) < 10


def test_the_gantrys_policy_works_on_the_panda(ghosthands):
    flags = ("--suite=held-out", "--first-seed=12000", "--episodes=4", "--workers=1", "--json")
    assert '"strict_success": 1.0' in ghosthands("evaluate", "--robot", "PANDA", "--no-baseline", *flags).stdout
