from typing import Annotated

import typer

from gh_bringup import options
from gh_bringup.graphs import CORRECT
from gh_bringup.options import graph_option
from gh_core.seeds import CORRECTIONS


def correct(
    checkpoint: options.CheckpointArgument = "",
    bags: options.BagsOption = "bags",
    episodes: Annotated[int, graph_option("episodes", "N")] = 10,
    first_seed: Annotated[int, graph_option("first_seed", "N")] = CORRECTIONS.start,
    camera: options.CameraOption = "0",
    task: options.TaskOption = "place",
    robot: options.RobotOption = "gantry",
    motor_model: options.MotorModelOption = "",
    record_webcam: options.RecordWebcamOption = False,
    mirrored: options.MirroredOption = False,
    hand_model: options.HandModelOption = "",
    port: options.PortOption = 8080,
    browser: options.BrowserOption = True,
) -> None:
    """Run a policy, take over where it goes wrong, and record that for `learn`."""
    flags = dict(locals())  # Each is the graph's argument of the same name.
    from gh_bringup.supervisor import Ending, run_graph

    ending = run_graph(CORRECT, flags)
    raise typer.Exit(0 if ending is Ending.INTERRUPTED else ending.value)  # Ctrl-C is how a sitting normally ends.
