import json
import math
import tracemalloc

import numpy as np
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gh_core.errors import GhostHandsError
from gh_distill.data.edits import Edit
from gh_distill.data.labels import PINCH_POINT
from gh_distill.data.store import Store
from gh_distill.model.heads import read_landmarks
from gh_distill.model.network import standardised
from gh_distill.model.plan import CROP
from gh_distill.model.weights_file import encode_weights
from gh_distill.regions import Region, region_of
from gh_distill.training import run
from gh_distill.training.augmentation import geometry, tiles
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tile_cache import LazyTiles, PreloadedTiles
from gh_distill.training.config import config_for
from gh_distill.training.corpus import usable_items
from gh_distill.training.losses import sample_losses
from gh_distill.training.optimiser import orthogonalised
from gh_distill.training.record import read_log, read_record
from gh_distill.training.stages import LANDMARKER, Batches, Learner
from gh_distill.training.state import load_model
from gh_perception.hands.tinytrack import TinyTracker

CPU = torch.device("cpu")
QUICK = {"steps": 4, "finder_steps": 3, "batch": 4}


def train(store, folder, start="scratch", **options):
    run.begin(config_for([store], start, QUICK | options), folder)
    return run.carry_on(folder, lambda: None)


@given(st.floats(-3, 3), st.floats(0.5, 4), st.floats(-500, 500))
def test_a_hands_region_moves_turns_and_grows_with_it(make_hand, turn, zoom, shift):
    landmarks, move = make_hand(0)[2].points[:21], Region(shift, 0.0, 2 * zoom, turn)
    moved = move.placed(landmarks)
    assert region_of(moved).local(moved) == pytest.approx(region_of(landmarks).local(landmarks), abs=1e-6)


@pytest.mark.parametrize("jitter", [geometry.FOLLOWING, geometry.SEARCHING])
def test_augmentation_moves_pictures_points_and_regions_together(store, jitter):
    tile = tiles.tile_of(usable_items([store])[0], tiles.close_up)
    axis = (torch.arange(tiles.TILE) + 0.5) * 2 / tiles.TILE - 1
    spot = torch.exp(-((axis - tile.points[9, 0]) ** 2 + (axis[:, None] - tile.points[9, 1]) ** 2) / 0.002)
    crops = geometry.moved(
        tiles.stacked([tile._replace(pixels=spot.expand(4, -1, -1))] * 64), jitter, BatchRandom(64, 0, CPU)
    )
    inside, axis = crops.points[:, 9, :2].abs().amax(dim=1) < 0.8, (torch.arange(CROP) + 0.5) * 2 / CROP - 1
    weights = crops.pixels[:, 0] / crops.pixels[:, 0].sum(dim=(1, 2), keepdim=True)
    seen = torch.stack([weights.sum(dim=1) @ axis, weights.sum(dim=2) @ axis], dim=1)
    assert crops.points[:, 9, :2].std(dim=0).min() > 0.05
    assert (seen - crops.points[:, 9, :2])[inside].abs().max() < 0.003
    angles = [region_of(points.numpy()[:21]).angle for points in crops.points]
    assert (torch.tensor(angles) - crops.region[:, 3]).cos().min() > 0.9  # Shear turns it a little more.


def test_the_loss_is_least_when_sigma_matches_the_error(store):
    crops = geometry.centred(tiles.stacked([tiles.tile_of(usable_items([store])[0], tiles.close_up)]))
    found = read_landmarks(torch.zeros(1, 136, 12, 12))._replace(points=crops.points + 0.1)
    losses = [sample_losses(found._replace(variances=torch.full((1, 22, 2), s**2)), crops) for s in (0.09, 0.1, 0.11)]
    assert losses[1] < min(losses[0], losses[2])


def test_orthogonalising_evens_out_singular_values():
    matrix = torch.randn(16, 90, generator=torch.Generator().manual_seed(0)) * torch.logspace(0, 1.5, 16)[:, None]
    assert torch.linalg.svdvals(orthogonalised(matrix)).numpy() == pytest.approx(np.ones(16), abs=0.35)


def test_adapting_learns_a_persons_pinch_labels(store, tmp_path):
    opened = Store(store)
    for number in opened.numbers:  # What no rule would say: an open hand is pinched, at its wrist.
        wrist = tuple(opened.sample(number).label.points[0, :2])
        opened.edits.add(Edit(sample=number, points={PINCH_POINT: wrist}, pinched=True))
    record = train(store, tmp_path / "run", "shipped", steps=60, finder_steps=0, batch=8, learning_rate=0.003)
    assert record.results["pinch_accuracy"] == 1 > record.before["pinch_accuracy"]
    crops = geometry.centred(tiles.stacked([tiles.tile_of(usable_items([store])[0], tiles.close_up)]))
    points = read_landmarks(load_model(str(tmp_path / "run")).landmarker(standardised(crops.pixels[:, :3]))).points
    assert (points[0, PINCH_POINT] - crops.points[0, 0])[:2].norm() < 0.25


