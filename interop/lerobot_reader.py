"""Opens a training set with LeRobot, offline, and trains ACT on it for two steps. Run in LeRobot's own environment."""

import json
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pyarrow.parquet as pq
import torch
from lerobot.configs.types import FeatureType
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from lerobot.policies.act.configuration_act import ACTConfig
from lerobot.policies.factory import make_policy, make_pre_post_processors

CHUNK = 8
open_set = partial(LeRobotDataset, "local/ghosthands", video_backend="pyav")  # The default one needs FFmpeg.


def compare(root: Path) -> None:
    manifest = json.loads((root / "meta/ghosthands.json").read_text())
    dataset, rows = open_set(root), pq.read_table(root / "data/chunk-000/file-000.parquet")
    lengths = [episode["frames"] for episode in manifest["episodes"]]
    assert (dataset.num_episodes, len(dataset)) == (len(lengths), sum(lengths))
    assert list(dataset.meta.episodes["length"]) == lengths
    for index in range(0, len(dataset), 7):
        frame, row = dataset[index], rows.slice(index, 1).to_pylist()[0]
        assert frame["task"] == manifest["task"]["instruction"]
        for key in ("observation.state", "observation.environment_state", "action"):
            assert frame[key].tolist() == row[key]
    shapes = {key: tuple(dataset[0][key].shape) for key in dataset.meta.camera_keys}
    assert len(shapes) == len(manifest["images"])
    if "depth" in manifest["images"]:
        assert 400 < float(dataset[0]["observation.images.wrist_depth"].max()) < 600, "millimetres, in the survey"
    print(f"lerobot {version('lerobot')}: {dataset.num_episodes} episodes, {len(dataset)} frames, images {shapes}")


def train(root: Path) -> None:
    dataset = open_set(root, delta_timestamps={"action": [i / 10 for i in range(CHUNK)]})
    config = ACTConfig(chunk_size=CHUNK, n_action_steps=CHUNK, device="cpu", pretrained_backbone_weights=None)
    policy = make_policy(config, dataset.meta)
    prepare, _ = make_pre_post_processors(config, dataset_stats=dataset.meta.stats)
    optimiser, losses = torch.optim.AdamW(policy.parameters(), 1e-4), []
    for batch, _ in zip(torch.utils.data.DataLoader(dataset, 4, shuffle=True), range(2), strict=False):
        loss, _ = policy.train().forward(prepare(batch))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    assert torch.tensor(losses).isfinite().all()
    cameras = sum(feature.type is FeatureType.VISUAL for feature in config.input_features.values())
    print(f"ACT with {cameras} cameras: losses {losses[0]:.2f}, {losses[1]:.2f}")


if __name__ == "__main__":
    sets = Path(sys.argv[1])
    for name in ("state", "colour", "depth"):
        compare(sets / name)
    for name in ("state", "colour"):
        train(sets / name)
