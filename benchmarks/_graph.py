"""Nodes as processes, and a probe beside them, for benchmarks of the live graph."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import rclpy
from _commands import ENVIRONMENT
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from gh_bringup.graphs.definitions import NodeSpec, Value
from gh_bringup.supervisor import processes
from gh_core.threads import ONE_THREAD

os.environ.update(ENVIRONMENT)


@contextmanager
def node(module: str, **parameters: Value) -> Iterator[subprocess.Popen[bytes]]:
    """A fresh process, since the probe's threads would not survive a fork."""
    command = NodeSpec("", module, fixed=parameters).command_line({})
    process = subprocess.Popen(command, env={**os.environ, **ONE_THREAD}, stdout=sys.stderr)
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(processes.GRACE)
        process.kill()
        if process.wait() < 0:
            processes.clean_shared_memory()


@contextmanager
def robot() -> Iterator[None]:
    with node("gh_sim.node"), node("gh_control.node"), node("gh_perception.scene.node"):
        yield


@contextmanager
def probe() -> Iterator[Node]:
    """It spins on a thread of its own."""
    rclpy.init(args=[])
    spy, executor = rclpy.create_node("probe"), SingleThreadedExecutor()
    executor.add_node(spy)
    thread = threading.Thread(target=executor.spin, daemon=True)
    thread.start()
    try:
        yield spy
    finally:
        executor.shutdown()
        thread.join()
        rclpy.try_shutdown()
