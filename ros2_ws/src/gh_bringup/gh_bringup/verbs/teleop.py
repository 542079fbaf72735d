from typing import Annotated

import typer

from gh_bringup.graphs import TELEOP
from gh_bringup.options import (
    BagsOption,
    BrowserOption,
    CameraOption,
    HandModelOption,
    HostOption,
    MirroredOption,
    MotorModelOption,
    PortOption,
    RecordWebcamOption,
    RobotOption,
    SimOption,
    SpeedOption,
    SubnetOption,
    TaskOption,
    TrackerOption,
    graph_option,
)


def teleop(
    camera: CameraOption = "0",
    task: TaskOption = "place",
    robot: RobotOption = "gantry",
    sim: SimOption = True,
    speed: SpeedOption = 0.0,
    motor_model: MotorModelOption = "",
    seed: Annotated[int, graph_option("seed", "N")] = 0,
    bags: BagsOption = "bags",
    record: Annotated[bool, graph_option("record")] = False,
    record_webcam: RecordWebcamOption = False,
    mirrored: MirroredOption = False,
    tracker: TrackerOption = "mediapipe",
    hand_model: HandModelOption = "",
    duration: Annotated[float, graph_option("duration", "SECONDS")] = 0.0,
    subnet: SubnetOption = False,
    host: HostOption = "127.0.0.1",
    port: PortOption = 8080,
    browser: BrowserOption = True,
) -> None:
    """Drive the arm with your hand, and record demonstrations."""
    flags = {name: value for name, value in locals().items() if name in TELEOP.defaults()}
    from gh_bringup.supervisor import Ending, run_graph

    ending = run_graph(TELEOP, flags, subnet=subnet)
    raise typer.Exit(0 if ending is Ending.INTERRUPTED else ending.value)  # Ctrl-C is how a sitting normally ends.
