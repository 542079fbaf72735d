from pathlib import Path
from typing import Annotated

import typer

from gh_bringup.cli import options
from gh_bringup.cli.foreground import run_until_interrupted
from gh_bringup.cli.options import graph_option
from gh_bringup.cli.output import print_json
from gh_bringup.graphs.definitions import ARGUMENTS, REPLAY
from gh_core.errors import GhostHandsError

_SIMULATE = "Feed its commands to the simulator instead, and say how far the result strays."


def replay(
    bag: Annotated[str, typer.Argument(metavar="BAG", help=ARGUMENTS["bag"].help)],
    rate: Annotated[float, graph_option("rate", "FACTOR")] = 1.0,
    paused: Annotated[bool, graph_option("paused")] = False,
    loop: Annotated[bool, graph_option("loop")] = False,
    simulate: Annotated[bool, typer.Option("--simulate", help=_SIMULATE)] = False,
    task: options.TaskOption = "place",
    robot: options.RobotOption = "gantry",
    motor_model: options.MotorModelOption = "",
    subnet: options.SubnetOption = False,
    host: options.HostOption = "127.0.0.1",
    port: options.PortOption = 8080,
    browser: options.BrowserOption = True,
    as_json: options.JsonOption = False,
) -> None:
    """Publish an episode again, and show it in the console."""
    if simulate:
        _simulate(Path(bag), task, robot, motor_model, as_json=as_json)
        return
    if as_json or motor_model:
        raise GhostHandsError("--json and --motor-model go with --simulate.")
    run_until_interrupted(REPLAY, locals())


def _simulate(bag: Path, task: str, robot: str, motor_model: str, *, as_json: bool) -> None:
    from gh_control.torque.motor_model import motor_model_for
    from gh_core.fitting import task_for
    from gh_core.robot import load_robot
    from gh_data.folders import find_one_bag
    from gh_lab.worlds.resimulation import resimulate

    profile = load_robot(robot)
    stray = resimulate(
        find_one_bag(bag), task_for(profile, task), profile, motor_model_for("", motor_model, profile.simulated())
    )
    if as_json:
        print_json(stray.summary())
    else:
        print(stray)