@pytest.mark.parametrize("stop_after", [2, 3, 5])
def test_a_resumed_run_ends_with_the_same_weights(store, tmp_path, monkeypatch, ghosthands, stop_after):
    train(store, tmp_path / "whole")
    monkeypatch.setattr(run, "SAVE_PERIOD", 0)
    run.begin(config_for([store], "scratch", QUICK), tmp_path / "cut")
    with pytest.raises(StopIteration):
        run.carry_on(tmp_path / "cut", iter(range(stop_after - 1)).__next__)
    assert read_record(tmp_path / "cut").step == stop_after
    assert "unfinished" in ghosthands("tracker", "export", tmp_path / "cut", "--out", tmp_path / "x").stderr
    assert ghosthands("tracker", "train", "--resume", "--out", tmp_path / "cut").returncode == 0
    assert len({encode_weights(load_model(str(tmp_path / name))) for name in ("whole", "cut")}) == 1
    assert read_log(tmp_path / "cut") == read_log(tmp_path / "whole")


def test_low_memory_gives_the_same_batches_and_keeps_none(store):
    items, pictures, held = usable_items([store]), {}, {}
    for low in (False, True):
        batches = Batches(LANDMARKER, items, config_for([store], options={"low_memory": low}), 1, CPU)
        tracemalloc.start()
        pictures[low] = batches.at(7)[0]
        held[low] = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert torch.equal(pictures[False], pictures[True])
    assert held[True] < held[False] / 10


def test_preloaded_tiles_are_those_cut_on_demand(store):
    items, takes = usable_items([store]), np.tile([4, 1, 4], 8)
    keys = np.array([23, 0, 7, 0, 2]), np.array([3, 2, 0, 2, 1])
    preloaded, lazy = PreloadedTiles(items, tiles.wide, takes, CPU), LazyTiles(items, tiles.wide, 0)
    torch.testing.assert_close(preloaded.batch(*keys), lazy.batch(*keys), rtol=0, atol=0, equal_nan=True)


def test_preloading_names_a_damaged_picture(store):
    (path,) = store.glob("*.pictures")
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    with pytest.raises(GhostHandsError, match=r"^[^\n]*sample 23 is damaged[^\n]*$"):
        PreloadedTiles(usable_items([store]), tiles.close_up, np.ones(24, int), CPU)


def test_mixed_precision_computes_nearly_the_same_loss(store):
    config = config_for([store], options=QUICK)
    batch = Batches(LANDMARKER, usable_items([store]), config, 1, CPU).at(0)
    full, half = (
        Learner(LANDMARKER, load_model("scratch").landmarker, config, 1, kind).learn(0, *batch)
        for kind in (None, torch.bfloat16)
    )
    assert full != half == pytest.approx(full, abs=0.05)


def test_train_then_export_gives_files_that_run(ghosthands, store, tmp_path):
    flags = "--steps", 2, "--finder-steps", 2, "--batch", 4, "--json"
    result = json.loads(ghosthands("tracker", "train", store, "--out", tmp_path / "run", *flags).stdout)
    assert result["samples"] == {"real": 18, "rendered": 0, "empty": 0, "validation": 6}
    assert math.isfinite(result["results"]["tip_error"])
    assert "already exists" in ghosthands("tracker", "train", store, "--out", tmp_path / "run", *flags).stderr
    assert ghosthands("tracker", "export", tmp_path / "run", "--out", tmp_path / "out").returncode == 0
    TinyTracker(tmp_path / "out/fingertips.ghtt").close()
    picture = torch.rand(1, 3, CROP, CROP)
    session = onnxruntime.InferenceSession(tmp_path / "out/landmarker.onnx")
    wanted = read_landmarks(load_model(str(tmp_path / "out/fingertips.ghtt")).landmarker(standardised(picture)))
    assert session.run(["points"], {"picture": picture.numpy()})[0] == pytest.approx(wanted.points.detach(), abs=1e-4)
    assert b"gh_distill" not in (tmp_path / "out/finder.onnx").read_bytes()


def test_a_sweep_tries_new_settings_ranks_them_and_carries_on(ghosthands, store, tmp_path):
    command = "tracker", "sweep", store, "--out", tmp_path / "sweep", "--batch", 4, "--json"
    first = json.loads(ghosthands(*command, "--steps", 1, "--trials", 2).stdout)["trials"]
    result = json.loads(ghosthands(*command, "--steps", 1, "--trials", 6).stdout)
    errors = [trial["results"]["mean_tip_error"] for trial in result["trials"]]
    assert (errors, result["best"]) == (sorted(errors), result["trials"][0]["path"])
    assert len({trial["config"]["learning_rate"] for trial in result["trials"]}) == 6
    assert len({trial["config"]["real_share"] for trial in result["trials"]}) == 1  # No hand is rendered.
    (tmp_path / "sweep/sweep.json").unlink()
    assert (
        json.loads(ghosthands("tracker", "sweep", "--resume", "--out", tmp_path / "sweep", "--json").stdout) == result
    )
    assert all(trial in result["trials"] for trial in first)
    assert "other settings" in ghosthands(*command, "--steps", 2).stderr
