"""Successful Square episodes for each CPU second: `learn`'s generation, beside plain replay of the same segments.

The replay goes through robosuite's own `step`, with no noise, and makes no training examples. The two take turns.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from _commands import ghosthands
from square import DRAWS, FILE, SegmentReplay

from gh_core.seeds import GENERATION
from gh_data.folders import find_bags
from gh_lab.learning.generation import GenerationJob
from gh_lab.learning.inference.sentences import with_goals
from gh_lab.learning.selection import read_sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=FILE, help="robomimic's Square proficient-human low_dim.hdf5")
    parser.add_argument("--tries", type=int, default=45)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as bags:
        ghosthands("import", options.file, "--episodes", ",".join(map(str, DRAWS[0])), "--out", bags)
        sources = read_sources(find_bags([Path(bags)]), None, None)
    library = sources.library()
    world = with_goals(sources.task, library.subtasks), sources.robot, library
    jobs: dict[str, Callable[[int], object]] = {"generation": GenerationJob(*world), "replay": SegmentReplay(*world)}
    successes, seconds = dict.fromkeys(jobs, 0), dict.fromkeys(jobs, 0.0)
    for job in jobs.values():
        job(GENERATION[-1])  # Builds its world, and compiles the controller.
    for seed in GENERATION[: options.tries]:
        for name, job in jobs.items():
            began = time.process_time()
            successes[name] += bool(job(seed))
            seconds[name] += time.process_time() - began
    rates = {name: successes[name] / seconds[name] for name in jobs}
    for name, rate in rates.items():
        print(f"{name}: {successes[name]} of {options.tries} in {seconds[name]:.1f} CPU s, {rate:.2f} a second")
    print(f"Generation is {rates['generation'] / rates['replay']:.2f} times as fast.")


if __name__ == "__main__":
    main()
