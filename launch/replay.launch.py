"""Publish a recorded episode again. `--show-args` lists the arguments."""

from launch import LaunchDescription

from gh_bringup.graphs import REPLAY
from gh_bringup.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(REPLAY)
