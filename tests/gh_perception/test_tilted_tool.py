"""The wrist camera on a Panda whose tool is tilted."""

import math

import numpy as np
import pytest

from gh_control.motion.coordinates import Coordinates
from gh_core.robot import load_robot
from gh_core.state import Command, Source, ToolFrame
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep
from gh_perception.scene.outlines import project, with_outlines
from gh_perception.scene.tracker import SceneTracker

TASK, PANDA = load_task(), load_robot("panda")
CUBE = TASK.objects["cube"].symmetries


@pytest.fixture
def lockstep():
    lockstep = Lockstep(TASK, PANDA, true_calibration=True)
    lockstep.sim.move_object("cube", 0.0, 0.0, 0.0)
    lockstep.sim.move_object("pad", 0.1, 0.25, 0.0)
    return lockstep


def go(lockstep, goal, steps, opening=0.08):
    for _ in range(steps):
        lockstep.request(Command(0, Source.POLICY, goal.transform(), opening))
        lockstep.step()


def assert_near(scene, lockstep, distance, degrees):
    found, true = scene.by_name()["cube"].transform, lockstep.truth().scene.by_name()["cube"].transform
    assert math.dist(found.translation, true.translation) < distance
    assert math.degrees(CUBE.angle_between(found, true.rotation)) < degrees


@pytest.mark.parametrize("segmentation", [PANDA.topics.segmentation, None])
@pytest.mark.parametrize("view", [(0, -0.08, 0.1, 0, 0.7, 0), (0, 0, 0.1, 0, 0, 0.7), (-0.08, 0, 0.1, 0.3, 0, -0.6)])
def test_a_tilted_camera_finds_the_cube_afresh(lockstep, view, segmentation):
    lockstep.looking = False
    go(lockstep, Coordinates(*view), 20)
    images, tool = lockstep.sim.capture(1), ToolFrame(1, lockstep.observe().tool_frame)
    if not segmentation:
        images = type(images)(1, images.intrinsics, images.depth, None, images.colour)
    assert_near(SceneTracker(TASK, PANDA).update(images, tool, 0.08), lockstep, 0.003, 4)


@pytest.mark.parametrize(
    ("grasp", "carry"), [((0, 0.7), (0, 0)), ((0, 0), (0.7, 0)), ((0, -0.5), (-0.4, 0.3)), ((0.2, 0), (-0.3, 0))]
)
def test_a_held_cube_tilts_with_the_tool_and_is_found_again_once_put_down(lockstep, grasp, carry):
    at, above = Coordinates(0, 0, 0.024, 0, *grasp), Coordinates(0, 0, 0.12, 0, *grasp)
    go(lockstep, above, 14)
    go(lockstep, at, 6)
    go(lockstep, at, 5, opening=0)
    go(lockstep, above, 5, opening=0)
    go(lockstep, Coordinates(0.05, 0.1, 0.15, 0.6, *carry), 10, opening=0)
    seen = lockstep.observe()
    true = lockstep.truth().scene.by_name()["cube"].transform
    assert seen.scene.by_name()["cube"].held
    assert CUBE.tilt(true) > 0.15
    assert_near(seen.scene, lockstep, 0.003, 4)

    camera, intrinsics = seen.tool_frame * PANDA.hand_eye.transform(), lockstep.sim.capture(1).intrinsics
    cube = seen.scene.by_name()["cube"]
    scene = type(seen.scene)(cube.last_seen, (cube,))
    outline = np.reshape(with_outlines(scene, TASK, intrinsics, camera).objects[0].outline, (4, 2))
    top = project(CUBE.upright(true).act(np.array((0, 0, 0.02)))[None], intrinsics, camera)[0]
    assert math.dist(outline.mean(axis=0), top) < 1.5

    go(lockstep, above, 10, opening=0)
    go(lockstep, at._replace(z=0.027), 6, opening=0)
    go(lockstep, at, 4)
    go(lockstep, above, 6)
    assert not lockstep.observe().scene.by_name()["cube"].held
    assert_near(lockstep.observe().scene, lockstep, 0.003, 4)
