"""What the person did on the way comes out again in new layouts."""

import math
import sys
from pathlib import Path

import pytest

from gh_core.errors import GhostHandsError
from gh_core.robot import load_robot
from gh_data.folders import find_bags
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.learning.selection import read_sources
from gh_policy.baseline.script import FollowingPolicy
from gh_policy.loading import LoadedPolicy, load_policy
from gh_policy.selecting.selector import Selector

sys.path.append(str(Path(__file__).parent))
from styled_demonstrations import TASK, Style, carried, furthest_from, grasps, snapshot, swing_of

LAYOUTS = 12_002, 12_004


def watch(policy, world, seed):
    snapshots = []
    assert roll_out(world, policy, seed, each_step=lambda: snapshots.append(snapshot(world))).outcome.strict_success
    return snapshots


def replay_segments(style, folder):
    """Those of three demonstrations, in other layouts."""
    sources = read_sources(find_bags([style.record(folder, range(3))]), None, None)
    library = sources.library()
    follower = FollowingPolicy(
        library.subtasks, library.demonstrations[0].segment_for, library.actions, TASK, sources.robot
    )
    return [watch(LoadedPolicy("segments", follower, sources.robot), style.world, seed) for seed in LAYOUTS]


@pytest.mark.parametrize("swing", [0.08, -0.08])
def test_segments_keep_a_swing_on_its_side(swing, tmp_path):
    style = Style(swing=swing)
    for seed, snapshots in zip(LAYOUTS, replay_segments(style, tmp_path), strict=True):
        assert swing_of(carried(snapshots)) == pytest.approx(swing, abs=0.02)
        assert furthest_from(carried(snapshots), carried(style.perform(seed))) < 0.02


def test_a_trained_policy_swings_as_it_was_shown(ghosthands, tmp_path):
    style = Style(swing=-0.08)
    bags, sizes = style.record(tmp_path / "bags", range(3)), ("--episodes", 1)
    assert ghosthands("learn", bags, "--out", tmp_path / "policy", *sizes, "--no-baseline").returncode == 0
    policy = load_policy(str(tmp_path / "policy"), TASK, style.world.robot)
    for seed in LAYOUTS:
        assert swing_of(carried(watch(policy, style.world, seed))) == pytest.approx(style.swing, abs=0.02)


def test_segments_keep_a_tilted_grasp(tmp_path):
    for snapshots in replay_segments(Style(tilt=math.radians(-40), robot="panda"), tmp_path):
        (grasp,) = grasps(snapshots)
        assert math.degrees(math.acos(-grasp.rotation[2, 2])) == pytest.approx(40, abs=3)
    subtasks = read_sources(find_bags([tmp_path]), None, None).library().subtasks
    with pytest.raises(GhostHandsError, match=r"by 40°, and .* gantry can tilt it by 0°"):
        Selector(subtasks, TASK, load_robot(), planar=True)


def test_segments_keep_a_regrasp_by_the_other_sides(tmp_path):
    for snapshots in replay_segments(Style(regrasp=True), tmp_path):
        first, second = grasps(snapshots)
        assert first.rotation[:, 1] @ second.rotation[:, 1] == pytest.approx(0, abs=0.1)


def test_a_regrasp_is_not_asked_for_once_a_person_has_carried_the_cube_all_the_way(tmp_path):
    regrasping = read_sources(find_bags([Style(regrasp=True).record(tmp_path / "regrasp", range(3))]), None, None)
    selector = Selector(regrasping.library().subtasks, TASK, load_robot(), planar=True)
    for one in read_sources(find_bags([Style().record(tmp_path / "direct", range(3, 6))]), None, None).demonstrations:
        selector.reset()
        phases = [selector.update(seen) for seen in one.frames.episode.observations]
        assert phases[-1].done
