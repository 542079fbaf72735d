"""The console node, with no page."""

import pytest

from gh_console.node import ConsoleNode
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message
from gh_core.state import Source
from gh_interfaces.msg import ToolCommand


def test_a_takeover_is_requested_before_the_policy_can_move_the_arm_on(unspun_node, live, bench, wait_until):
    console = unspun_node(ConsoleNode, port=0, browser=False, mode="correct")
    requests = live.collect(ToolCommand, topics.TELEOP_COMMAND)
    wait_until(console._requests.get_subscription_count, "the probe to be discovered")
    wait_until(lambda: live.probe.count_publishers(topics.TELEOP_COMMAND), "the console to be discovered")
    bench.show(source=Source.POLICY)
    snapshot = console._controls.snapshot = bench.controls.snapshot
    console._post(console._controls.take_over_or_hand_back)
    console.report()  # It reads the presses that wait.
    (request,) = map(command_from_message, wait_until(lambda: list(requests), "a request"))
    assert (request.source, request.pose) == (Source.POINTER, pytest.approx(snapshot.applied.pose))
