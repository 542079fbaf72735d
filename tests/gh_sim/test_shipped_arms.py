"""The SO-101, from its maker's URDF, and the UR5e. One profile serves each as simulated and as real."""

import json
import sys
from collections import deque
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from gh_core.clock import SECOND
from gh_core.errors import GhostHandsError
from gh_core.fitting import refitted, task_for
from gh_core.geometry.transforms import from_rpy
from gh_core.poses import tool_transform
from gh_core.robot import load_robot
from gh_core.robots.locating import VARIABLE
from gh_core.state import Command, Source
from gh_core.tasks import load_task
from gh_lab.demonstrators.human import human_style
from gh_lab.learning.selection import read_sources
from gh_lab.worlds.lockstep import Lockstep
from gh_policy.actions import is_closing
from gh_policy.loading import load_policy
from gh_sim.placement.layouts import draw_layout


@pytest.mark.parametrize("name", ["so101", "ur5e"])
def test_the_script_places_from_the_camera(name, so101, ghosthands):
    flags = "--suite=held-out", "--first-seed=12000", "--episodes=2", "--workers=1", "--json"
    (result,) = json.loads(ghosthands("evaluate", "script", "--robot", name, *flags).stdout)["results"]
    assert result["strict_success"] == 1


def test_an_object_keeps_its_pose_as_it_comes_within_the_minimum_range():
    world = Lockstep(load_task("place"), load_robot("ur5e"))
    world.reset(5)
    cube = world.truth().scene.by_name()["cube"].pose
    for height in [0.15] * 20 + [*np.linspace(0.1, 0.03, 20)]:
        world.request(Command(0, Source.POLICY, tool_transform(cube._replace(z=height, yaw=0)), 0.085))
        world.step()
        assert world.observe().scene.by_name()["cube"].pose.distance_to(cube) < 0.004
    assert world.tool.z < 0.04


def test_within_the_minimum_range_an_object_is_seen_by_its_colour_until_it_is_taken_away():
    world = Lockstep(load_task("place"), load_robot().model_copy(update={"min_depth": 0.2}))
    world.reset(5)
    cube = world.truth().scene.by_name()["cube"].pose

    def unseen_for(steps):
        for _ in range(steps):
            world.request(Command(0, Source.POLICY, tool_transform(cube._replace(z=0.06, yaw=0)), 0.08))
            world.step()
        return (world.now - world.observe().scene.by_name()["cube"].last_seen) / 1e9

    assert unseen_for(30) == 0
    world.sim.move_object("cube", -0.2, -0.2, 0)
    assert unseen_for(5) == pytest.approx(0.5)


def test_the_demonstrator_waits_for_a_slow_gripper():
    world, openings = Lockstep(load_task("place"), load_robot("ur5e"), "none"), []
    for seed in range(4):
        world.reset(seed)
        person, pinched_for = human_style(world.task, world.robot, seed), 0
        for _ in range(150):
            seen = world.observe()
            if command := person.act(world.truth().scene, seen):
                world.request(command)
                if command.opening and pinched_for > 4:  # Anything shorter is the tracker's flicker.
                    openings.append(seen.joints.opening)
                pinched_for = 0 if command.opening else pinched_for + 1
            world.step()
    assert max(openings) < 0.041  # It never let go before the fingers had met the cube.


def test_learning_generates_on_the_arm_that_was_shown(so101, ghosthands, tmp_path):
    ghosthands("demos", "--robot=so101", "--count=1", "--no-images", "--workers=1", "--out", tmp_path / "bags")
    for named in (None, so101):
        sources = read_sources(sorted((tmp_path / "bags").glob("[!.]*/")), None, named)
        assert (sources.robot, len(sources.demonstrations)) == (so101.simulated(), 1)


def test_shipped_tasks_shrink_once_and_lie_within_reach(so101):
    task, sector = task_for(so101, "place"), so101.tabletop.sector
    assert task.objects["cube"].size == (0.024,) * 3
    assert refitted(task, so101) == refitted(load_task("place"), so101) == task
    for seed in range(30):
        for frame in draw_layout(task, seed).values():
            assert sector.inner <= np.linalg.norm(frame.translation[:2] - sector.centre) <= sector.outer


def test_a_touch_is_felt_by_the_joints_efforts_alone(so101):
    world, felt = Lockstep(task_for(so101), so101, "none"), {}
    world.reset(1)
    above = world.truth().scene.objects[0].pose._replace(yaw=so101.home.yaw)
    beside = from_rpy((0, -so101.gripper.middle(0.0), 0), (0, 0, 0))  # The jaw shuts at its fixed finger.
    for height in (0.05, 0.029):  # The second is 4 mm into the cube.
        for _ in range(10):
            world.request(Command(0, Source.POLICY, tool_transform(above._replace(z=height)) * beside, 0.0))
            world.step()
        felt[height] = np.linalg.norm(world.observe().wrench.force)
    assert felt[0.05] < 0.2 < 1 < felt[0.029]


@pytest.mark.parametrize("name", ["so101", "ur5e"])
def test_a_simulation_shares_no_topic_with_the_real_arm(name, so101):
    real, simulated = ({f"/{name}".replace("//", "/") for _, name in one.topics if name} for one in _both(name))
    assert not real & simulated


def _both(name):
    return load_robot(name), load_robot(name).simulated()


def test_a_policy_that_needs_depth_is_refused_on_a_webcam(so101):
    with pytest.raises(GhostHandsError, match="depth"):
        load_policy("", task_for(so101), so101)


def test_without_the_urdf_or_a_network_it_says_what_to_do(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setitem(sys.modules, "robot_descriptions.so_arm101_description", None)
    with pytest.raises(GhostHandsError, match=f"so101_new_calib.urdf.*Go online once, or set {VARIABLE}"):
        load_robot("so101")


def _script_at_the_start(robot, seed):
    world = Lockstep(task_for(robot), robot.simulated())
    policy = load_policy("script", world.task, world.robot)
    world.reset(seed)
    policy.reset()
    return world, policy


@pytest.mark.parametrize("seed", [5, 6, 7])
def test_a_fixed_fingers_grasp_is_not_given_up_when_the_scene_lags(so101, seed):
    world, policy = _script_at_the_start(so101, seed)
    scenes, closing, deadline = deque(maxlen=4), [], world.now + 10 * SECOND
    while world.truth().scene.objects[0].pose.z < 0.03 and world.now < deadline:
        scenes.append((seen := world.observe()).scene)
        if command := policy.act(replace(seen, scene=scenes[0])):
            world.request(command)
            closing.append(is_closing(command))
        world.step()
    assert [closed for closed, _ in groupby(closing)] == [False, True]


def test_a_fixed_fingers_release_is_not_taken_back_when_the_scene_lags(so101):
    world, policy = _script_at_the_start(so101, 5)
    for _ in range(100):
        command = policy.act(seen := world.observe())
        world.request(command)
        world.step()
        if (cube := seen.scene.objects[0]).held and not is_closing(command):
            break
    swung = replace(cube, transform=from_rpy((0, 0.01, 0), (0, 0, 0)) * cube.transform)
    stale = replace(seen.scene, objects=(swung, *seen.scene.objects[1:]))
    assert cube.held
    assert not is_closing(policy.act(replace(world.observe(), scene=stale)))
