from typing import Annotated

import typer

from gh_bringup import options
from gh_bringup.graphs import CALIBRATE
from gh_bringup.output import print_json


def calibrate(
    robot: Annotated[str, typer.Option(metavar="FILE", help="A real arm's profile. Its hand_eye is rewritten.")],
    task: options.TaskOption = "place",
    speed: options.SpeedOption = 0.0,
    subnet: options.SubnetOption = False,
    host: options.HostOption = "127.0.0.1",
    port: options.PortOption = 8080,
    browser: options.BrowserOption = True,
    as_json: options.JsonOption = False,
) -> None:
    """Find where a real arm's wrist camera sits, by looking at the task's pad."""
    flags = {name: value for name, value in locals().items() if name in CALIBRATE.defaults()}
    from gh_bringup.results import run_for_results

    result = run_for_results(CALIBRATE, flags, subnet=subnet)
    if as_json:
        print_json(result)
