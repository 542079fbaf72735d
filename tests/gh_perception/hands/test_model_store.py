"""Real pip, pointed at a folder that stands in for its index."""

import hashlib
import os
import zipfile

import pytest

from gh_core.errors import GhostHandsError
from gh_perception.hands import model_store
from gh_perception.hands.model_store import cache_path, hand_model
from gh_perception.hands.tracker import MediaPipeTracker


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    path = tmp_path / "index" / "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "mediapipe-0.10.21.dist-info/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        )
        archive.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        for name, (member, _) in model_store.PARTS.items():
            archive.writestr(member, name)
    monkeypatch.delenv("PIP_CONSTRAINT", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
    return path


def test_the_model_is_fetched_once_and_again_only_if_damaged(wheel, monkeypatch):
    parts = {
        name: (member, hashlib.sha256(name.encode()).hexdigest()) for name, (member, _) in model_store.PARTS.items()
    }
    monkeypatch.setattr(model_store, "PARTS", parts)
    cache_path().parent.mkdir(parents=True)
    cache_path().write_bytes(b"half a download")
    assert zipfile.ZipFile(hand_model()).namelist() == list(parts)
    wheel.unlink()
    assert list(cache_path().parent.iterdir()) == [hand_model()]


def test_a_model_with_the_wrong_hash_is_not_cached(wheel):
    with pytest.raises(GhostHandsError, match="wrong SHA-256"):
        hand_model()
    assert not list(cache_path().parent.iterdir())


def test_a_failed_fetch_names_the_mend(wheel):
    wheel.unlink()
    with pytest.raises(GhostHandsError, match=r"could not fetch.*--hand-model"):
        hand_model()


def test_a_users_own_model_is_used_without_fetching(tmp_path, monkeypatch):
    own = tmp_path / "my modèl.task"
    own.write_bytes(hand_model().read_bytes())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    MediaPipeTracker(hand_model(str(own))).close()
    assert not cache_path().parent.exists()


def test_a_bundle_of_something_else_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "own.task", "w") as bundle:
        for name in model_store.PARTS:
            bundle.writestr(name, "not a network")
    with pytest.raises(GhostHandsError, match="cannot load it"):
        MediaPipeTracker(hand_model(tmp_path / "own.task"))
