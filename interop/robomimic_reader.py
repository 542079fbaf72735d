"""Takes a batch from a training set with robomimic. Run in robomimic's own environment."""

import sys
from importlib.metadata import version
from pathlib import Path

from robomimic.utils import obs_utils
from robomimic.utils.dataset import SequenceDataset
from torch.utils.data import DataLoader

KEYS = {"low_dim": ["tool", "joints", "opening", "wrench", "objects"], "rgb": ["wrist_image"], "depth": ["wrist_depth"]}


def main(path: Path) -> None:
    obs_utils.initialize_obs_utils_with_obs_specs({"obs": KEYS})
    keys = [key for group in KEYS.values() for key in group]
    for split in ("train", "valid"):
        dataset = SequenceDataset(path, keys, ("actions", "rewards", "dones"), seq_length=5, filter_by_attribute=split)
        batch = next(iter(DataLoader(dataset, 8, shuffle=True)))
        assert batch["actions"].shape == (8, 5, 5)
        assert batch["actions"].abs().max() <= 1
        assert batch["next_obs"]["wrist_image"].shape == (8, 5, 72, 96, 3)
        print(f"robomimic {version('robomimic')}, {split}: {dataset.n_demos} episodes, {len(dataset)} sequences")


if __name__ == "__main__":
    main(Path(sys.argv[1], "robomimic", "dataset.hdf5"))
