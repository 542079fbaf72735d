"""The controller node, with no simulator."""

from gh_control.node import PERIOD, ControllerNode
from gh_core.poses import tool_transform
from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.state import Command, Joints, Source
from gh_interfaces.msg import ToolCommand


def test_closing_brakes_a_moving_arm_and_says_that_it_is_stopped(unspun_node, live, wait_until):
    node, home = unspun_node(ControllerNode), load_robot().home
    applied = live.collect(ToolCommand, topics.COMMAND)
    wait_until(node._applied.get_subscription_count, "the probe to be discovered")
    wait_until(lambda: live.probe.count_publishers(topics.COMMAND), "the controller to be discovered")
    controller, end = node._controller, node.now()
    for now in range(end - 10 * PERIOD, end, PERIOD):
        controller.sense(Joints(now, tuple(home), (), (), 0.08), now)
        controller.request(Command(now, Source.POLICY, tool_transform(home._replace(x=0.3)), 0.08), now)
        moving, _ = controller.step(now)
    assert not controller.at_rest

    node.close()
    assert controller.at_rest
    wait_until(lambda: applied and applied[-1].pose.position.x > moving.pose.x + 0.005, "the braking distance")
    assert {message.source for message in applied} == {Source.STOPPED}
