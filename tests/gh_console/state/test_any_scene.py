"""Driving in scenes of any shape, and without goals."""

import math

import numpy as np
import pytest

from gh_console.ros.markers import object_markers
from gh_console.scene.picking import Ray, pick_object
from gh_console.state.driving.alignment import held_joint
from gh_console.state.driving.hovering import above_hit
from gh_console.state.driving.joint_steps import along_joint
from gh_console.state.driving.pointer import PointerDriver
from gh_core.clock import SECOND
from gh_core.geometry.transforms import from_rpy
from gh_core.poses import Pose, pose_of, tool_transform, wrap
from gh_core.robot import load_robot
from gh_core.state import Command, Scene, SceneObject, Source
from gh_core.tasks import load_task
from gh_core.tasks.objects import TaskObject
from gh_sim.placement.layouts import draw_layout

ROBOT = load_robot()


def laid_out(name):
    task = load_task(name)
    layout = draw_layout(task, 0)
    return task, layout, Scene(0, tuple(SceneObject(name, frame, 0) for name, frame in layout.items()))


def click(task, scene, point):
    hit = pick_object(Ray((*point[:2], 1.0), (0.0, 0.0, -1.0)), task, scene)
    return hit and (hit.item.name, above_hit(task, scene, ROBOT.home, hit, ROBOT))


@pytest.mark.parametrize(("name", "item"), [("drawer", "cabinet/drawer"), ("hang_mug", "mug")])
def test_a_click_on_the_edge_of_a_handle_puts_the_fingers_across_its_middle(name, item):
    task, layout, scene = laid_out(name)
    handle = layout[item] * task.objects[item].solids[-1 if name == "drawer" else -3].transform
    clicked, goal = click(task, scene, handle.act(np.array((0.0, 0.004, 0.0))))
    assert clicked == item
    assert goal[:2] == pytest.approx(handle.translation[:2])
    assert wrap(goal.yaw - math.atan2(*handle.rotation[1::-1, 0]), 2) == pytest.approx(0, abs=1e-6)


def test_a_click_beside_a_handle_passes_through_the_box_around_the_drawer():
    task, layout, scene = laid_out("drawer")
    handle = layout["cabinet/drawer"] * task.objects["cabinet/drawer"].solids[-1].transform
    assert click(task, scene, handle.act(np.array((0.0, 0.04, 0.0)))) is None


def test_a_click_in_a_bin_goes_above_that_point():
    task, layout, scene = laid_out("unstack")
    point = layout["bin"].act(np.array((0.05, 0.02, 0.0)))
    assert click(task, scene, point)[1][:2] == pytest.approx(point[:2])


def test_a_click_on_a_container_that_fits_between_the_fingers_goes_above_its_middle():
    task, layout, scene = laid_out("unstack")
    small = TaskObject(shape="box", size=(0.05, 0.05, 0.05), wall=0.004, mass=0.05, colour=(1, 1, 0))
    task = task.model_copy(update={"objects": task.objects | {"bin": small}})
    goal = click(task, scene, layout["bin"].act(np.array((0.024, 0.01, 0.0))))[1]
    assert goal[:2] == pytest.approx(layout["bin"].translation[:2])


def test_a_held_joints_position_is_said_in_its_own_unit():
    task, layout, scene = laid_out("drawer")
    assert held_joint(task, scene) is None
    layout["cabinet/drawer"] = layout["cabinet"] * task.objects["cabinet/drawer"].joint.transform(0.054)
    scene = Scene(0, tuple(SceneObject(name, frame, 0, "/" in name) for name, frame in layout.items()))
    assert held_joint(task, scene) == ("cabinet/drawer", "5.4 cm")


@pytest.mark.parametrize("kind", ["prismatic", "revolute"])
def test_keys_move_a_held_drawer_or_door_along_its_joint(kind):
    task, layout, _ = laid_out("drawer")
    drawer = task.objects["cabinet/drawer"]
    hinge = {"kind": kind, "axis": (0, 0, -1), "pivot": (-0.08, 0.2, 0)} if kind == "revolute" else {}
    joint = drawer.joint.model_copy(update=hinge)
    task = task.model_copy(
        update={"objects": task.objects | {"cabinet/drawer": drawer.model_copy(update={"joint": joint})}}
    )
    scene = Scene(0, tuple(SceneObject(name, frame, 0, "/" in name) for name, frame in layout.items()))
    grasp = from_rpy((-0.08, 0, 0.01))
    tool = pose_of(layout["cabinet/drawer"] * grasp)
    for _ in range(8):
        tool = tool.shifted(along_joint(task, scene, tool, Pose(-0.01, 0, 0, 0)))
    travel = 0.08 / 0.2 if hinge else 0.08
    assert tool == pytest.approx(pose_of(layout["cabinet"] * joint.transform(travel) * grasp), abs=1e-6)
    assert along_joint(task, scene, tool, Pose(0, 0, 0.01, 0)) == (0, 0, 0.01, 0)


def test_rviz_gets_each_part_of_a_cabinet_as_triangles_that_fill_its_size():
    task, _, scene = laid_out("drawer")
    for marker, item in zip(object_markers(scene, task)[:2], task.objects.values(), strict=False):
        corners = np.array([(point.x, point.y, point.z) for point in marker.points])
        assert (marker.type, len(corners) % 3) == (marker.TRIANGLE_LIST, 0)
        assert np.ptp(corners, axis=0) == pytest.approx(item.size, abs=1e-5)


def test_done_marks_a_success_and_goes_on_to_the_next_layout(bench):
    flow = bench.controls.flow
    flow.record()
    bench.answer()
    for tool in (bench.CUBE, bench.PAD):
        bench.show(tool, source=Source.POINTER)
    flow.keep_as_done()
    assert bench.answer() == [("mark_episode", True), "keep", "reset", "start_recording"]


def test_the_pointer_tilts_at_the_profiles_speed_and_no_further_than_its_limit():
    panda = load_robot("panda")
    pointer, applied = PointerDriver(panda), Command(0, Source.HOLD, tool_transform(panda.home), 0.08)
    pointer.tilt(3.0, applied, 0)
    forward = [pointer.step(applied, step * SECOND // 10).transform.rotation[0, 2] for step in range(1, 13)]
    assert np.arcsin(forward)[[0, -1]] == pytest.approx((panda.limits.tilt_speed / 10, panda.limits.tilt))


def test_taking_over_a_tilted_tool_does_not_jerk_it_level():
    panda = load_robot("panda")
    frame = tool_transform(panda.home._replace(yaw=0.7)) * from_rpy((0, 0, 0), (0.3, -0.5, 0))
    assert PointerDriver(panda).take_over(Command(0, Source.POLICY, frame, 0.0), 0).transform.isApprox(frame, 1e-9)
