"""Refusing bad input before any node starts, so that its one line is not buried among theirs."""

import errno
import math
import socket
from pathlib import Path

from gh_bringup.graphs import Values
from gh_bringup.system import apt_line, missing_libraries
from gh_control.motor_model import motor_model_for
from gh_core.errors import GhostHandsError
from gh_core.robot import load_robot
from gh_core.tasks import load_task

_RANGES = {
    "port": (1, 65535),
    "seed": (0, 2**31 - 1),
    "first_seed": (0, 2**30),
    "episodes": (1, 100_000),
    "rate": (0.01, 100),
    "duration": (0, math.inf),
}


def check(values: Values) -> None:
    for name, value in values.items():
        _check_value(name, value)
    motor_model_for(
        str(values.get("checkpoint", "")), str(values.get("motor_model", "")), load_robot(str(values["robot"]))
    )
    load_task(str(values["task"]))
    _check_port(int(values["port"]))
    if "bag" in values:
        _check_bag(str(values["bag"]))
    if "camera" in values:
        _check_camera(str(values["camera"]), str(values["hand_model"]))


def _check_value(name: str, value: object) -> None:
    label = name.replace("_", " ").capitalize()
    if isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError:
            raise GhostHandsError(f"{label} {value!a}: ROS parameters must be UTF-8; rename it.") from None
    elif isinstance(value, int | float) and name in _RANGES:
        least, most = _RANGES[name]
        if not (least <= value <= most and math.isfinite(value)):
            wanted = f"from {least} to {most}" if math.isfinite(most) else f"of at least {least}"
            raise GhostHandsError(f"{label} {value}: out of range. Give a number {wanted}.")


def _check_port(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        cause = "in use by another program" if error.errno == errno.EADDRINUSE else "not open to this user"
        raise GhostHandsError(f"Port {port}: {cause}. Give the console another port.") from error


def _check_bag(text: str) -> None:
    from gh_data.episode import read_episode
    from gh_data.folders import find_one_bag

    if not text:
        raise GhostHandsError("Give the bag to play, as bag:=PATH.")
    read_episode(find_one_bag(Path(text)))


def _check_camera(text: str, own_model: str) -> None:
    if packages := missing_libraries():
        raise GhostHandsError(apt_line(packages))
    from gh_perception.hands.camera import CameraKind, parse_camera
    from gh_perception.hands.model_store import hand_model

    camera = parse_camera(text)
    if camera.kind is CameraKind.VIDEO:
        from gh_perception.hands.video import Video  # Brings OpenCV, which no other kind of camera needs here.

        Video(Path(camera.name)).close()
    if own_model:
        hand_model(own_model)
