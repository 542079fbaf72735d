import shlex
import sys
import time
from enum import StrEnum
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from gh_bringup.cli.options import OBSERVE, BaselineOption, JsonOption, RayOption, StepsOption, View, WorkersOption
from gh_bringup.cli.output import print_json, progress
from gh_lab.evaluation.suites import SUITE_SPAN, Suite

if TYPE_CHECKING:
    from gh_lab.learning.selection import Sources

_MULTIPLY = (
    "New layouts to generate episodes in. Default: 40 to 200, or 800 for pixels. "
    "With 0, it trains on the demonstrations alone."
)
_MODEL = "keyframes is given object poses. pixels is given only the cameras' images and the arm's own state."


class Learned(StrEnum):
    KEYFRAMES = "keyframes"
    PIXELS = "pixels"


def learn(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Demonstrations and corrections, as bags.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder for the checkpoint.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what was understood.")] = False,
    model: Annotated[Learned, typer.Option(case_sensitive=False, help=_MODEL)] = Learned.KEYFRAMES,
    multiply: Annotated[int | None, typer.Option(metavar="N", min=0, max=8_000, help=_MULTIPLY)] = None,
    multiplied_bags: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the generated episodes here as well.")
    ] = None,
    suite: Annotated[
        list[Suite] | None, typer.Option(case_sensitive=False, help="To score on. Repeatable. Default: held-out.")
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, max=SUITE_SPAN, help="Layouts in each suite.")] = 100,
    first_seed: Annotated[
        int | None, typer.Option(metavar="S", min=0, max=2**30, help="The first layout. Default: the suite's own.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", min=0, max=2**31, help="For the weights and the batches.")] = 0,
    steps: StepsOption = None,
    task: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Take only this task's episodes. Default: their own.")
    ] = None,
    robot: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Default: the episodes' own.")] = None,
    observe: Annotated[View | None, typer.Option(case_sensitive=False, help=OBSERVE)] = None,
    baseline: BaselineOption = True,
    workers: WorkersOption = None,
    ray: RayOption = None,
    json: JsonOption = False,
) -> None:
    """Turn a handful of demonstrations into a policy, and score it."""
    started = time.monotonic()
    if not (out or dry_run):
        raise typer.BadParameter("Name a new folder for the checkpoint.", param_hint="--out")
    from gh_bringup.cli.worker_options import open_workers
    from gh_core.files.atomic import refuse_existing
    from gh_data.folders import find_bags

    bags = find_bags(paths)
    if out:
        refuse_existing(out := out.expanduser())
    if dry_run or out is None:
        _say_what_was_understood(_read(bags, task, robot), json=json)
        return
    # The workers do their imports while this process reads.
    with open_workers(workers, ray, set_up=partial(import_module, "gh_lab.learning.generation")) as pool:
        from gh_lab.evaluation.tables import explained_table
        from gh_lab.learning.pipeline import Learning
        from gh_lab.worlds.lockstep import Observe

        sources = _read(bags, task, robot)
        if sources.corrections and model is Learned.PIXELS:
            print("Left out the corrections: --model pixels learns only from generated episodes.", file=sys.stderr)
        suites = list(dict.fromkeys(suite or [Suite.HELD_OUT]))
        view = cast(Observe | None, observe and observe.value)
        settings = multiply, suites, episodes, seed, steps, multiplied_bags, baseline, started, view, model, first_seed
        learning = Learning(sources, *settings)
        summary = learning.run(out, pool, progress, partial(print, file=sys.stderr if json else sys.stdout, flush=True))
    unused = [one["name"] for one in summary["demonstrations"] if not one["multiplied"]]
    if unused and summary["tries"] >= len(Suite) * len(sources.demonstrations):  # With fewer tries, some had none.
        print(f"No episode could be generated from these: {', '.join(unused)}.", file=sys.stderr)
    if json:
        print_json(summary)
    else:
        table = explained_table(summary["results"], summary["baseline_results"])
        print(f"\n{table}")
        run = shlex.join(("ghosthands", "run", str(out), *(("--robot", robot) if robot else ())))
        watch = "" if sources.task.world else f" Watch it with `{run}`."
        print(
            f"\n{out}: learned from {len(sources.demonstrations)} demonstrations, {len(summary['multiplied'])} "
            f"generated episodes and {len(summary['corrections'])} corrections.\n"
            f"The scores are the simulated {sources.robot.name}'s.{watch}"
        )


def _read(bags: list[Path], task: str | None, robot: str | None) -> "Sources":
    from gh_data.datasets.selection import named_task_and_robot
    from gh_lab.learning.selection import read_sources

    with progress("Reading", len(bags)) as advance:
        sources = read_sources(bags, *named_task_and_robot(task, robot, bags), advance)
    for warning in (*sources.warnings, *(f"Left out {item.name}: {item.reason}" for item in sources.left_out)):
        print(warning, file=sys.stderr)
    return sources


def _say_what_was_understood(sources: "Sources", *, json: bool) -> None:
    from gh_lab.learning.inference.summary import understood

    summary = understood(sources)
    if json:
        print_json(summary)
    else:
        print(*summary["goals"], *summary["assumptions"], sep="\n")
