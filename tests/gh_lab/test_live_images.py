"""A slow policy that wants images, on the live graph."""

import signal
from itertools import pairwise

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.action import ActionClient

from gh_core.clock import seconds
from gh_core.ros import topics
from gh_core.ros.messages import stamp_of
from gh_interfaces.action import RunPolicy
from gh_interfaces.msg import ToolCommand

SLOW = """
import pathlib, time
from gh_policy.action_spaces import ActionSpace

class Slow:
    action_space, cameras, uses_scene = ActionSpace(chunk=15), ("wrist",), False
    def __init__(self, task, robot): pass
    def reset(self): pass
    def act(self, seen):
        view = seen.images["wrist"]
        assert view.colour.shape == (*view.depth.shape, 3) and view.segmentation is None and view.stamp == seen.stamp
        time.sleep(float(pathlib.Path("delay").read_text()))
        return [[0, 0.02, 0, 0, -1]] * 15
"""


def test_a_slow_policy_drives_without_pauses_and_the_arm_holds_when_it_stalls_crashes_or_goes_blind(
    live, wait_until, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slow.py").write_text(SLOW)

    def delay(text):
        (tmp_path / "next").write_text(text)
        (tmp_path / "next").replace(tmp_path / "delay")

    def holds_saying(words):
        reports.clear()
        wait_until(lambda: any(words in one.message for report in list(reports) for one in report.status), words)
        wait_until(lambda: applied[-1].source == "hold", "the arm to hold")

    def start():
        return live.ask(runner.send_goal_async, RunPolicy.Goal(time_limit=120.0))

    delay("0.4")
    sim, *_ = (
        live.node("gh_sim.node"),
        live.node("gh_control.node"),
        live.node("gh_policy.node", checkpoint="slow:Slow"),
    )
    live.wait_until_up("sim", "controller", "policy")
    requests, applied = live.collect(ToolCommand, topics.POLICY_COMMAND), live.collect(ToolCommand, topics.COMMAND)
    reports, runner = (
        live.collect(DiagnosticArray, topics.DIAGNOSTICS),
        ActionClient(live.probe, RunPolicy, "policy/run"),
    )
    assert runner.wait_for_server(60)
    goal = start()
    wait_until(lambda: len(requests) > 36, "three chunks")
    pauses = [seconds(after - before) for before, after in pairwise(map(stamp_of, requests[:36]))]
    assert sum(pause > 0.4 for pause in pauses) <= 1, "Waiting for each chunk would pause the arm each time."
    assert "policy" in {command.source for command in applied}

    delay("2")
    holds_saying("too slow")
    delay("not a number")
    holds_saying("crashed; holding. ValueError")
    assert "crashed" in live.ask(goal.get_result_async).result.message

    delay("0")
    start()
    wait_until(lambda: applied[-1].source == "policy", "the policy to drive again")
    sim.stop(signal.SIGINT)
    holds_saying("Nothing new comes from the wrist camera")
