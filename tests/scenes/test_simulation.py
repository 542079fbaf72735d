import math

import numpy as np
import pytest

from gh_core.geometry.transforms import from_rpy
from gh_core.robot import load_robot
from gh_core.state import WRIST, Scene, SceneObject
from gh_lab.worlds.lockstep import Lockstep
from gh_sim.judge import Judge
from gh_sim.placement.layouts import draw_layout
from gh_sim.rendering.camera import LENSES

CUBE = {"shape": "box", "size": [0.04] * 3, "mass": 0.1}
CAN = {"shape": "cylinder", "size": [0.04, 0.04, 0.08], "mass": 0.1}
PLATE = {"shape": "box", "size": [0.12, 0.08, 0.01], "mass": 0}
BIN = {"shape": "box", "size": [0.1, 0.1, 0.05], "wall": 0.004, "mass": 0}
CABINET = {"urdf": "cabinet.urdf", "at": [0.2, 0.1], "joints": {"slide": 0.1, "hinge": 1}}


def test_every_kind_of_object_starts_at_rest_and_is_seen_under_its_own_label(scene):
    task = scene(
        cabinet=CABINET,
        ball={"shape": "sphere", "size": [0.04] * 3, "mass": 0.05, "starts_in": "cabinet/drawer", "at": [-0.02, 0]},
        wedge={"mesh": "wedge.obj", "mass": 0.1},
        can=CAN | {"tilt": [math.pi / 2, 0]},
        cup=CAN | {"wall": 0.003},
        low=CUBE | {"size": [0.07, 0.07, 0.04]},  # Wide enough to show round the one on it.
        high=CUBE | {"starts_on": "low"},
    )
    lockstep, layout = Lockstep(task, load_robot(), "none"), draw_layout(task, 0)
    for _ in range(20):
        lockstep.step()
    for item in lockstep.truth().scene.objects:
        assert item.transform.translation == pytest.approx(layout[item.name].translation, abs=0.0006), item.name
        assert item.transform.rotation == pytest.approx(layout[item.name].rotation, abs=0.03), item.name
    assert (layout["can"].translation[2], layout["high"].translation[2]) == pytest.approx((0.02, 0.06))
    camera = lockstep.observe().tool_frame * load_robot().hand_eye.transform()
    images = lockstep.sim.photograph(LENSES[WRIST], camera)
    points = (LENSES[WRIST].rays() * images.depth[..., None]) @ camera.rotation.T + camera.translation
    for label, (name, shape) in enumerate(task.objects.items(), start=1):
        own = points[(images.labels == label) & np.isfinite(images.depth)] - layout[name].translation
        assert len(own) > 3, name
        assert (np.abs(own @ layout[name].rotation) < np.array(shape.size) / 2 + 0.002).all(), name
    assert not lockstep.truth().outcome.success


def test_places_ranges_and_room_for_a_goal_are_kept(scene):
    wall = {"shape": "box", "size": [0.3, 0.02, 0.1], "mass": 0, "at": [0, [0.05, 0.1]], "yaw": 0}
    goal = {"move": "can", "relative_to": "plate", "position": [0.1, 0, 0.035]}
    task = scene([goal], wall=wall, can=CAN, plate=PLATE)
    for layout in (draw_layout(task, seed) for seed in range(30)):
        x, y, _ = layout["wall"].translation
        assert (x, layout["wall"].rotation[0, 0]) == (0, 1)
        assert 0.05 <= y <= 0.1
        for centre in (layout["can"].translation, *(layout["plate"].act(np.array((way, 0, 0))) for way in (0.1, -0.1))):
            assert abs(centre[1] - y) > 0.03 or abs(centre[0]) > 0.15


def test_a_drawer_that_may_stand_anywhere_opens_over_the_table(scene):
    task = scene(cabinet={"urdf": "cabinet.urdf"})
    joint = task.objects["cabinet/drawer"].joint
    opened = (draw_layout(task, seed, wider=True)["cabinet"] * joint.transform(0.12) for seed in range(40))
    assert max(np.abs(frame.act(np.array((-0.07, 0, 0)))).max() for frame in opened) <= 0.35


