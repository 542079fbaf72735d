"""A node that resets the live graph, starts the policy on each layout, and exits after the last."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from rclpy.action import ActionClient

from gh_core import topics
from gh_core.clock import seconds
from gh_core.errors import GhostHandsError
from gh_core.ros.interfaces import truth_from_message
from gh_core.ros.node import GraphNode, Mailbox
from gh_core.ros.services import EpisodeReset, wait_for
from gh_core.state import Truth
from gh_interfaces.action import RunPolicy
from gh_interfaces.msg import SimTruth, ToolCommand
from gh_lab.scores import Rollout

START_TIMEOUT = 90.0
ANSWER_TIMEOUT = 15.0


class TrialsNode(GraphNode):
    def __init__(self, name: str, first_seed: int) -> None:
        super().__init__(name)
        first = self.parameter("first_seed", first_seed, "The first layout's seed.")
        self.seeds = range(first, first + self.parameter("episodes", 10, "How many layouts to try."))
        if first < 0 or not self.seeds:
            raise GhostHandsError("first_seed must be at least 0, and episodes at least 1.")
        self._truth: Truth | None = None
        self.lay_out = EpisodeReset(self)
        self._policy = ActionClient(self, RunPolicy, topics.RUN_POLICY)
        self.listen(SimTruth, topics.SIM_TRUTH, self._on_truth)
        self._applied = Mailbox(self, ToolCommand, topics.COMMAND)
        self._finished: Future[None] = Future()
        self.create_timer(0.2, self._exit_when_finished)

    def begin(self, work: Callable[[], object]) -> None:
        """`work` gets a thread of its own, once the policy, the simulator and the controller are there."""
        threading.Thread(target=self._work, args=(work,), daemon=True).start()

    def run_policy(self, seed: int, time_limit: float, given_up: Callable[[], bool] = lambda: False) -> Rollout:
        """On the layout that has just been laid out."""
        start, request = self.now(), RunPolicy.Goal(time_limit=float(time_limit))
        goal = wait_for(self._policy.send_goal_async(request), topics.RUN_POLICY, ANSWER_TIMEOUT)
        if not goal.accepted:
            raise GhostHandsError(f"{topics.RUN_POLICY} refused the goal; something else is running the policy.")
        ended = goal.get_result_async()
        _wait_until(lambda: self._truth is not None and self._truth.stamp > start, ANSWER_TIMEOUT)
        _wait_until(lambda: self._succeeded(seed, start) or ended.done() or given_up(), time_limit + ANSWER_TIMEOUT)
        truth = self._truth
        goal.cancel_goal_async()
        wait_for(ended, topics.RUN_POLICY, ANSWER_TIMEOUT)
        if truth is None or truth.seed != seed or truth.stamp < start:
            raise GhostHandsError(f"Layout {seed} cannot be scored: {topics.SIM_TRUTH} is silent, or it was reset.")
        return Rollout(seed, truth.outcome, seconds(truth.stamp - start))

    def _on_truth(self, message: SimTruth) -> None:
        self._truth = truth_from_message(message)

    def _exit_when_finished(self) -> None:
        if self._finished.done():
            self._finished.result()
            sys.exit(0)

    def _work(self, work: Callable[[], object]) -> None:
        try:
            if not self._policy.wait_for_server(START_TIMEOUT):
                raise GhostHandsError(f"Nothing offers the action {topics.RUN_POLICY}; is the policy node running?")
            _wait_until(lambda: self._truth is not None, START_TIMEOUT)
            # The controller cannot go home until it has heard the arm, which is when it begins to publish.
            _wait_until(lambda: bool(self._applied.take()), START_TIMEOUT)
            work()
        except Exception as error:  # noqa: BLE001  It is raised again on the spinning thread.
            self._finished.set_exception(error)
        else:
            self._finished.set_result(None)

    def _succeeded(self, seed: int, start: int) -> bool:
        truth = self._truth
        return truth is not None and truth.seed == seed and truth.stamp > start and truth.outcome.success


def _wait_until(condition: Callable[[], bool], timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
