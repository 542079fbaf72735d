"""The referee node: it resets the live graph, starts the policy on each layout, and scores it by the truth."""

import json
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from rclpy.action import ActionClient

from gh_core import topics
from gh_core.clock import seconds
from gh_core.errors import GhostHandsError
from gh_core.ros.interfaces import truth_from_message
from gh_core.ros.node import GraphNode, run_node
from gh_core.ros.services import EpisodeReset, wait_for
from gh_core.seeds import FIRST_TEST
from gh_core.state import Truth
from gh_data.durable import write_error, write_file
from gh_interfaces.action import RunPolicy
from gh_interfaces.msg import SimTruth
from gh_lab.scores import Rollout, report, score
from gh_lab.suites import Suite
from gh_policy.loading import load_policy

START_TIMEOUT = 90.0
ANSWER_TIMEOUT = 15.0


class RefereeNode(GraphNode):
    def __init__(self) -> None:
        super().__init__("referee")
        task, robot = self.task_parameter(), self.robot_parameter()
        name = self.parameter("checkpoint", "", "The policy node's checkpoint, to name it and refuse its layouts.")
        first = self.parameter("first_seed", FIRST_TEST, "The first layout's seed.")
        self._seeds = range(first, first + self.parameter("episodes", 10, "How many layouts to try."))
        if first < 0 or not self._seeds:
            raise GhostHandsError("first_seed must be at least 0, and episodes at least 1.")
        self._results = self.parameter("results", "", "A JSON file to write the scores to.")
        policy = load_policy(name, task, robot)
        policy.refuse_seen(self._seeds)
        self._policy_name, self._time_limit = policy.name, task.time_limit
        self._truth: Truth | None = None
        self._reset = EpisodeReset(self)
        self._policy = ActionClient(self, RunPolicy, topics.RUN_POLICY)
        self.listen(SimTruth, topics.SIM_TRUTH, self._on_truth)
        self._finished: Future[None] = Future()
        self.create_timer(0.2, self._exit_when_finished)
        threading.Thread(target=self._work, daemon=True).start()

    def _on_truth(self, message: SimTruth) -> None:
        self._truth = truth_from_message(message)

    def _exit_when_finished(self) -> None:
        if self._finished.done():
            self._finished.result()
            sys.exit(0)

    def _work(self) -> None:
        try:
            if not self._policy.wait_for_server(START_TIMEOUT):
                raise GhostHandsError(f"Nothing offers the action {topics.RUN_POLICY}; is the policy node running?")
            _wait_until(lambda: self._truth is not None, START_TIMEOUT)
            self._save([self._episode(seed) for seed in self._seeds])
        except Exception as error:  # noqa: BLE001  It is raised again on the spinning thread.
            self._finished.set_exception(error)
        else:
            self._finished.set_result(None)

    def _episode(self, seed: int) -> Rollout:
        self._reset(seed)
        start = self.now()
        goal = wait_for(self._policy.send_goal_async(RunPolicy.Goal()), topics.RUN_POLICY, ANSWER_TIMEOUT)
        if not goal.accepted:
            raise GhostHandsError(f"{topics.RUN_POLICY} refused the goal; something else is running the policy.")
        ended = goal.get_result_async()
        _wait_until(lambda: self._succeeded(seed, start) or ended.done(), self._time_limit + ANSWER_TIMEOUT)
        truth = self._truth
        goal.cancel_goal_async()
        wait_for(ended, topics.RUN_POLICY, ANSWER_TIMEOUT)
        if truth is None or truth.seed != seed or truth.stamp < start:
            raise GhostHandsError(f"Layout {seed} cannot be scored: {topics.SIM_TRUTH} is silent, or it was reset.")
        outcome = truth.outcome
        verdict = "strict success" if outcome.strict_success else outcome.failure.replace("_", " ") or "success"
        print(f"Layout {seed}: {verdict}, {outcome.error * 1000:.1f} mm off.", file=sys.stderr, flush=True)
        return Rollout(seed, outcome, seconds(truth.stamp - start))

    def _succeeded(self, seed: int, start: int) -> bool:
        truth = self._truth
        return truth is not None and truth.seed == seed and truth.stamp > start and truth.outcome.success

    def _save(self, rollouts: list[Rollout]) -> None:
        if self._results:
            path = Path(self._results).expanduser()
            try:
                write_file(path, json.dumps(report([score(self._policy_name, Suite.HELD_OUT, "camera", rollouts)])))
            except OSError as error:
                raise write_error(path, error) from error


def _wait_until(condition: Callable[[], bool], timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


def main() -> None:
    run_node(RefereeNode)


if __name__ == "__main__":
    main()
