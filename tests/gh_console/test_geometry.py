"""Picking, dragging and alignment."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_console.scene.picking import Drag, Ray, pick_object, pick_table
from gh_console.scene.stage import EYE
from gh_console.state.driving.alignment import align
from gh_console.state.driving.hovering import above_object
from gh_core.poses import Pose, object_transform, wrap
from gh_core.state import Scene, SceneObject
from gh_core.tasks import load_task

TASK = load_task()
places, yaws = st.floats(-0.25, 0.25), st.floats(-3, 3)


def towards(*point):
    return Ray(EYE, tuple(np.subtract(point, EYE)))


def scene(cube, pad, held=False):
    return Scene(
        0, (SceneObject("pad", object_transform(pad), 0), SceneObject("cube", object_transform(cube), 0, held))
    )


@given(places, places, yaws)
def test_a_ray_finds_the_table_and_the_nearest_object_that_is_not_held(x, y, yaw):
    cube, pad, ray = Pose(x, y, 0.022, yaw), Pose(x, y, 0.001, yaw), towards(x, y, 0.0)
    assert pick_table(ray) == pytest.approx((x, y))
    assert pick_object(ray, TASK, scene(cube, pad)).item.name == "cube"
    assert pick_object(ray, TASK, scene(cube, pad, held=True)).item.name == "pad"


def test_a_turned_object_is_hit_only_within_its_outline():
    objects = scene(Pose(0.3, 0.3, 0.02, 0.0), Pose(0.0, 0.0, 0.001, math.pi / 4))
    assert pick_object(towards(0.06, 0.0, 0.002), TASK, objects).item.name == "pad"
    assert pick_object(towards(0.04, 0.04, 0.002), TASK, objects) is None


def test_a_drag_keeps_the_grabbed_point_under_the_pointer_and_stops_at_the_edge():
    drag = Drag(Pose(0.1, 0.0, 0.02, 0.5), (0.09, 0.01, 0.04), (0.04, 0.04, 0.04))
    assert drag.pose(towards(0.19, -0.09, 0.04)) == pytest.approx((0.2, -0.1, 0.02, 0.5))
    assert drag.pose(towards(3.0, -3.0, 0.04))[:2] == pytest.approx((0.33, -0.33))
    assert drag.pose(towards(0.0, 0.0, 2.0)) is None


@given(places, places, yaws, yaws, st.floats(-0.01, 0.01), st.floats(-0.2, 0.2))
def test_a_cube_gripped_off_centre_still_ends_up_square_over_the_pad(x, y, tool_yaw, pad_yaw, slip, twist):
    tool, grasp, pad = Pose(0.0, 0.0, 0.02, tool_yaw), Pose(slip, 0.0, 0.0, twist), Pose(x, y, 0.001, pad_yaw)
    objects = scene(tool.compose(grasp), pad, held=True)
    goal = above_object(TASK, objects, tool, objects.by_name()["pad"], yaw_limit=3.0)
    cube = goal.compose(grasp)
    assert (cube.x, cube.y, wrap(cube.yaw - pad.yaw, 4)) == pytest.approx((x, y, 0.0), abs=1e-9)
    assert abs(goal.yaw) <= 3.0
    aim = align(TASK, scene(cube, pad, held=True), goal)
    assert (aim.target, aim.centred, aim.turned, aim.level) == ("pad", True, True, False)


def test_alignment_advises_no_turn_that_the_wrist_cannot_make():
    objects = scene(Pose(0.1, 0.05, 0.02, -2.1), Pose(-0.1, 0.0, 0.001, 0.0))
    assert align(TASK, objects, Pose(0.0, 0.1, 0.1, -1.6), 1.85).offset.yaw == pytest.approx(math.pi / 2 - 0.5)


def test_alignment_gives_the_shortest_move_and_turn_to_the_cube():
    objects = scene(Pose(0.1, 0.05, 0.02, math.pi / 2 + 0.2), Pose(-0.1, 0.0, 0.001, 0.0))
    assert align(TASK, objects, Pose(0.0, 0.1, 0.1, 0.0)).offset == pytest.approx((0.1, -0.05, -0.08, 0.2))
    assert align(TASK, Scene(0, ()), Pose(0.0, 0.1, 0.1, 0.0)) is None
