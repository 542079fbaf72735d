"""Squares with no hand in them: to paste hands on, and to learn what absence looks like."""

import math

import cv2
import numpy as np
import torch
from torch import Tensor

from gh_distill.regions import Region, cut
from gh_distill.synthetic.clutter import clutter
from gh_distill.training.augmentation.tiles import TILE
from gh_distill.training.corpus import Item
from gh_perception.hands.frames import Picture

LEAST_WINDOW = 48
GREY = (128, 128, 128)


def backgrounds(items: list[Item], count: int, rng: np.random.Generator) -> Tensor:
    """Half are made up. Half are cut from real pictures, beside the hand, so they hold its arm and its room."""
    real = [item for item in items if not item.sample.synthetic]
    pools = [pool for pool in (real, [item for item in real if item.sample.label.empty]) if pool]
    squares = np.zeros((count, 3, TILE, TILE), np.uint8)
    for number in range(count):
        if number % 2 or not pools:
            square = clutter(TILE, rng)
        elif number % 4:
            square = _window(pools[rng.integers(len(pools))], TILE, rng)
        else:
            quarters = [_window(pools[rng.integers(len(pools))], TILE // 2, rng) for _ in range(4)]
            square = np.vstack([np.hstack(quarters[:2]), np.hstack(quarters[2:])])
        squares[number] = square.transpose(2, 0, 1)
    return torch.from_numpy(squares)


def _window(items: list[Item], size: int, rng: np.random.Generator) -> Picture:
    for store, sample in (items[index] for index in rng.integers(len(items), size=8)):
        picture, _ = store.pictures(sample.number)
        limits = np.array(picture.shape[1::-1])
        sides = min(limits) * rng.uniform(0.2, 0.95, 40)
        centres = sides[:, None] / 2 + rng.random((40, 2)) * (limits - sides[:, None])
        clear = sides >= LEAST_WINDOW
        if sample.label.placed:
            hand = sample.label.region()
            clear &= np.abs(centres - hand[:2]).max(axis=1) > sides / 2 + 0.38 * hand.side
        if clear.any():
            (x, y), side = centres[clear][0], sides[clear][0]
            square = cut(picture, Region(x, y, side), size, GREY)
            turn = cv2.getRotationMatrix2D((size / 2, size / 2), math.degrees(rng.normal(0, 0.4)), 1.0)
            return np.asarray(cv2.warpAffine(square, turn, (size, size), borderMode=cv2.BORDER_REFLECT), np.uint8)
    return clutter(size, rng)
