"""The separation, which knows no object, on one real RGB-D frame, against its author's masks."""

import argparse
import json
import math
from pathlib import Path

import cv2
import numpy as np
from _commands import OUT

import gh_vision
from gh_control.bridge.camera import Shrinker
from gh_core.geometry.transforms import from_rpy
from gh_core.state import Intrinsics
from gh_lab.evaluation.tables import markdown_table
from gh_perception.scene.registration import LEAST_PIXELS
from gh_perception.scene.separation import lens_of

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "rgbd" / "imgviz_arc2017"
ANYWHERE = 1.0, math.radians(45)
"""The frame has no calibration, so the largest plane that roughly faces the camera counts as the table."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=FOLDER, help="imgviz's arc2017")
    folder = parser.parse_args().folder
    data, (fx, _, cx, _, fy, cy, *_) = (
        np.load(folder / "data.npz"),
        np.ravel(json.loads((folder / "camera_info.json").read_text())["K"]),
    )
    height, width = data["depth"].shape
    shrinker = Shrinker(Intrinsics(width, height, fx, fy, cx, cy))
    images = shrinker.shrink(0, data["depth"].astype(np.float32), data["rgb"])
    lens, camera = lens_of(images.intrinsics), from_rpy((0, 0, 1), (math.pi, 0, 0)).homogeneous
    if (table := gh_vision.find_table(images.depth, lens, camera, *ANYWHERE)) is None or images.colour is None:
        raise SystemExit("No plane was found.")
    frame = gh_vision.Frame(lens, images.depth, images.colour, camera, table)
    frame.separate(frame.tint_of(table), np.eye(4), [], math.inf)
    regions = np.zeros(images.depth.shape, int)
    for number, pixels in enumerate(frame.regions(LEAST_PIXELS), start=1):
        regions.flat[pixels] = number
    names, rows, read = (folder / "class_names.txt").read_text().split(), [], np.isfinite(images.depth)
    for label, full in zip(data["labels"], data["masks"], strict=True):
        mask = cv2.resize((full == 1).view(np.uint8), regions.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT) > 0
        own, counts = mask & read, np.bincount(regions[read])
        shared = np.bincount(regions[own], minlength=len(counts))
        overlap = (shared / (counts + own.sum() - shared))[1:].max()
        shares = own.sum() / mask.sum(), shared[1:].sum() / max(own.sum(), 1), overlap
        rows.append([names[label], str(mask.sum()), *(f"{share:.2f}" for share in shares)])
    print(f"{regions.max()} regions, on a plane {table.eye_height:.2f} m from the camera.")
    print(markdown_table(("Object", "Pixels", "With depth", "Of those, off the plane", "Best region's IoU"), rows))
    palette = np.random.default_rng(0).integers(60, 255, (regions.max() + 1, 3), np.uint8)
    palette[0] = 0
    picture = np.hstack(
        (images.colour, np.where((frame.owners == gh_vision.TABLE)[..., None], np.uint8(90), palette[regions]))
    )
    OUT.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(OUT / "real_frame.png"), picture.repeat(4, 0).repeat(4, 1)[..., ::-1])


if __name__ == "__main__":
    main()
