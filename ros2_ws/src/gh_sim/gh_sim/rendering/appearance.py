"""Textures and light. Each layout's seed draws its own, so a policy is never tested on those that it trained with."""

import colorsys
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gh_vision import TILE, Light

CONTRAST = (0.1, 0.3)
"""Of a pattern, as a share of the brightness."""
OBJECT_TINT, TABLE_TINT = 0.07, 0.03
"""And of each channel apart, which changes the hue."""
OBJECT_TEXEL, TABLE_TEXEL = (0.001, 0.003), (0.002, 0.008)
"""m."""
CAST = 0.08
"""The most by which the light favours one channel."""
FLICKER = 0.12
"""The lamp brightens and dims by up to this share."""
SHADOW_WIDTH, SHADOW_PERIOD = (0.05, 0.2), (6.0, 20.0)
"""m and s. A band of shade sweeps to and fro over the table."""
_PHASES = np.arange(TILE) * math.tau / TILE

Texture = tuple[NDArray[np.float32], float]
"""A tile of RGB from 0 to 1, and the size of its texels, m."""


def object_texture(colour: ArrayLike, random: np.random.Generator) -> Texture:
    return _tile(colour, OBJECT_TINT, random), random.uniform(*OBJECT_TEXEL)


def table_texture(random: np.random.Generator) -> Texture:
    """Wood or, one time in three, a greyish laminate of any hue."""
    hue, saturation = (
        random.uniform((0.06, 0.1), (0.13, 0.35)) if random.random() < 2 / 3 else random.uniform((0, 0), (1, 0.1))
    )
    colour = colorsys.hsv_to_rgb(hue, saturation, random.uniform(0.5, 0.95))
    return _tile(colour, TABLE_TINT, random), random.uniform(*TABLE_TEXEL)


def _tile(colour: ArrayLike, tint: float, random: np.random.Generator) -> NDArray[np.float32]:
    """A sum of waves, soft or cut off sharply: stripes from one, checks from two, and blotches or grain from many."""
    count = random.choice((1, 2, 12))
    along, across = (
        random.integers(1, 9, count),
        random.integers(-1, 2, count) * random.integers(1, random.choice((3, 9)), count),
    )
    rows = np.exp(1j * (np.outer(_PHASES, along) + random.uniform(0, math.tau, count)))
    waves = (rows @ np.exp(1j * np.outer(across, _PHASES))).real / math.sqrt(count)
    pattern, contrast = np.tanh(random.choice((1.0, 8.0)) * waves), random.uniform(*CONTRAST)
    gains = 1 + pattern[..., None] * (contrast + random.uniform(-tint, tint, 3))
    return np.asarray(np.multiply(colour, gains / (1 + contrast / 2)), np.float32)


class Lighting:
    def __init__(self, random: np.random.Generator) -> None:
        bearing, shadow_bearing, self._phase = random.uniform(0, math.tau, 3).tolist()
        self._towards = math.cos(bearing), math.sin(bearing), random.uniform(0.6, 3.0)
        gain = random.uniform(0.75, 1.15) * (1 + random.uniform(-CAST, CAST, 3))
        ambient = random.uniform(0.45, 0.7)
        self._ambient, self._direct = (ambient * gain).tolist(), ((1 - ambient) * gain).tolist()
        self._width, self._period = random.uniform(*SHADOW_WIDTH), random.uniform(*SHADOW_PERIOD)
        self._shadow = math.cos(shadow_bearing) / self._width, math.sin(shadow_bearing) / self._width, 0.0

    def at(self, seconds: float) -> Light:
        angle = self._phase + math.tau * seconds / self._period
        gain = 1 + FLICKER * math.sin(3 * angle)
        ambient, direct = ([gain * part for part in rgb] for rgb in (self._ambient, self._direct))
        return Light(self._towards, ambient, direct, self._shadow, 0.4 * math.sin(angle) / self._width)
