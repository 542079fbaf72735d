"""`learn` from demonstrations that carry no goals, judged by the true task file, beside its baselines."""

import argparse
import time
from pathlib import Path
from typing import Any, NamedTuple

from _commands import OUT, ghosthands, kept
from _demonstrations import demonstrate

from gh_data.folders import find_bags
from gh_lab.evaluation.tables import markdown_table

SCENES = Path(__file__).resolve().parent / "scenes"
QUICKLY = "--episodes", 1, "--no-baseline"
"""`learn` can score only by the goals that it inferred, so that is left to `evaluate`."""


class Case(NamedTuple):
    task: str
    demonstrations: int = 10
    robot: str = "gantry"
    other_goal: str | None = None
    """In the same scene. The policy should fail it."""


CASES = {
    "place": Case("place", 5),
    "beside": Case(str(SCENES / "beside.yaml"), 5, other_goal=str(SCENES / "off_centre.yaml")),
    "off_centre": Case(str(SCENES / "off_centre.yaml"), 5, other_goal=str(SCENES / "beside.yaml")),
    "set_table": Case("set_table"),
    "stand_bottle": Case("stand_bottle", robot="panda"),
    "push": Case("push"),
    "drawer": Case("drawer"),
    "hang_mug": Case("hang_mug"),
    "unstack": Case("unstack"),
}


def score(policy: object, case: Case, *flags: object) -> dict[str, float]:
    where = "--task", case.task, "--robot", case.robot, "--suite", "held-out"
    (result,) = ghosthands("evaluate", policy, *where, "--no-baseline", *flags)["results"]
    return {"strict": 100 * result["strict_success"], "loose": 100 * result["success"]}


def demonstrations(case: Case, number: int, stem: Path) -> list[Path]:
    folder = Path(f"{stem}-{number}-bags")
    demonstrate(case.task, case.demonstrations, 100 * number, folder, "--hide-goals", "--robot", case.robot)
    return find_bags([folder])


def learn(case: Case, bags: list[Path], out: Path, *flags: object) -> dict[str, Any]:
    def measure() -> dict[str, Any]:
        start = time.monotonic()
        goals = ghosthands("learn", *bags, "--out", out, *flags)["goals"]
        return {"seconds": time.monotonic() - start, "goals": goals, **score(out, case)}

    return kept(out.with_suffix(".json"), measure)


def row(name: str, case: Case, options: argparse.Namespace) -> list[str]:
    """The time is that of the first set's plain command, which scores the policy and the script on 100 layouts."""
    stem = options.out / name
    sets = [demonstrations(case, number, stem) for number in range(options.sets)]
    runs = [learn(case, bags, Path(f"{stem}-{at}"), *QUICKLY * bool(at)) for at, bags in enumerate(sets)]
    script = kept(Path(f"{stem}-script.json"), lambda: score("script", case))
    cells = [" / ".join(f"{run['strict']:.0f}" for run in runs), f"{script['strict']:.0f} ({script['loose']:.0f})"]
    for label, bags, flags in (("cloned", sets[0], ("--multiply", 0)), ("one", sets[0][:1], ())):
        wanted = label in options.beside
        cells.append(f"{learn(case, bags, Path(f'{stem}-{label}'), *flags, *QUICKLY)['strict']:.0f}" if wanted else "")
    other = case.other_goal and kept(
        Path(f"{stem}-other.json"), lambda: score(f"{stem}-0", case, "--task", case.other_goal)
    )
    return [
        name,
        str(case.demonstrations),
        *cells,
        f"{other['loose']:.0f}" if other else "",
        f"{runs[0]['seconds']:.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "hidden_goals")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--sets", type=int, default=3)
    parser.add_argument("--beside", nargs="*", choices=("cloned", "one"), default=("cloned", "one"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    headings = "Task", "Shown", "Strict %", "script (loose)", "No generation", "From one", "Other goal", "Wall time, s"
    print(markdown_table(headings, [row(name, CASES[name], options) for name in options.cases]))


if __name__ == "__main__":
    main()
