"""Refusing bad input before any node starts, so that its one line is not buried among theirs."""

import math
from pathlib import Path

from gh_bringup.graphs.definitions import OWN_DRIVERS, Values
from gh_bringup.system import apt_line, missing_libraries
from gh_console.web.guard import token_for
from gh_control.torque.motor_model import motor_model_for
from gh_core.clock import REPLAY_RATES
from gh_core.errors import GhostHandsError
from gh_core.fitting import task_for
from gh_core.robot import Robot, load_robot
from gh_core.web.sockets import listen
from gh_perception.scene.observing import uses_masks

_RANGES = {
    "port": (1, 65535),
    "seed": (-1, 2**31 - 1),
    "first_seed": (0, 2**30),
    "episodes": (1, 100_000),
    "speed": (0, 1),
    "rate": REPLAY_RATES,
    "duration": (0, math.inf),
}


def check(values: Values) -> list[str]:
    """Returns the drivers that the graph has to start, as keys of `OWN_DRIVERS`."""
    for name, value in values.items():
        _check_value(name, value)
    drivers = _check_robots_side(values) if "robot" in values else []
    if "camera" in values and not values.get("remote_hand"):
        _check_camera(str(values["camera"]), str(values["tracker"]), str(values["hand_model"]))
    return drivers


def robot_of(values: Values) -> Robot:
    robot = load_robot(str(values["robot"]))
    return robot.simulated() if values.get("sim") else robot


def _check_robots_side(values: Values) -> list[str]:
    robot = robot_of(values)
    task_for(robot, str(values["task"]))
    uses_masks(str(values.get("observe", "camera")), robot)
    motor_model_for(str(values.get("checkpoint", "")), str(values.get("motor_model", "")), robot)
    token_for(str(values["host"]))
    listen(str(values["host"]), int(values["port"])).close()
    if "bag" in values:
        _check_bag(str(values["bag"]))
    elif not values.get("sim"):
        return _check_real_arm(robot, "" if values.get("remote_hand") else str(values.get("camera", "")))
    return []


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


def _check_real_arm(robot: Robot, hand_camera: str) -> list[str]:
    from gh_bringup.graphs.drivers import check_drivers
    from gh_control.feetech.offline import check_servos
    from gh_control.kinematics import Kinematics

    if (drivers := robot.drivers) is None:
        raise GhostHandsError(
            f"The profile of {robot.name} has no `drivers` section, which a real arm needs. Pass yours as the robot."
        )
    check_drivers(drivers, Kinematics(robot))
    if drivers.webcams:
        from gh_perception.robot_camera.sources import check_webcams

        check_webcams(robot, hand_camera)
    if drivers.servo_bus:
        check_servos(robot)
    return [key for key in OWN_DRIVERS if getattr(drivers, key)]


def _check_bag(text: str) -> None:
    from gh_data.episode import read_episode
    from gh_data.folders import find_one_bag

    if not text:
        raise GhostHandsError("Give the bag to play, as bag:=PATH.")
    read_episode(find_one_bag(Path(text)))


def _check_camera(text: str, tracker: str, own_model: str) -> None:
    if packages := missing_libraries():
        raise GhostHandsError(apt_line(packages))
    from gh_perception.hands.camera import CameraKind, parse_camera
    from gh_perception.hands.choice import check_tracker

    camera = parse_camera(text)
    if camera.kind is CameraKind.VIDEO:
        from gh_perception.hands.video import Video  # Brings OpenCV, which no other kind of camera needs here.

        Video(Path(camera.name)).close()
    check_tracker(tracker, own_model)
