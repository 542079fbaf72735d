"""`learn` from three separate sets of synthetic demonstrations for each case, beside its baselines.

On `place`, the last release learns from the same bags too.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

from _commands import OUT, ghosthands, kept
from _demonstrations import demonstrate
from _release import other_code

from gh_lab.evaluation.suites import Suite
from gh_lab.evaluation.tables import markdown_table

HERE = Path(__file__).resolve().parent


class Case(NamedTuple):
    task: str
    demonstrations: int
    by_operator: bool = False
    """The rendered hand, through MediaPipe, in place of the human-style script."""
    suites: tuple[Suite, ...] = (Suite.HELD_OUT,)


CASES = {
    "place": Case("place", 10, suites=tuple(Suite)),
    "place-one": Case("place", 1),
    "place-pixels": Case("place", 10, by_operator=True),
    "stack": Case("stack", 10),
    "peg": Case("peg", 10),
    "shelve": Case(str(HERE.parent / "docs" / "examples" / "shelve.yaml"), 10),
}


def record(case: Case, first_seed: int, bags: Path) -> None:
    if bags.exists():
        return
    if case.by_operator:
        which = "--tracker=mediapipe", f"--first-seed={first_seed}", f"--episodes={case.demonstrations}"
        subprocess.run(
            [sys.executable, HERE / "hand_operator.py", *which, "--bags", bags], stdout=sys.stderr, check=True
        )
    else:
        demonstrate(case.task, case.demonstrations, first_seed, bags)


def learn(bags: Path, out: Path, *flags: object, others: tuple[Suite, ...] = ()) -> dict[str, Any]:
    """The time is that of the plain command, which scores on 100 held-out layouts."""

    def measure() -> dict[str, Any]:
        start = time.monotonic()
        reports = [ghosthands("learn", bags, "--out", out, *flags)]
        figures: dict[str, Any] = {"seconds": time.monotonic() - start}
        if others:
            reports.append(ghosthands("evaluate", out, *(f"--suite={suite}" for suite in others)))
        for key in ("results", "baseline_results"):
            figures[key] = {row["suite"]: row["strict_success"] for report in reports for row in report.get(key, ())}
        return figures

    return kept(out.with_suffix(".json"), measure)


def rates(runs: list[dict[str, Any]], suite: Suite, key: str = "results") -> str:
    return " / ".join(f"{100 * run[key][suite]:.0f}" for run in runs if suite in run[key])


def times(runs: list[dict[str, Any]], suite: Suite) -> str:
    return " / ".join(f"{run['seconds']:.0f}" for run in runs if suite is Suite.HELD_OUT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "learn")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--sets", type=int, default=3)
    parser.add_argument("--baseline-episodes", type=int, default=100, help="layouts for cloning without generation")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="in the release's place, and on every case")
    options = parser.parse_args()
    rows = []
    for name in options.cases:
        case, runs, cloned, other = CASES[name], [], [], []
        for number in range(options.sets):
            bags, out = options.out / f"{name}-{number}-bags", options.out / f"{name}-{number}"
            record(case, 100 * number, bags)
            if name == "place" or (options.against and number == 0):
                with other_code(options.against):
                    other.append(learn(bags, Path(f"{out}-other")))
            runs.append(learn(bags, out, others=case.suites[1:]))
            if options.baseline_episodes:
                flags = ("--multiply", 0, "--episodes", options.baseline_episodes, "--no-baseline")
                cloned.append(learn(bags, Path(f"{out}-cloned"), *flags))
        for suite in case.suites:
            scores = rates(runs, suite), rates(runs[:1], suite, "baseline_results"), rates(cloned, suite)
            rows.append([name, suite, *scores, times(runs, suite), rates(other, suite), times(other, suite)])
    headings = "Case", "Suite", "Strict %", "script", "No generation", "Wall time, s", "The release: %", "and s"
    print(markdown_table(headings, rows))


if __name__ == "__main__":
    main()
