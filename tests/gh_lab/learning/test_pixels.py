"""`learn --model pixels`. How well it learns is for benchmarks/pixels.py."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from gh_core.poses import Pose, tool_transform
from gh_core.robot import FixedCamera, load_robot
from gh_core.state import Command, Scene, Source
from gh_core.tasks import load_task
from gh_data.bag.reader import Bag
from gh_data.folders import find_bags
from gh_lab.learning import pipeline
from gh_lab.worlds.lockstep import Lockstep
from gh_policy.action_spaces import ActionSpace
from gh_policy.loading import load_policy
from gh_policy.pixels.encoding import POINT, STATE, PixelEncoder
from gh_policy.pixels.examples import PixelExamples
from gh_policy.pixels.network import FAR, _powers, _shape
from gh_policy.pixels.spec import PixelSpec
from gh_policy.pixels.training import train_pixels

TASK, ROBOT = load_task(), load_robot()
SPEC = PixelSpec(cameras=("wrist",), actions=ActionSpace(chunk=2))


def go(world, pose, steps=15):
    for _ in range(steps):
        world.request(Command(0, Source.POLICY, tool_transform(pose), 0.08))
        world.step()


def test_the_checkpoint_heads_for_the_cube_by_its_images_alone(ghosthands, human_bags, tmp_path):
    out, sizes = tmp_path / "policy", ("--multiply", 16, "--steps", 200, "--episodes", 1, "--workers", 1)
    finished = ghosthands(
        "learn",
        human_bags / "episode_0001",
        "--model",
        "PIXELS",
        "--out",
        out,
        *sizes,
        "--no-baseline",
        "--first-seed",
        12_000,
    )
    assert finished.returncode == 0, finished.stderr
    description = json.loads((out / "policy.json").read_text())
    assert (description["model"], description["format_version"], description["network"]) == ("pixels", 2, None)
    assert "subtasks" not in description

    policy, world, bearings = load_policy(str(out), TASK.without_goals(), ROBOT), Lockstep(TASK, ROBOT), []
    assert (policy.cameras, policy.uses_scene, policy.chunk) == (("wrist",), False, 2)
    for side in (1, -1):
        world.reset(12_000)
        world.sim.move_object("cube", -0.05, 0.18 * side, 0)
        world.sim.move_object("pad", -0.05, -0.18 * side, 0)
        world.step()
        policy.reset()
        steps = policy.plan(replace(world.observe(), scene=Scene(0, ())))
        bearings.append(math.atan2(steps[0][1], steps[0][0]))
    assert bearings[0] > 0.2
    assert bearings[1] < -0.2


def test_generated_episodes_are_saved_with_their_images(ghosthands, human_bags, tmp_path, monkeypatch):
    def stop(*_, **__):
        raise SystemExit(0)

    monkeypatch.setattr(pipeline.Learning, "_train", stop)
    flags = "--model", "pixels", "--multiply", 1, "--workers", 1, "--no-baseline", "--out", tmp_path / "policy"
    ghosthands("learn", human_bags / "episode_0001", *flags, "--multiplied-bags", tmp_path / "more")
    (bag,) = find_bags([tmp_path / "more"])
    assert "/wrist_camera/color/image_raw" in {record.topic.name for record in Bag(bag).records()}


def test_the_weights_do_not_depend_on_the_threads_that_the_process_has():
    random, weights = np.random.default_rng(0), []
    shapes = (64, SPEC.clouds, SPEC.points, POINT), (64, STATE), (64, SPEC.horizon, 5), (64, 6)
    examples = PixelExamples(*(random.random(shape, np.float32) for shape in shapes), np.zeros(64, np.int64))
    for threads in (2, 1):
        torch.set_num_threads(threads)
        weights.append([one.tobytes() for one in train_pixels(SPEC, examples, examples, 0, steps=1)[0].values()])
    assert weights[0] == weights[1]


def test_it_cannot_clone_demonstrations(ghosthands, human_bags, tmp_path):
    flags = "--model", "pixels", "--multiply", 0, "--workers", 1, "--no-baseline", "--out", tmp_path / "policy"
    finished = ghosthands("learn", human_bags / "episode_0001", *flags)
    assert finished.returncode == 2
    assert "--multiply cannot be 0" in finished.stderr
    assert not list(tmp_path.iterdir())


def test_the_first_cloud_stays_on_the_objects_after_the_camera_has_lost_them():
    world, encoder = Lockstep(TASK, ROBOT), PixelEncoder(SPEC, ROBOT)
    world.sim.move_object("cube", 0.2, 0.2, 0)
    world.sim.move_object("pad", 0.2, 0.05, 0)
    world.step()
    encoder.encode(world.observe())
    go(world, Pose(-0.2, -0.2, 0.03, math.pi / 2))
    now, first = encoder.encode(world.observe()).clouds.astype(float)
    assert not now[:, 5].any()
    assert first[:, 5].all()
    assert first[first[:, 2] > 0.005, :3].mean(axis=0) == pytest.approx((0.4, -0.4, 0.01), abs=0.008)


def test_a_fixed_camera_adds_a_cloud():
    robot = ROBOT.model_copy(update={"fixed_camera": FixedCamera(xyz=(0.1, 0, 0.8), rpy=(math.pi, 0, 0))})
    world = Lockstep(TASK, robot)
    spec = SPEC.model_copy(update={"cameras": robot.cameras})
    wrist, fixed, _ = PixelEncoder(spec, robot).encode(world.observe()).clouds.astype(float)
    cubes = [np.median(cloud[(cloud[:, 3] > 0.5) & (cloud[:, 5] > 0), :2], axis=0) for cloud in (wrist, fixed)]
    assert math.dist(*cubes) < 0.015


@pytest.mark.parametrize("yaw", [-0.6, 0.1, 0.7])
def test_the_fourth_moment_gives_a_squares_turn_wherever_it_lies(yaw):
    side = torch.linspace(-0.02, 0.02, 9)
    points = torch.complex(*torch.meshgrid(side, side, indexing="ij")).flatten() * complex(math.cos(yaw), math.sin(yaw))
    x, y = points.real + 0.15, points.imag - 0.1
    real, imaginary = _shape(torch.stack((x, y, 0 * x, *_powers(x / FAR, y / FAR))).mean(1))[4:6].tolist()
    assert math.atan2(-imaginary, -real) / 4 == pytest.approx(yaw, abs=0.01)
