import math

import numpy as np
import pytest

from gh_control.motion.coordinates import Coordinates
from gh_core.poses import wrap

DRAWER, HANDLE = "cabinet/drawer", (-0.078, 0, 0.016)
BOX = {"shape": "box", "size": (0.08, 0.04, 0.03), "at": (0, 0), "yaw": 0.4}


def assert_carried(errors, mm=5, degrees=5):
    assert errors.held.all()
    assert errors.mm.max() < mm
    assert errors.degrees.max() < degrees


def lift_and_put_back(run, name, grasp, degrees=5):
    assert not run.reach(grasp)[name].held.any()
    assert run.grip()[name].held[-1]
    assert_carried(run.shift((0.03, 0, 0.1))[name], degrees=degrees)
    assert run.true(name).translation[2] > 0.08
    assert_carried(run.shift((-0.03, 0, -0.098))[name], degrees=degrees)
    assert not run.grip(0.08)[name].held.any()
    assert run.error(name).mm < 5


@pytest.mark.parametrize("point", [(-0.0205, 0.0395, 0.028), (0.045, 0, 0.028)], ids=["rim", "handle"])
def test_a_mug_is_held(shipped, point):
    run = shipped("hang_mug", 2)
    lift_and_put_back(run, "mug", run.on("mug", point))


@pytest.mark.parametrize(
    ("keys", "point"),
    [
        ({"shape": "cylinder", "size": (0.1, 0.1, 0.03), "hole": 0.07, "at": (0, 0)}, (0, 0.04, 0)),
        (BOX, (0.03, 0.01, 0)),
    ],
    ids=["ring by its wall", "box off centre"],
)
def test_a_plain_shape_is_held(bench, keys, point):
    run = bench(it=keys)
    lift_and_put_back(run, "it", run.on("it", point))


def test_a_coin_is_held(bench):
    coin = {"shape": "cylinder", "size": (0.025, 0.025, 0.003), "mass": 0.01, "starts_on": "mat"}
    coin["colour"] = (0.8, 0.7, 0.2)  # Depth alone cannot show something so flat.
    run = bench(mat={"shape": "box", "size": (0.12, 0.12, 0.01), "mass": 0, "at": (0, 0)}, coin=coin)
    lift_and_put_back(run, "coin", run.on("coin", (0, 0, 0.008)), degrees=8)


def test_only_the_top_of_a_stack_is_held_and_the_next_then_shows_its_own_pose(shipped):
    run = shipped("unstack", 0)
    run.reach(run.on("top", (0, 0, -0.008)))
    errors = run.grip()
    assert errors["top"].held[-1]
    assert [name for name, error in errors.items() if error.held.any()] == ["top"]
    run.go(z=0.18)
    assert run.shift((-0.08, 0, 0))["middle"].mm.max() < 5
    assert run.error("middle").degrees < 3


def test_a_bottle_is_held_by_a_tilted_tool_and_turned_upright(shipped):
    run = shipped("stand_bottle", 1)
    frame = run.true("bottle")
    x, y, _ = frame.rotation[:, 2]
    grasp = Coordinates(*frame.translation, wrap(math.atan2(y, x), 2), -0.7 * y, 0.7 * x)
    run.go(Coordinates(*grasp.transform().act(np.array((0, 0, -0.08))), *grasp[3:]))
    assert run.go(grasp, 0.15)["bottle"].mm.max() < 4
    assert run.grip()["bottle"].held[-1]
    assert_carried(run.go(z=0.16)["bottle"])
    assert_carried(run.go(tilt_x=(math.pi / 2 - 0.7) * y, tilt_y=(0.7 - math.pi / 2) * x)["bottle"])
    assert run.seen("bottle").transform.rotation[2, 2] > 0.99


def test_a_drawer_follows_its_handle_and_carries_what_lies_in_it_out_of_sight(shipped):
    run = shipped("drawer", 1)
    joint, axis = run.world.task.objects[DRAWER].joint, run.true(DRAWER).rotation[:, 0]

    def slide(way):
        run.reach(run.on(DRAWER, HANDLE))
        assert run.grip()[DRAWER].held[-1]
        for _ in range(3):
            errors = run.shift(way / 3 * axis, 0.12)
            assert_carried(errors[DRAWER])
            assert errors["cabinet"].mm.max() < 4
            seen = joint.position_at(run.seen(DRAWER).transform, run.seen("cabinet").transform)
            assert seen == pytest.approx(joint.position_at(run.true(DRAWER), run.true("cabinet")), abs=0.003)
        assert not run.grip(0.08)[DRAWER].held.any()
        run.go(z=0.15)

    slide(-0.115)
    run.reach(run.on("cube"))
    run.grip()
    run.go(z=0.15, yaw=run.on(DRAWER).yaw)
    run.carry("cube", (*run.true(DRAWER).translation[:2], 0.045))
    run.grip(0.08)
    run.go(z=0.15)
    slide(0.113)
    assert run.seen("cube").last_seen < run.world.now
    assert run.error("cube").mm < 5


def test_fingers_that_stop_short_of_an_object_do_not_hold_it(bench):
    run = bench(box=BOX)
    run.reach(run.on("box"))
    assert not run.grip(0.05)["box"].held.any()


def test_fingers_that_open_slowly_let_go(bench):
    run = bench(box=BOX)
    run.reach(run.on("box"))
    assert run.grip()["box"].held[-1]
    for opening in np.arange(0.04, 0.05, 0.001):
        run.opening = opening
        run.go(wait=0)
    assert not run.seen("box").held


def test_what_slips_out_is_no_longer_held(bench):
    run = bench(box={**BOX, "mass": 3.0})
    run.reach(run.on("box"))
    assert run.grip()["box"].held[-1]
    run.go(z=0.1, wait=4)
    assert not run.seen("box").held
    assert run.error("box").mm < 5
