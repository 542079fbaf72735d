"""Changing what a batch looks like: its backgrounds, colours, light and sharpness. No point moves."""

import torch
from torch import Tensor
from torch.nn import functional

from gh_distill.model.plan import CROP
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tiles import TILE, Tile

GREY = 128 / 255
"""What gh_tinytrack sees beyond the frame's edge."""
LUMA = (0.3, 0.59, 0.11)
BLURRED_SHARE = 0.3


def composed(crops: Tile, absent: Tensor, backgrounds: Tensor, rand: BatchRandom) -> Tensor:
    """RGB from 0 to 1. The `absent` samples show background alone."""
    colour, kind = crops.pixels[:, :3], crops.pixels[:, 3:]
    pasted = _each(rand.chance(crops.pasting))
    shown = (2 * kind - pasted.float()).clamp_(0, 1) * _each(~absent) * ~_box(rand, 0.12, 0.08, 0.3)
    behind = _recoloured(_drawn(backgrounds, rand), 2.0, rand).mul_(_shadow(shown, rand))
    picture = behind.lerp_(_recoloured(colour, 1.0, rand), shown)
    light = functional.interpolate(rand.normal(0.13, 1, 4, 4).exp(), size=CROP, mode="bilinear")
    picture = picture.mul_(light).clamp_(1e-3, 1).log_().mul_(_each(rand.normal(0.22).exp())).exp_()
    picture = _blurred(picture, rand)
    grain = torch.randn(3, CROP, CROP, generator=rand.generator, device=rand.device)
    picture = picture.addcmul_(_each(rand.normal(0.012)), grain).clamp_(0, 1)
    mostly_inside = kind[..., ::8, ::8].mean(dim=(1, 2, 3)) > 0.4
    unseen = ((kind < 0.25) & _each(rand.chance(0.25) & mostly_inside)) | _beyond_an_edge(rand)
    return picture.masked_fill_(unseen, GREY)


def _each(values: Tensor) -> Tensor:
    return values.view(-1, 1, 1, 1)


def _drawn(backgrounds: Tensor, rand: BatchRandom) -> Tensor:
    chosen = rand.uniform(0, len(backgrounds)).long().clamp(max=len(backgrounds) - 1)
    left, top, turns, mirror = (rand.uniform(0, TILE - CROP, 4)[0]).long().tolist()
    squares = backgrounds[chosen, :, top : top + CROP, left : left + CROP]
    return (squares.flip(3) if mirror % 2 else squares).rot90(turns, (2, 3)).contiguous() / 255


def _recoloured(pictures: Tensor, amount: float, rand: BatchRandom) -> Tensor:
    """Saturation, hue, white balance and exposure, as one matrix each."""
    grey = torch.tensor([LUMA] * 3, device=rand.device)
    saturation = (rand.normal(0.35, 1, 1).exp() * ~rand.chance(0.03)[:, None, None]).clamp(max=2)
    chroma = torch.eye(3, device=rand.device) - grey
    matrix = grey + (saturation * torch.eye(3, device=rand.device) + rand.normal(0.13 * amount**2, 3, 3)) @ chroma
    gains = (rand.normal(0.05 * amount, 3, 1) + rand.normal(0.25, 1, 1) - 0.05 * rand.strength).exp()
    return (gains * matrix @ pictures.flatten(2)).view_as(pictures)


def _shadow(shown: Tensor, rand: BatchRandom) -> Tensor:
    """The hand's own, cast on what is behind it."""
    soft = functional.avg_pool2d(shown[..., ::2, ::2], 2).roll(rand.normal(2.5, 2)[0].round().long().tolist(), (2, 3))
    return functional.interpolate(1 - soft * _each(rand.uniform(0, 0.6) * rand.chance(0.3)), size=CROP, mode="bilinear")


def _axis(rand: BatchRandom) -> Tensor:
    return torch.linspace(-1, 1, CROP, device=rand.device)


def _box(rand: BatchRandom, chance: float, least: float, most: float) -> Tensor:
    """Something in front of the hand."""
    x, y = ((_axis(rand) - rand.uniform(-0.8, 0.8, 2, 1)).abs() < rand.uniform(least, most, 2, 1)).unbind(dim=1)
    return (x & rand.chance(chance)[:, None])[:, None, None, :] & y[:, None, :, None]


def _beyond_an_edge(rand: BatchRandom) -> Tensor:
    heading = rand.uniform(0, 2 * torch.pi, 1, 1, 1)
    distance = torch.where(rand.chance(0.15), rand.uniform(0.4, 1.0), 2.0)
    return _axis(rand) * heading.cos() > _each(distance) - _axis(rand)[:, None] * heading.sin()


def _blurred(pictures: Tensor, rand: BatchRandom) -> Tensor:
    """The batch's first few are smeared as by motion or poor focus, or sharpened as by a webcam."""
    count = round(len(pictures) * BLURRED_SHARE * min(1.0, rand.strength))
    if not count:
        return pictures
    taps, heading = torch.arange(-2.0, 3.0, device=rand.device), rand.uniform(0, torch.pi, 1, 1)
    along = taps * heading.cos() + taps[:, None] * heading.sin()
    across = taps * heading.sin() - taps[:, None] * heading.cos()
    kernels = (-((along / rand.uniform(0.6, 3.0, 1, 1)) ** 2) - (across / rand.uniform(0.5, 1.4, 1, 1)) ** 2).exp()
    kernels /= kernels.sum(dim=(1, 2), keepdim=True)
    sharpened = rand.chance(0.35)
    kernels[sharpened] *= -0.8
    kernels[:, 2, 2] += 1.8 * sharpened
    planes = functional.pad(pictures[:count].flatten(0, 1)[None], (2, 2, 2, 2), mode="replicate")
    filters = kernels[:count].repeat_interleave(3, dim=0)[:, None]
    pictures[:count] = functional.conv2d(planes, filters, groups=3 * count).reshape(count, 3, CROP, CROP)
    return pictures
