import math

import cv2
import numpy as np
import pytest

from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import from_rpy
from gh_core.robot import FixedCamera, load_robot
from gh_core.state import FIXED, ROBOT_LABEL, WRIST
from gh_core.tasks import load_task
from gh_sim.placement.clutter import draw_clutter
from gh_sim.placement.layout_rules import Footprint, room_needed
from gh_sim.placement.layouts import draw_layout
from gh_sim.rendering.camera import LENSES
from gh_sim.simulator import Simulator

LENS = LENSES[WRIST]


@pytest.fixture(scope="module")
def sim():
    sim = Simulator(load_task(), load_robot())
    sim.move_object("cube", 0.1, 0.2, 0.3)
    sim.move_object("pad", 0.3, -0.3, 0)
    return sim


def from_above(sim, height, x=0.1, y=0.2):
    """The perfect picture, and one with faults."""
    camera = from_rpy((x, y, height), (math.pi, 0, 0))
    return sim.photograph(LENS, camera), sim.photograph(LENS, camera, np.random.default_rng(0))


def test_a_perfect_picture_has_the_true_depths_and_areas(sim):
    (depth, labels, _), _ = from_above(sim, 0.16)
    assert depth[labels == 0] == pytest.approx(0.16, abs=1e-5)
    assert depth[labels == 1] == pytest.approx(0.12, abs=1e-4)
    assert (labels == 1).sum() * (0.12 / LENS.fx) ** 2 == pytest.approx(0.04**2, rel=0.02)
    assert np.argwhere(labels == 1).mean(axis=0) == pytest.approx((LENS.cy, LENS.cx), abs=0.1)


@pytest.mark.parametrize(("height", "deviation"), [(0.2, 0.00066), (0.5, 0.0015)])
def test_noise_grows_with_range(sim, height, deviation):
    perfect, faulty = from_above(sim, height, 0.1, -0.1)
    error = (faulty.depth - perfect.depth)[45:75, 70:100]
    assert np.nanstd(error) == pytest.approx(deviation, rel=0.1)
    assert np.isnan(error).mean() == pytest.approx(0.01, abs=0.01)


def test_nothing_returns_inside_the_minimum_range(sim):
    perfect, faulty = from_above(sim, 0.13)
    inner = cv2.erode((perfect.labels == 1).view(np.uint8), np.ones((3, 3))).view(bool)
    assert np.isnan(faulty.depth[inner]).all()
    assert np.isfinite(faulty.depth[perfect.labels == 0]).mean() > 0.95


def test_edges_are_ragged(sim):
    perfect, faulty = from_above(sim, 0.16)
    cube, cross = (perfect.labels == 1).view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    edge = cv2.morphologyEx(cube, cv2.MORPH_GRADIENT, cross).view(bool)
    wrong = np.abs(faulty.depth - perfect.depth) > 0.004
    assert 0.2 < np.isnan(faulty.depth[edge]).mean() < 0.45
    assert 0.12 < wrong[edge].mean() < 0.35
    assert not wrong[~edge].any()


def test_each_layout_has_its_own_textures_and_the_light_changes():
    sim, tables = Simulator(load_task(), load_robot()), []
    for seed in (1, 2, 1):
        sim.reset(seed)
        tables.append(from_above(sim, 0.1, 0.3, 0.3)[0].colour.astype(float))
    assert (tables[0] == tables[2]).all()
    assert np.abs(tables[0] - tables[1]).mean() > 10
    assert tables[0].std(axis=(0, 1)).min() > 3
    sim.step(120)
    assert np.abs(from_above(sim, 0.1, 0.3, 0.3)[0].colour - tables[0]).mean() > 2


@pytest.mark.parametrize("name", ["place", "drawer", "set_table"])
def test_clutter_leaves_the_tasks_room_and_shares_its_one_colour(name):
    task = load_task(name).with_clutter(3).in_one_colour()
    for seed in range(10):
        layout = draw_layout(task, seed)
        assert layout == draw_layout(load_task(name), seed)
        clutter = draw_clutter(task, layout, np.random.default_rng(seed))
        assert [item.colour for item, _ in clutter] == [next(iter(task.objects.values())).colour] * 3
        for item, frame in clutter:
            place = Footprint(frame.translation[:2].tolist(), item.radius)
            assert min(place.gap_to(room) for room in room_needed(task, layout)) > 0.03


def test_clutter_shows_but_is_no_part_of_the_truth():
    plain, cluttered = (Simulator(load_task().with_clutter(count), load_robot()) for count in (0, 3))
    assert len(cluttered.judge(0).scene.objects) == 2
    unlisted = [(one.capture(0).segmentation == ROBOT_LABEL).sum() for one in (plain, cluttered)]
    assert unlisted[1] > unlisted[0] + 50
    with pytest.raises(GhostHandsError, match="from 0 to 8"):
        load_task().with_clutter(9)


def test_a_fixed_webcam_gives_colour_alone():
    camera = FixedCamera(xyz=(0.1, 0, 0.9), rpy=(math.pi, 0, 0), depth=None)
    images = Simulator(load_task(), load_robot().model_copy(update={"fixed_camera": camera})).capture_fixed(5)
    assert (images.camera, images.stamp, images.segmentation) == (FIXED, 5, None)
    assert np.isnan(images.depth).all()
    assert images.colour[60, 60].min() > 40
