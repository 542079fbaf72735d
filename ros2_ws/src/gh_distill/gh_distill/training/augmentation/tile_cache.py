"""Where a run's tiles are kept. A tile is named by its item's index, and which take of that item it is."""

import math
import os
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader, Dataset

from gh_core.errors import GhostHandsError
from gh_distill.training.augmentation.tiles import TILE, Framing, Tile, stacked, tile_of
from gh_distill.training.corpus import Item

TILE_BYTES = 4 * TILE**2
CUT_TOGETHER = 64

Indices = NDArray[np.int64]


class LazyTiles:
    """Cuts each tile when it is first wanted, and keeps it while `budget` bytes last."""

    def __init__(self, items: list[Item], framing: Framing, budget: int) -> None:
        self._items, self._framing, self._room = items, framing, budget // TILE_BYTES
        self._kept: dict[tuple[int, int], Tile] = {}

    def batch(self, indices: Indices, takes: Indices) -> Tile:
        return stacked([self._tile(*key) for key in zip(indices.tolist(), takes.tolist(), strict=True)])

    def _tile(self, index: int, take: int) -> Tile:
        if (tile := self._kept.get((index, take))) is None:
            tile = tile_of(self._items[index], self._framing, take)
            if len(self._kept) < self._room:
                self._kept[index, take] = tile
        return tile


class PreloadedTiles:
    """Cuts every tile ahead, on all cores, into the device's memory, so that a GPU does not wait for each batch."""

    def __init__(self, items: list[Item], framing: Framing, takes: Indices, device: torch.device) -> None:
        self._firsts, self._device, count = takes.cumsum() - takes, device, int(takes.sum())
        fields = tile_of(items[0], framing)
        self._all = Tile(*(field.new_empty(count, *field.shape, device=device) for field in fields))
        workers = len(os.sched_getaffinity(0))
        # Forked, since the items' stores are memory maps, which pickling would copy.
        parts = DataLoader(_Parts(items, framing, takes), None, num_workers=workers, multiprocessing_context="fork")
        for first, part in zip(range(0, count, CUT_TOGETHER), parts, strict=True):
            if isinstance(part, GhostHandsError):
                raise part
            for whole, field in zip(self._all, part, strict=True):
                whole[first : first + CUT_TOGETHER] = field

    def batch(self, indices: Indices, takes: Indices) -> Tile:
        rows = torch.from_numpy(self._firsts[indices] + takes).to(self._device)
        return Tile(*(field[rows] for field in self._all))


class _Parts(Dataset[Tile | GhostHandsError]):
    def __init__(self, items: list[Item], framing: Framing, takes: Indices) -> None:
        self._keys = [(item, take) for item, count in zip(items, takes, strict=True) for take in range(count)]
        self._framing = framing

    def __len__(self) -> int:
        return math.ceil(len(self._keys) / CUT_TOGETHER)

    def __getitem__(self, index: int) -> Tile | GhostHandsError:
        keys = self._keys[index * CUT_TOGETHER : (index + 1) * CUT_TOGETHER]
        try:
            return stacked([tile_of(item, self._framing, take) for item, take in keys])
        except GhostHandsError as error:  # Raised here, it would reach the user inside the worker's traceback.
            return error


def tiles_for(
    items: list[Item], framing: Framing, takes: Indices, draws: int, device: torch.device
) -> LazyTiles | PreloadedTiles:
    """In at most half of the free memory: the GPU's, if all fit there and `draws` would use most of them."""
    count = int(takes.sum())
    if device.type == "cuda" and count <= draws and count * TILE_BYTES <= torch.cuda.mem_get_info()[0] // 2:
        return PreloadedTiles(items, framing, takes, device)
    fields = dict(line.split(":") for line in Path("/proc/meminfo").read_text().splitlines())
    return LazyTiles(items, framing, int(fields["MemAvailable"].split()[0]) * 1024 // 2)
