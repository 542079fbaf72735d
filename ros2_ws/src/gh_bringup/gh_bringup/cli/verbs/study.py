from pathlib import Path
from typing import Annotated

import typer

from gh_bringup.cli.options import BaselineOption, JsonOption, RobotOption, StepsOption, TaskOption, WorkersOption
from gh_bringup.cli.output import print_json, progress
from gh_lab.evaluation.suites import SUITE_SPAN
from gh_policy.models.recipes import STUDIED, Model


def study(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or a stopped study's to carry on.")],
    model: Annotated[
        list[Model] | None,
        typer.Option(case_sensitive=False, help=f"Repeat for several. Default: {', '.join(STUDIED)}."),
    ] = None,
    demonstrations: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="Episodes to train on.")] = 240,
    training_seeds: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Trainings of each model.")] = 3,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, max=SUITE_SPAN, help="Layouts in each suite.")] = 100,
    steps: StepsOption = None,
    task: TaskOption = "place",
    robot: RobotOption = "gantry",
    baseline: BaselineOption = True,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Reproduce the imitation study: demonstrate, train every model and score them all."""
    from gh_core.fitting import task_for
    from gh_core.robot import load_robot
    from gh_lab.evaluation.scores import report
    from gh_lab.evaluation.study import Study
    from gh_lab.evaluation.tables import explained_table

    models = list(dict.fromkeys(model or STUDIED))
    sizes = demonstrations, training_seeds, episodes, steps
    arm = load_robot(robot).simulated()
    plan = Study(task_for(arm, task), arm, out.expanduser(), models, *sizes, baseline)
    results, baselines = plan.run(workers, progress)
    if json:
        print_json(report(results, baselines))
    else:
        print(explained_table(results, baselines))
