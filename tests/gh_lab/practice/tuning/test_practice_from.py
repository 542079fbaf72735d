"""`ghosthands practice --from`, with real physics and the shipped policy."""

import json

import numpy as np
import pytest

from gh_console.state.policies.versions import list_versions
from gh_control.torque.motor_model import MOTOR_MODEL
from gh_core.robot import load_robot
from gh_core.tasks import load_task, save_task
from gh_lab.practice.tuning import rounds
from gh_lab.practice.tuning.episodes import Episode, EpisodeJob
from gh_lab.practice.tuning.record import Validation
from gh_policy.checkpoint import SHIPPED, load_checkpoint
from gh_policy.tuning.parameters import RANGES, Tuning

BRIEFLY = "--from", SHIPPED, "--attempts", 4, "--episodes", 2, "--workers", 1, "--json"


def test_a_tuning_changes_the_episode_and_a_failure_costs_most():
    job = EpisodeJob(load_checkpoint(SHIPPED), load_task(), load_robot())
    plain, quick, weak = (
        job(Episode(0, tuning, None, "", patience=9)).result
        for tuning in (None, Tuning(travel_pace=1.6, carry_pace=1.6), Tuning(grip=0.02))
    )
    assert (plain.success, quick.success, weak.success) == (True, True, False)
    assert quick.seconds < plain.seconds < weak.seconds == 9
    assert weak.cost > max(plain.cost, quick.cost)


def test_a_stopped_run_carries_on_to_a_checkpoint_that_does_what_was_validated(ghosthands, monkeypatch, tmp_path):
    out = tmp_path / "policies" / "séance 1"

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(rounds, "stepped", interrupt)
        assert "Round 1" in ghosthands("practice", *BRIEFLY, "--out", out).stderr
    assert list_versions(tmp_path, load_task()) == []
    assert "another --seed" in ghosthands("practice", *BRIEFLY, "--out", out, "--seed", 2).stderr

    monkeypatch.setattr(Validation, "is_better_than", lambda *_: True)  # Four attempts are too few to be sure of it.
    resumed = ghosthands("practice", *BRIEFLY, "--out", out)
    summary = json.loads(resumed.stdout)
    assert "Before practice" not in resumed.stderr
    assert (summary["attempts"], summary["episodes"]) == (4, 8)
    assert load_checkpoint(out).description.tuning == Tuning(**summary["tuning"]) != Tuning()
    assert {path.stem for path in out.glob("plots/*.png")} == {"progress", "tuning"}
    (version,) = list_versions(tmp_path, load_task())
    assert version.score.strict_success == summary["after"]["strict_success"]

    layouts = "--suite", "held-out", "--first-seed", 16_000, "--episodes", 2, "--workers", 1, "--no-baseline", "--json"
    assert "trained or validated" in ghosthands("evaluate", out, *layouts).stderr
    described = json.loads((out / "policy.json").read_text())
    (out / "policy.json").write_text(json.dumps(described | {"data": described["data"] | {"validation_seeds": []}}))
    rollouts = json.loads(ghosthands("evaluate", out, *layouts).stdout)["results"][0]["rollouts"]
    assert sum(one["seconds"] for one in rollouts) / 2 == pytest.approx(summary["after"]["seconds"])


def test_a_run_that_finds_nothing_better_returns_what_it_was_given(ghosthands, monkeypatch, tmp_path):
    monkeypatch.setattr(rounds.Rounds, "_found", lambda _: np.array(Tuning(grip=1e-9).shares))
    monkeypatch.setitem(RANGES, "grip", RANGES["grip"]._replace(low=1e-9))  # Even a quarter of the way drops the cube.
    summary = json.loads(ghosthands("practice", *BRIEFLY, "--out", tmp_path / "out").stdout)
    assert (summary["improved"], summary["after"]) == (False, summary["before"])
    given, returned = (load_checkpoint(path).description for path in (SHIPPED, tmp_path / "out"))
    assert returned.model_copy(update={"data": given.data}) == given
    assert not (tmp_path / "out" / MOTOR_MODEL).exists()


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--from", "script"), "such as `ghosthands learn` makes"),
        (("--from", "nowhere"), "not a checkpoint"),
        (("--from", SHIPPED, "--task", "scene.yaml"), "no goals"),
        (("--from", SHIPPED, "--without", "rehearsal"), "does not go with --from"),
        (("--task", "peg"), "--task needs --from"),
    ],
)
def test_what_cannot_be_practised_is_refused_and_nothing_is_written(ghosthands, flags, reason, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    save_task(load_task().without_goals(), tmp_path / "scene.yaml")
    refused = ghosthands("practice", *flags, "--out", "out")
    assert (refused.returncode, reason in refused.stderr, (tmp_path / "out").exists()) == (2, True, False)
