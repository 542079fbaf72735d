"""A checkpoint: a folder with `policy.json` and `weights.safetensors`. Nothing is unpickled."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt
from safetensors import SafetensorError

from gh_core.errors import GhostHandsError
from gh_core.settings import Settings, validate
from gh_core.tasks import Task
from gh_data.durable import whole_folder
from gh_policy.models import Model

FORMAT_VERSION = 1
DESCRIPTION, WEIGHTS = "policy.json", "weights.safetensors"
MAX_BYTES = 64 * 2**20
"""For each of the two files."""
SHIPPED = Path(__file__).parent / "shipped"

Weights = dict[str, NDArray[np.float32]]


class NetworkSpec(Settings):
    encoder: str
    hidden: tuple[PositiveInt, ...] = Field(min_length=1)
    window: int = Field(ge=1, le=100)
    mean: tuple[float, ...]
    deviation: tuple[PositiveFloat, ...]


class DataUsed(Settings):
    training_seeds: tuple[int, ...]
    validation_seeds: tuple[int, ...]
    provenance: dict[str, Any]


class Description(Settings):
    format_version: Literal[1] = 1
    model: Model
    task: Task
    network: NetworkSpec | None
    """None for a replay."""
    data: DataUsed
    training: dict[str, float | int]


@dataclass(frozen=True)
class Checkpoint:
    description: Description
    weights: Weights

    def save(self, folder: Path) -> None:
        """The folder appears whole or not at all, and never replaces anything."""
        weights = safetensors.numpy.save(self.weights)
        content = self.description.model_dump(mode="json") | {"weights_sha256": hashlib.sha256(weights).hexdigest()}
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
        with whole_folder(folder) as draft:
            (draft / WEIGHTS).write_bytes(weights)
            (draft / DESCRIPTION).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def load_checkpoint(folder: Path) -> Checkpoint:
    try:
        content = json.loads(_read(folder / DESCRIPTION))
    except (ValueError, RecursionError) as error:
        raise GhostHandsError(f"{folder / DESCRIPTION}: not valid JSON: {error}.") from error
    digest = None
    if isinstance(content, dict):
        digest, version = content.pop("weights_sha256", None), content.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise GhostHandsError(f"{folder}: checkpoint format {version} is newer than this release reads; upgrade.")
    description = validate(content, Description, folder / DESCRIPTION)
    weights = _read(folder / WEIGHTS)
    if hashlib.sha256(weights).hexdigest() != digest:
        raise GhostHandsError(f"{folder / WEIGHTS}: damaged, or from another checkpoint: its checksum does not match.")
    try:
        return Checkpoint(description, safetensors.numpy.load(weights))
    except SafetensorError as error:
        raise GhostHandsError(f"{folder / WEIGHTS}: not a safetensors file: {error}.") from error


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GhostHandsError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB.")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise GhostHandsError(
            f"{path.parent}: not a checkpoint: it has no {path.name}. Give the folder that `ghosthands train` wrote."
        ) from error
    except OSError as error:
        raise GhostHandsError(f"{path}: cannot be read: {error.strerror}.") from error