def verdict(task, *scenes):
    """Each scene is held for a second. It gives each object's position, and perhaps its roll, pitch and yaw."""
    frames = [
        Scene(0, tuple(SceneObject(name, from_rpy(pose[:3], pose[3:] or (0, 0, 0)), 0) for name, pose in one.items()))
        for one in scenes
    ]
    judge = Judge(task, frames[0])
    return [judge.update(frame, (), 0.0) for frame in frames for _ in range(10)][-1].strict_success


@pytest.mark.parametrize(("plate_first", "met"), [(True, True), (False, False)])
def test_a_goal_on_the_way_counts_only_after_those_listed_before_it(scene, plate_first, met):
    at = [{"relative_to": "table", "position": [x, 0, None]} for x in (0.1, 0.2, -0.2)]
    goals = [{"move": "plate", **at[0]}, {"move": "can", **at[1]}, {"move": "can", **at[2]}]
    task = scene(goals, can=CAN, plate={**PLATE, "mass": 0.1})
    way = [(0, 0), (0.1, 0), (0.1, 0.2), (0.1, -0.2)] if plate_first else [(0, 0), (0, 0.2), (0, -0.2), (0.1, -0.2)]
    assert verdict(task, *({"plate": (plate, 0, 0.005), "can": (can, 0, 0.04)} for plate, can in way)) == met


@pytest.mark.parametrize(
    ("goal", "can", "met"),
    [
        ({"relative_to": "plate", "position": [0.1, 0, 0.035]}, (0, 0.1, 0.04), True),
        ({"relative_to": "plate", "position": [0.1, 0, 0.035]}, (0, -0.1, 0.04), True),
        ({"relative_to": "plate", "position": [0.1, 0, 0.035]}, (0.1, 0, 0.04), False),
        ({"relative_to": "plate", "position": [0.1, 0, 0.035]}, (0, 0.115, 0.04), False),
        ({"relative_to": "plate", "position": [0.1, 0, 0.035], "within": 0.02}, (0, 0.115, 0.04), True),
        ({"relative_to": "plate", "position": [0.1, 0, None]}, (0, 0.1, 0.02, 1.57, 0, 0), False),
        ({"relative_to": "table", "rpy": [1.57, 0, None]}, (0.2, 0.1, 0.02, 0, -1.57, 1), True),
        ({"relative_to": "table", "rpy": [1.57, 0, 0]}, (0.2, 0.1, 0.02, 1.57, 0, 1), False),
        ({"onto": "table"}, (0.2, 0.1, 0.04), True),
        ({"onto": "table"}, (0, 0, 0.05), False),
        ({"onto": "table"}, (0.2, 0.1, 0.02, 1.57, 0, 0), False),
        ({"into": "bin"}, (-0.19, 0.02, 0.024, 1.57, 0, 0), True),
        ({"into": "bin"}, (-0.2, 0, 0.07, 1.57, 0, 0), False),
        ({"into": "bin"}, (-0.12, 0, 0.04), False),
    ],
)
def test_each_kind_of_goal_judges_itself(scene, goal, can, met):
    task = scene([{"move": "can", **goal}], can=CAN, plate=PLATE, bin=BIN)
    assert verdict(task, {"can": can, "plate": (0, 0, 0.005, 0, 0, math.pi / 2), "bin": (-0.2, 0, 0.025)}) == met


def test_the_sides_of_a_fixed_object_are_told_apart(scene):
    task = scene(
        [{"move": "can", "relative_to": "plate", "position": [0.1, 0, 0.035]}], can=CAN, plate=PLATE | {"at": [0, 0]}
    )
    assert [verdict(task, {"can": (x, 0, 0.04), "plate": (0, 0, 0.005)}) for x in (0.1, -0.1)] == [True, False]


def test_a_goal_on_the_way_must_have_held(scene):
    task = scene([{"joint": "cabinet/drawer", "to": to} for to in (0.1, 0)], cabinet={"urdf": "cabinet.urdf"})
    joint = task.objects["cabinet/drawer"].joint
    shut, ajar, wide = (
        {"cabinet": (0, 0, 0), "cabinet/drawer": (*joint.transform(at).translation,)} for at in (0, 0.02, 0.1)
    )
    assert [verdict(task, shut, between, shut) for between in (wide, ajar)] == [True, False]
    assert not verdict(task, shut, wide)
