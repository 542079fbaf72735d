"""`learn --model pixels`, with its images blanked, and beside other networks on the same episodes for the same time."""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from _commands import ENVIRONMENT, OUT, ghosthands, kept
from hidden_goals import Case, demonstrations, learn, score

from gh_core.robot import Robot
from gh_core.state import Observation
from gh_core.tasks import Task
from gh_lab.evaluation.tables import markdown_table
from gh_policy.lerobot.interpreter import lerobot_python
from gh_policy.loading import load_policy

BLANKED = "GHOSTHANDS_BLANKED"
SMALL_ACT = {
    "type": "act",
    "push_to_hub": "false",
    "pretrained_backbone_weights": "null",
    "chunk_size": 10,
    "n_action_steps": 5,
    "dim_model": 128,
    "dim_feedforward": 512,
    "n_heads": 4,
    "n_encoder_layers": 2,
    "use_vae": "false",
    "optimizer_lr": 2e-4,
    "optimizer_lr_backbone": 2e-4,
}
"""ACT's own sizes would make a few hundred steps on a CPU in this time."""
CNN_STEPS_A_SECOND = 8


class Blanked:
    """The checkpoint that the environment names, with black images that have no depth."""

    uses_scene = False

    def __init__(self, task: Task, robot: Robot) -> None:
        loaded = load_policy(os.environ[BLANKED], task, robot)
        self._policy: Any = loaded.policy
        self.cameras, self.reset = loaded.cameras, loaded.reset
        self.action_space = getattr(loaded.policy, "action_space")  # noqa: B009

    def act(self, seen: Observation) -> Any:
        black = {
            name: replace(one, depth=one.depth * np.float32(np.nan), colour=np.zeros_like(one.colour))
            for name, one in seen.images.items()
        }
        return self._policy.act(replace(seen, images=black))


def blanked(policy: Path, case: Case) -> dict[str, Any]:
    ENVIRONMENT[BLANKED] = str(policy)
    os.chdir(Path(__file__).parent)  # For `module:Class`.
    return score("pixels:Blanked", case)


def generated_set(stem: Path) -> Path:
    if not (export := Path(f"{stem}-set")).exists():
        ghosthands("convert", f"{stem}-generated", "--video", "--no-objects", "--out", export)
    return export


def act(export: Path, out: Path, seconds: float, case: Case) -> dict[str, Any]:
    flags = [f"--policy.{key}={value}" for key, value in SMALL_ACT.items()]
    flags += [f"--dataset.root={export}", "--dataset.repo_id=local/set", f"--output_dir={out}"]
    flags += ["--num_workers=0", "--steps=1000000", "--save_freq=100"]
    command = [str(lerobot_python()), "-I", "-m", "lerobot.scripts.lerobot_train", *flags]
    with subprocess.Popen(command, env={**os.environ, "HF_HUB_OFFLINE": "1"}, stdout=sys.stderr) as trainer:
        with suppress(subprocess.TimeoutExpired):
            trainer.wait(seconds)
        trainer.terminate()
    return score(out, case)


def cnn(export: Path, out: Path, seconds: float, case: Case) -> dict[str, Any]:
    start = time.monotonic()
    ghosthands("train", export, "--model", "chunked", "--steps", round(CNN_STEPS_A_SECOND * seconds), "--out", out)
    return {"seconds": time.monotonic() - start, **score(out, case)}


def row(name: str, options: argparse.Namespace) -> list[str]:
    """The others are given the whole command's time for training alone. It includes saving the episodes for them."""
    case, stem = Case(name), options.out.resolve() / name
    bags = demonstrations(case, 0, stem)
    own = learn(case, bags, stem, "--model", "pixels", "--multiplied-bags", f"{stem}-generated")
    scores = [
        own,
        kept(Path(f"{stem}-blanked.json"), lambda: blanked(stem, case)),
        kept(Path(f"{stem}-script.json"), lambda: score("script", case)),
    ]
    cells = [f"{one['strict']:.0f}" for one in scores]
    for label, train in (("act", act), ("cnn", cnn)):
        out = Path(f"{stem}-{label}")
        result = label in options.beside and kept(
            out.with_suffix(".json"), partial(_on_generated, train, stem, out, own["seconds"], case)
        )
        cells.append(f"{result['strict']:.0f} ({result['loose']:.0f})" if result else "")
    return [name, *cells, f"{own['seconds']:.0f}"]


def _on_generated(train: Any, stem: Path, *rest: Any) -> dict[str, Any]:
    return dict(train(generated_set(stem), *rest))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "pixels")
    parser.add_argument("--cases", nargs="+", default=("place", "hang_mug", "drawer"))
    parser.add_argument("--beside", nargs="*", choices=("act", "cnn"), default=("act", "cnn"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    headings = "Task", "pixels", "Blanked", "script", "ACT (loose)", "CNN (loose)", "Wall time, s"
    print(markdown_table(headings, [row(name, options) for name in options.cases]))


if __name__ == "__main__":
    main()
