import signal
import subprocess
import sys
import time
from pathlib import Path

from rclpy.action import ActionClient, ActionServer
from rclpy.task import Future
from std_srvs.srv import SetBool

from gh_core.ros import topics
from gh_interfaces.action import RunPolicy

CLIENT = """
import sys, rclpy
from std_srvs.srv import SetBool

rclpy.init()
node = rclpy.create_node("client")
client = node.create_client(SetBool, sys.argv[1])
client.wait_for_service()
reply = client.call_async(SetBool.Request(data=True))
rclpy.spin_until_future_complete(node, reply, timeout_sec=20)
print("answered:", reply.done() and reply.result().success, flush=True)
"""


def test_a_client_that_is_discovered_late_still_gets_its_answer(live, tmp_path):
    lossy = tmp_path / "lossy.so"
    source = Path(__file__).with_name("lossy_discovery.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", lossy, "-ldl"], check=True)
    live.node("gh_teleop.node")
    faults = {"LD_PRELOAD": str(lossy), "LOST_TOPIC": f"{topics.TELEOP_CLUTCH}Reply"}
    client = live.start([sys.executable, "-c", CLIENT, topics.TELEOP_CLUTCH], env=faults)
    client.wait_for_output("answered")
    assert "lost an announcement" in client.stderr
    assert client.stdout == "answered: True\n"


def test_a_killed_nodes_service_is_forgotten_long_before_the_default_lease(live, wait_until):
    node, client = live.node("gh_teleop.node"), live.probe.create_client(SetBool, topics.TELEOP_CLUTCH)
    wait_until(client.service_is_ready, "the service")
    node.stop(signal.SIGKILL)
    killed = time.monotonic()
    wait_until(lambda: not client.service_is_ready(), "the service to go")
    assert time.monotonic() - killed < 10


def test_an_action_client_that_stalls_after_sending_still_gets_its_answers(live, monkeypatch):
    def run(goal):
        goal.succeed()
        return RunPolicy.Result(steps=7)

    monkeypatch.setattr("rclpy.action.client.Future", lambda: time.sleep(0.3) or Future())
    ActionServer(live.probe, RunPolicy, topics.RUN_POLICY, run)
    client = ActionClient(live.probe, RunPolicy, topics.RUN_POLICY)
    assert client.wait_for_server(30)
    goal = live.ask(client.send_goal_async, RunPolicy.Goal())
    assert live.ask(goal.get_result_async).result.steps == 7
