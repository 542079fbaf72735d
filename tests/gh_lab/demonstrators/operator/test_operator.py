from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from gh_console.state.driving.alignment import Alignment
from gh_core.errors import GhostHandsError
from gh_core.hands import HandFrame, Sighting, TeleopState, TeleopStatus
from gh_core.poses import Pose
from gh_core.robot import load_robot
from gh_core.tasks import load_task
from gh_data.episode import read_episode
from gh_distill.synthetic.rig import HandRig, Posture
from gh_lab.demonstrators.operator import trial
from gh_lab.demonstrators.operator.body import Body
from gh_lab.demonstrators.operator.person import Person
from gh_lab.demonstrators.operator.sight import ProjectedSight
from gh_lab.demonstrators.operator.trial import appearance, run_trial
from gh_lab.demonstrators.operator.view import View
from gh_lab.worlds.lockstep import Lockstep
from gh_perception.hands.model_store import hand_model
from gh_perception.hands.tracker import MediaPipeTracker
from gh_teleop.reading import read_hand


@pytest.fixture(scope="module")
def rig_folder(shared_data):
    return shared_data / "hands/rig"


@pytest.fixture(scope="module")
def world():
    with closing(Lockstep(load_task(), load_robot())) as made:
        yield made


def test_the_rendered_hand_places_the_cube_through_mediapipe_and_is_labelled_synthetic(world, rig_folder, tmp_path):
    result = run_trial(world, 10_003, rig_folder, lambda: MediaPipeTracker(hand_model()), bags=tmp_path)
    assert result.outcome.strict_success
    episode = read_episode(result.bag)
    assert (episode.provenance.kind, episode.provenance.settings["demonstrator"]) == ("synthetic", "rendered_hand")
    assert episode.outcome.strict_success
    assert "hand" not in episode.sources
    assert episode.topics["/hand/landmarks"].messages == round(result.duration * 30)


def test_the_operator_stands_the_bottle_up_by_leaning_its_palm(rig_folder):
    with closing(Lockstep(load_task("stand_bottle"), load_robot("panda"), observe="truth")) as world:
        result = run_trial(world, 10_002, rig_folder, None)
    assert result.outcome.strict_success
    assert result.most_tilt > np.radians(45)


def test_the_operator_acts_only_through_the_tracker(world, rig_folder, monkeypatch):
    class Blind:
        def track(self, frame):
            return HandFrame(frame.stamp, Sighting.NO_HAND)

        def close(self):
            pass

    monkeypatch.setattr(trial, "TIME_LIMIT", 2.0)
    result = run_trial(world, 10_000, rig_folder, Blind)
    assert (result.outcome.success, result.duration) == (False, 2.0)
    assert world.tool.distance_to(world.robot.home) < 0.002


def test_a_trial_repeats_from_its_seed(world, rig_folder, monkeypatch):
    monkeypatch.setattr(trial, "TIME_LIMIT", 2.0)
    first, second = (run_trial(world, 10_001, rig_folder, None) and world.tool for _ in range(2))
    assert first == second
    assert first.distance_to(world.robot.home) > 0.05


def test_the_operator_reacts_a_quarter_of_a_second_late():
    here, status = Pose(0, 0, 0.2, 0), TeleopStatus(0, TeleopState.DRIVING, "", 0.0, False)
    idle = View(0, here, here, None, status)
    alert = replace(idle, alignment=Alignment("cube", "pad", False, Pose(0.1, 0, -0.1, 0), False, True, False))
    people = [Person(Body("right", np.random.default_rng(0))) for _ in range(2)]
    for tick in range(60):
        stamp, views = tick * 10**9 // 30, (idle, alert if tick >= 30 else idle)
        if (
            len({person.act(replace(view, stamp=stamp), 1 / 30) for person, view in zip(people, views, strict=True)})
            > 1
        ):
            break
    assert 0.25 <= (tick - 30) / 30 < 0.3


def test_a_resting_hand_trembles():
    body = Body("left", np.random.default_rng(0))
    places = np.array([body.move(np.zeros(4), False, False, 1 / 30)[:3] for _ in range(300)])
    assert (np.diff(places, axis=0).std(axis=0) > 0.0003).all()


def test_landmark_noise_is_no_less_than_a_real_hands(rig_folder):
    sight = ProjectedSight(HandRig(rig_folder, "right"), np.random.default_rng(0))
    readings = [read_hand(sight(Posture(0, 0, 0.5), 0).hand, 640, 480) for _ in range(400)]
    size = np.mean([reading.size for reading in readings])
    up, left, sizes, dial = np.std([(r.up, r.left, r.size, r.dial) for r in readings], axis=0)
    assert np.hypot(up, left) / size > 0.0065  # Half a pixel, on a filmed palm of 72.
    assert sizes / size > 0.004
    assert np.degrees(dial) > 0.2


def test_eight_seeds_in_a_row_show_both_hands_in_four_tones():
    assert {len({appearance(seed) for seed in range(first, first + 8)}) for first in range(8)} == {8}


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"glTF" + bytes(40), "not a binary glTF")])
def test_a_bad_rig_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "left.glb").write_bytes(content)
    with pytest.raises(GhostHandsError, match=cause):
        HandRig(tmp_path, "left")
