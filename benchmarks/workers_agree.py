"""Whether short runs of `learn`, `learn --model pixels` and `practice --from` give the same on any workers.

Each runs on one worker, on two, and on a Ray cluster of two network namespaces, one of which cannot see the files.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from _commands import ghosthands
from _demonstrations import demonstrate
from hidden_goals import CASES
from scaling import outcome
from square import DRAWS, FILE

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "two_hosts"))
import hosts

SQUARE = "square"
TASKS = "set_table", "stand_bottle", "push", "drawer", "hang_mug", "unstack", SQUARE


def commands(task: str, folder: Path) -> dict[str, tuple[object, ...]]:
    """Practice starts from what the first of them learns with one worker."""
    bags = folder / "bags"
    if task == SQUARE:
        ghosthands("import", FILE, "--episodes", ",".join(map(str, DRAWS[0][:3])), "--out", bags)
    else:
        demonstrate(CASES[task].task, 2, 0, bags, "--robot", CASES[task].robot)
    learn = "learn", bags, "--episodes", 2, "--no-baseline"
    return {
        "generation": (*learn, "--multiply", 12, "--steps", 1000),
        **({} if task == SQUARE else {"pixels": (*learn, "--model", "pixels", "--multiply", 6, "--steps", 40)}),
        "practice": ("practice", "--from", folder / "generation-1", "--attempts", 8, "--episodes", 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    tasks, agreed = parser.parse_args().tasks, True
    with tempfile.TemporaryDirectory() as root, hosts.two_hosts(only_on_first=root) as (head, other):
        cluster = "--ray", hosts.start_ray(head, other)
        for task in tasks:
            for name, command in commands(task, folder := Path(root, task)).items():
                one, two, far = (folder / f"{name}-{where}" for where in (1, 2, "ray"))
                expected = outcome(ghosthands(*command, "--out", one, "--workers", 1), one)
                on_ray = head.run(*hosts.GHOSTHANDS, *command, "--out", far, "--json", *cluster, env=hosts.RAY_SETTINGS)
                results = {two: ghosthands(*command, "--out", two, "--workers", 2), far: json.loads(on_ray)}
                differing = [out.name for out, result in results.items() if outcome(result, out) != expected]
                print(f"{task}, {name}: {f'NOT the same in {differing}' if differing else 'the same'}", flush=True)
                agreed = agreed and not differing
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
