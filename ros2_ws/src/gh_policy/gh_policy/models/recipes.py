"""The models that `train` offers. It imports nothing heavy, so that `--help` can list them."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Model(StrEnum):
    REPLAY = "replay"
    ABSOLUTE = "absolute"
    RELATIVE = "relative"
    RECURRENT = "recurrent"
    WIDE = "wide"
    EGOCENTRIC = "egocentric"
    TACTILE = "tactile"
    CHUNKED = "chunked"
    """It takes a LeRobot set's own features, images too, and is told no goals."""


DEFAULT_MODEL = Model.EGOCENTRIC
STUDIED = tuple(model for model in Model if model not in (Model.TACTILE, Model.CHUNKED))


@dataclass(frozen=True)
class Recipe:
    encoder: str
    hidden: tuple[int, ...]
    """An MLP's layers or, with a window, the GRU's one width."""
    window: int = 1
    """Frames seen at once."""
    history_noise: float = 0.0
    """Deviations of noise on the earlier frames, in training. Without it a GRU learns episodes by heart."""
    absolute_error: bool = False
    """L1 on the motion, not MSE: it keeps caring about the last millimetres."""
    steps: int = 12_000
    learning_rate: float = 1e-2
    batch_size: int = 256
    keeps_last: bool = False
    """Rather than the weights with the lowest validation loss. A few episodes are too noisy to choose by."""


RECIPES = {
    Model.ABSOLUTE: Recipe("absolute", (128, 128)),
    Model.RELATIVE: Recipe("relative", (128, 128)),
    Model.RECURRENT: Recipe("relative", (96,), window=8, history_noise=0.5, steps=6_000, learning_rate=2e-2),
    Model.WIDE: Recipe("relative", (171, 171)),  # 32,837 parameters to the GRU's 32,741.
    Model.EGOCENTRIC: Recipe("egocentric", (128, 128, 128), absolute_error=True, learning_rate=3e-3),
    Model.TACTILE: Recipe("tactile", (128, 128, 128), absolute_error=True, steps=8_000, learning_rate=3e-3),
}
KEYFRAMES = Recipe("keyframes", (128, 128, 128), absolute_error=True, steps=8_000, learning_rate=3e-3)
"""What `learn` trains. Its encoder needs the keyframes that only `learn` finds."""
BRIEF_KEYFRAMES = replace(KEYFRAMES, steps=3_000, learning_rate=5e-3, batch_size=128, keeps_last=True)
