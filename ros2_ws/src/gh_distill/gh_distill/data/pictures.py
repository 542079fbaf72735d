"""Finding and reading a folder's picture files."""

import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from gh_core.errors import GhostHandsError
from gh_perception.hands.frames import MAX_SIDE, Picture

ENDINGS = (".jpg", ".jpeg", ".png", ".bmp", ".webp")


def files_under(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """At any depth, in order. Hidden files and folders are left out."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name.lower().endswith(endings) and not name.startswith(".")]
    return sorted(found)


def read_picture(path: Path) -> Picture:
    """Upright, as a viewer shows it. The size is checked before anything is decoded."""
    try:
        with Image.open(path) as image:
            if max(image.size) > MAX_SIDE:
                raise GhostHandsError(f"{path}: over {MAX_SIDE} pixels a side; scale it down.")
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):  # Pillow would clip it, not scale it.
                upright = Image.fromarray((np.array(upright) >> 8).astype(np.uint8))
            return np.array(upright.convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise GhostHandsError(f"{path}: not a picture that can be read.") from error
