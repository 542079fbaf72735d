"""Calling the graph's services and actions from a thread other than the one that spins the node."""

import threading
from collections.abc import Callable
from typing import Any

from rclpy.client import Client
from rclpy.node import Node
from rclpy.task import Future
from std_srvs.srv import Trigger

from gh_core.errors import GhostHandsError
from gh_core.ros import topics
from gh_interfaces.srv import Reset

HOMING_TIMEOUT = 120.0
"""s. A real arm may be told to go very slowly."""


def wait_for(future: Future, what: str, timeout: float) -> Any:
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    if not done.wait(timeout):
        raise GhostHandsError(f"{what} did not answer within {timeout:g} s.")
    return future.result()


def send_action_request(node: Node, send: Callable[..., Future], *arguments: object) -> Future:
    """Has the spinning thread call `send_goal_async`, `get_result_async` or `cancel_goal_async`.

    rclpy sends such a request before it notes it, and drops an answer that another thread takes in between.
    """
    return wait_for(node.executor.create_task(send, *arguments), node.get_name(), 60.0)


def respond(client: Client, request: object, timeout: float) -> Any:
    if not client.wait_for_service(timeout_sec=timeout):
        raise GhostHandsError(f"Nothing offers the service {client.srv_name}; is its node running?")
    return wait_for(client.call_async(request), client.srv_name, timeout)


def call(client: Client, request: object = None, timeout: float = 10.0) -> Any:
    """The response of a service with `success` and `message` fields. A refusal is raised."""
    response = respond(client, request or client.srv_type.Request(), timeout)
    if not response.success:
        raise GhostHandsError(response.message)
    return response


class EpisodeReset:
    """Drives the arm home, lays the objects out again, and has the scene forget the old ones.

    Beside a `real` arm a person lays them out, and the force sensor is zeroed while the gripper is empty.
    """

    def __init__(self, node: Node, *, real: bool = False) -> None:
        self._real = real
        self._home = node.create_client(Trigger, topics.CONTROLLER_HOME)
        self._zero = node.create_client(Trigger, topics.BRIDGE_ZERO_WRENCH)
        self._lay_out = node.create_client(Reset, topics.SIM_RESET)
        self._forget = node.create_client(Trigger, topics.SCENE_RESET)

    def __call__(self, seed: int = -1) -> int:
        """Returns the new layout's seed. A negative one asks for the next."""
        call(self._home, timeout=HOMING_TIMEOUT)
        if self._real:
            call(self._zero)
        else:
            seed = int(call(self._lay_out, Reset.Request(seed=seed)).seed)
        self.forget_objects()
        return seed

    def forget_objects(self) -> None:
        call(self._forget)
