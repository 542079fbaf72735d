"""A stick hand on noise: enough to label, store and train on without any data."""

from contextlib import closing

import cv2
import numpy as np
import pytest

from gh_core.hands import BONES
from gh_distill.data.labels import Origin, label_of
from gh_distill.data.store import StoreWriter

TIPS = np.array([[-38, -22], [-16, -66], [0, -72], [14, -66], [28, -52]])


def stick_hand(seed):
    rng = np.random.default_rng(seed)
    fingers = [np.linspace(0.45 * tip, tip, 4) for tip in TIPS + rng.normal(0, 2, TIPS.shape)]
    flat = np.vstack([np.zeros(2), *fingers]) + rng.uniform((70, 95), (130, 125))
    picture = cv2.resize(rng.integers(0, 120, (6, 8, 3), np.uint8), (200, 150))
    matte = np.zeros(picture.shape[:2], np.uint8)
    for bone in BONES:
        cv2.line(matte, *flat[list(bone)].astype(int).tolist(), 255, 7)
    picture[matte > 0] = 230, 180, 150
    return picture, matte, label_of(np.column_stack([flat, np.zeros(21)]), Origin.MODEL)


def fill(folder, count=24, recordings=4, first=0):
    with closing(StoreWriter(folder)) as writer:
        for seed in range(first, first + count):
            writer.add(*stick_hand(seed), f"recording {seed % recordings}", f"frame {seed}")
    return folder


@pytest.fixture(scope="session")
def make_hand():
    return stick_hand


@pytest.fixture(scope="session")
def make_store():
    return fill


@pytest.fixture
def store(tmp_path):
    return fill(tmp_path / "mes mains à moi")


@pytest.fixture(scope="session")
def hands(shared_data):
    return shared_data / "hands"
