import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_core.poses import (
    Pose,
    heading,
    make_transform,
    pose_of,
    quaternion_of,
    tool_transform,
    transform_from_quaternion,
    wrap,
)

lengths, angles = st.floats(-1, 1), st.floats(-3.1, 3.1)
poses = st.builds(Pose, lengths, lengths, lengths, angles)


@given(poses, poses)
def test_relative_to_undoes_compose(frame, local):
    assert frame.compose(local).relative_to(frame) == pytest.approx(local, abs=1e-12)


@given(poses, poses)
def test_compose_agrees_with_matrices(one, other):
    first, second, both = (make_transform(p[:3], (0, 0, p.yaw)) for p in (one, other, one.compose(other)))
    assert first @ second == pytest.approx(both, abs=1e-12)


@given(st.floats(-50, 50), st.sampled_from([1, 2, 4]))
def test_wrap_gives_the_smallest_equivalent_turn(angle, symmetry):
    turn = wrap(angle, symmetry)
    assert abs(turn) <= math.pi / symmetry + 1e-12
    assert math.cos(symmetry * (angle - turn)) == pytest.approx(1)


@given(poses)
def test_the_tool_frame_points_down_and_keeps_its_yaw(pose):
    transform = tool_transform(pose)
    assert transform[:3, 2] == pytest.approx([0, 0, -1])
    assert np.linalg.det(transform) == pytest.approx(1)
    assert pose_of(transform) == pytest.approx(pose, abs=1e-12)
    assert heading(quaternion_of(transform)) == pytest.approx(pose.yaw, abs=1e-9)


@given(st.tuples(lengths, lengths, lengths), st.tuples(angles, angles, angles))
def test_a_transform_survives_a_quaternion(xyz, rpy):
    transform = make_transform(xyz, rpy)
    assert transform_from_quaternion(xyz, quaternion_of(transform)) == pytest.approx(transform, abs=1e-9)


def test_quaternions_are_xyzw():
    assert quaternion_of(make_transform((0, 0, 0), (0, 0, 1))) == pytest.approx((0, 0, math.sin(0.5), math.cos(0.5)))
