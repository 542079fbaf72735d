"""The augmentation kernel beside torch, and a training step in full and mixed precision. It needs a GPU and nvcc."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from statistics import median

import torch
from torch.nn import functional

from gh_distill.data.labels import POINTS
from gh_distill.kernels import load_kernel
from gh_distill.model.network import Model
from gh_distill.model.plan import CROP
from gh_distill.training.augmentation import geometry
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tiles import TILE, Tile
from gh_distill.training.config import Config
from gh_distill.training.stages import LANDMARKER, Learner, half_precision

GPU = torch.device("cuda")
ROUNDS = 9


def microseconds(call: Callable[[], object], repeats: int = 50) -> float:
    """The median round, after one to warm up. A call costs what the CPU or the GPU takes, whichever is longer."""
    events = [torch.Event(GPU, enable_timing=True) for _ in range(ROUNDS + 1)]
    for event in events:
        for _ in range(repeats):
            call()
        event.record()
    torch.cuda.synchronize()
    return 1000 * median(map(torch.Event.elapsed_time, events, events[1:])) / repeats


def step_milliseconds(crops: Tile, half: torch.dtype | None) -> float:
    learner = Learner(LANDMARKER, Model().landmarker.to(GPU), Config(stores=("noise",)), 1000, half)
    pictures, absent = crops.pixels[:, :3].contiguous(), torch.zeros(len(crops.pixels), dtype=torch.bool, device=GPU)
    return microseconds(partial(learner.learn, 0, pictures, crops, absent), repeats=4) / 1000


def row(count: int) -> str:
    rand = BatchRandom(count, 0, GPU)
    pixels, flags = rand.uniform(0, 256, 4, TILE, TILE).byte(), rand.uniform(0, 1)
    tiles = Tile(pixels, rand.uniform(-1, 1, POINTS, 3), rand.uniform(-1, 1, 4), flags, flags)
    warp = geometry.random_warp(geometry.SEARCHING, rand)
    calls: tuple[Callable[[], object], ...] = (
        partial(geometry.warp_in_kernel, tiles, warp),
        partial(geometry.warp_in_torch, tiles, warp),
        partial(torch.ops.gh_distill.warp, warp.packed(), *tiles[:3], CROP),
        partial(functional.grid_sample, pixels.float(), geometry.sampling_grid(warp).contiguous(), align_corners=False),
    )
    ours, reference = geometry.warp_in_kernel(tiles, warp), geometry.warp_in_torch(tiles, warp)
    difference = max(float((a - b).abs().max()) for a, b in zip(ours, reference, strict=True))
    whole, in_torch, operator, sampler = map(microseconds, calls)
    full, mixed = (step_milliseconds(ours, half) for half in (None, half_precision(GPU)))
    return (
        f"Batch {count}: the whole warp {whole:.0f} us, in torch {in_torch:.0f} ({in_torch / whole:.1f} times); "
        f"the operator {operator:.0f} us, grid_sample alone {sampler:.0f} ({sampler / operator:.1f} times); "
        f"they differ by {difference:.1e}. A step takes {full:.1f} ms, and {mixed:.1f} in mixed precision."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", nargs="+", type=int, default=(64, 1024, 4096))
    options = parser.parse_args()
    if not (torch.cuda.is_available() and load_kernel()):
        sys.exit("This needs a GPU that PyTorch finds, with nvcc and ninja.")
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    for count in options.batches:
        print(row(count))


if __name__ == "__main__":
    main()
