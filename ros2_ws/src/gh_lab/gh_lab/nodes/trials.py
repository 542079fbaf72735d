"""A node that starts the policy on one layout after another.

The simulator lays the objects out and judges. Beside a real arm, the operator does both, and in a scene without
goals the operator judges.
"""

from collections.abc import Callable

from rclpy.action import ActionClient
from std_srvs.srv import SetBool, Trigger

from gh_core.clock import Stopwatch
from gh_core.errors import GhostHandsError
from gh_core.ros import topics
from gh_core.ros.interfaces import scene_from_message, truth_from_message
from gh_core.ros.services import EpisodeReset, send_action_request, wait_for
from gh_core.state import Scene, Truth
from gh_interfaces.action import RunPolicy
from gh_interfaces.msg import SceneObjects, SimTruth
from gh_lab.evaluation.scores import Rollout, marked_outcome
from gh_lab.nodes.procedure import START_TIMEOUT, ScriptedNode, wait_until

ANSWER_TIMEOUT = 15.0
SURVEY_TIMEOUT = 3.0


class TrialsNode(ScriptedNode):
    def __init__(self, name: str, first_seed: int) -> None:
        super().__init__(name)
        self.task, self.real = self.task_parameter(self.robot), self.robot.drivers is not None
        self.by_operator = self.real or not self.task.goals
        """Who judges."""
        first = self.parameter("first_seed", first_seed, "The first layout's seed.")
        self.seeds = range(first, first + self.parameter("episodes", 10, "How many layouts to try."))
        if first < 0 or not self.seeds:
            raise GhostHandsError("first_seed must be at least 0, and episodes at least 1.")
        self._truth: Truth | None = None
        self._scene = Scene(0, ())
        self._mark: bool | None = None
        self.next_pressed = False
        self._reset = EpisodeReset(self, real=self.real)
        self._policy = ActionClient(self, RunPolicy, topics.RUN_POLICY)
        self.create_service(Trigger, topics.TRIALS_NEXT, self._on_next)
        if self.by_operator:
            self.create_service(SetBool, topics.TRIALS_MARK, self._on_mark)
        if self.real:
            self.listen(SceneObjects, topics.SCENE_OBJECTS, self._on_scene)
        else:
            self.listen(SimTruth, topics.SIM_TRUTH, self._on_truth)

    def lay_out(self, seed: int) -> None:
        if not self._policy.wait_for_server(START_TIMEOUT):
            raise GhostHandsError(f"Nothing offers the action {topics.RUN_POLICY}; is the policy node running?")
        if self.real:
            self._have_laid_out()
        else:
            wait_until(lambda: self._truth, START_TIMEOUT)
            self.when_armed(lambda: self._reset(seed))
        self.next_pressed = False

    def run_policy(self, seed: int, time_limit: float, given_up: Callable[[], bool] = lambda: False) -> Rollout:
        """On the layout that has just been laid out."""
        start, request, self._mark = self.now(), RunPolicy.Goal(time_limit=float(time_limit)), None
        answer = send_action_request(self, self._policy.send_goal_async, request)
        goal = wait_for(answer, topics.RUN_POLICY, ANSWER_TIMEOUT)
        if not goal.accepted:
            raise GhostHandsError(f"{topics.RUN_POLICY} refused the goal; something else is running the policy.")
        ended = send_action_request(self, goal.get_result_async)
        if self.by_operator:
            self.ask("The policy is driving. Press Y once it has succeeded, or F if it has failed.")
        else:
            wait_until(lambda: self._truth and self._truth.stamp > start, ANSWER_TIMEOUT)
        clock = Stopwatch(start)

        def elapsed() -> float:
            return clock.read(self.now(), paused=self.stopped)

        longest = time_limit + ANSWER_TIMEOUT
        wait_until(lambda: elapsed() > longest or self._is_decided(seed, start) or ended.done() or given_up())
        truth, took = self._truth, elapsed()
        send_action_request(self, goal.cancel_goal_async)
        wait_for(ended, topics.RUN_POLICY, ANSWER_TIMEOUT)
        if self.by_operator:
            if self._mark is None and not given_up():
                self.ask("The time is up. Press Y if it succeeded, or F if it failed.")
                wait_until(lambda: self._mark is not None or given_up())
            outcome = marked_outcome(self.task, self._scene, success=bool(self._mark))
            return Rollout(seed, outcome, took, measured=bool(self.task.goals))
        if truth is None or truth.seed != seed or truth.stamp < start:
            raise GhostHandsError(f"Layout {seed} cannot be scored: {topics.SIM_TRUTH} is silent, or it was reset.")
        return Rollout(seed, truth.outcome, took)

    def _have_laid_out(self) -> None:
        self.ask("The arm opens its gripper and goes home first.")
        self.when_armed(self._reset)
        unseen = ""
        while True:
            self.next_pressed = False
            self.ask(f"{unseen}Lay the objects out, stand clear, and press N.")
            wait_until(lambda: self.next_pressed)
            self._reset.forget_objects()
            since = self.now()
            if wait_until(lambda: self._scene.stamp > since and not self._unseen(), SURVEY_TIMEOUT):  # noqa: B023
                return
            unseen = f"The camera does not see the {' or the '.join(self._unseen() or ['table'])}. "

    def _unseen(self) -> list[str]:
        return [name for name in self.task.objects if name not in self._scene.by_name()]

    def _is_decided(self, seed: int, start: int) -> bool:
        if (truth := self._truth) is None or self.by_operator:
            return self._mark is not None
        return truth.seed == seed and truth.stamp > start and truth.outcome.success

    def _on_truth(self, message: SimTruth) -> None:
        self._truth = truth_from_message(message)

    def _on_scene(self, message: SceneObjects) -> None:
        self._scene = scene_from_message(message)

    def _on_next(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self.next_pressed = True
        return Trigger.Response(success=True, message="Going on.")

    def _on_mark(self, request: SetBool.Request, _: SetBool.Response) -> SetBool.Response:
        self._mark = bool(request.data)
        return SetBool.Response(success=True, message="Marked.")
