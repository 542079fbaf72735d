"""A network as a list of steps, which PyTorch and gh_tinytrack both follow."""

from enum import IntEnum
from typing import NamedTuple

from gh_distill.data.labels import POINTS

CROP = 96
"""The landmarker's input is a hand's region at this many pixels a side."""
FINDER_WIDTH, FINDER_HEIGHT = 160, 128
"""The finder's is the whole frame, fitted into this."""
CELL = 8
"""Both answer for each square of this many pixels."""


class Operation(IntEnum):
    CONVOLVE = 1
    ENLARGE = 2
    """To twice the size, by repeating."""


class Step(NamedTuple):
    """Works on the last step's result, adds an earlier one, and rectifies."""

    operation: Operation
    channels: int
    kernel: int = 1
    stride: int = 1
    plus: int = 0
    """The number of the step to add, counting from 1. 0 adds nothing."""
    relu: bool = False


def resnet(widths: tuple[int, int, int, int], outputs: int) -> list[Step]:
    """Residual blocks down to 1/32 of the input, then back up to 1/8. Channels are multiples of 8, for AVX2."""
    steps: list[Step] = []

    def convolve(channels: int, kernel: int = 3, stride: int = 1, plus: int = 0) -> int:
        steps.append(Step(Operation.CONVOLVE, channels, kernel, stride, plus, relu=kernel > 1))
        return len(steps)

    convolve(widths[0], plus=convolve(widths[0], kernel=5, stride=4))
    stages = []
    for width in widths[1:]:
        entry = convolve(width, stride=2)
        convolve(width)
        stages.append((width, convolve(width, plus=entry)))
    for width, stage in stages[-2::-1]:
        convolve(width, kernel=1)
        steps.append(Step(Operation.ENLARGE, width, plus=stage))
        convolve(width)
    convolve(-(-outputs // 8) * 8, kernel=1)
    return steps


LANDMARKER = resnet((24, 48, 80, 104), 6 * POINTS + 2)
FINDER = resnet((16, 24, 40, 48), 6)
