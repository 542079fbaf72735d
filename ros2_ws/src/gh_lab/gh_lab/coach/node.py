"""The coach node: it records each of the policy's episodes, and keeps those in which a person took over."""

import sys

from std_srvs.srv import Trigger

from gh_core import seeds, topics
from gh_core.errors import GhostHandsError
from gh_core.ros.node import run_node
from gh_core.ros.services import call
from gh_core.state import Source
from gh_interfaces.msg import ToolCommand
from gh_lab.trials.node import START_TIMEOUT, TrialsNode


class CoachNode(TrialsNode):
    def __init__(self) -> None:
        super().__init__("coach", seeds.CORRECTIONS.start)
        if self.seeds[-1] >= seeds.FIRST_TEST:
            raise GhostHandsError(f"Layouts from {seeds.FIRST_TEST} are for tests only. Choose a lower first seed.")
        self._time_limit = self.task_parameter().time_limit_with_a_person
        self._corrected = self._skipped = False
        self._start, self._keep, self._discard = (
            self.create_client(Trigger, name)
            for name in (topics.RECORDER_START, topics.RECORDER_KEEP, topics.RECORDER_DISCARD)
        )
        self.listen(ToolCommand, topics.COMMAND, self._on_command)
        self.create_service(Trigger, topics.COACH_NEXT, self._on_next)
        self.begin(lambda: list(map(self._episode, self.seeds)))

    def _on_command(self, message: ToolCommand) -> None:
        self._corrected |= message.source in (Source.HAND, Source.POINTER)

    def _on_next(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._skipped, response.success, response.message = True, True, "On to the next layout."
        return response

    def _episode(self, seed: int) -> None:
        self.lay_out(seed)
        call(self._start, timeout=START_TIMEOUT)
        self._corrected = self._skipped = False
        rollout = self.run_policy(seed, self._time_limit, lambda: self._skipped)
        corrected = self._corrected
        call(self._keep if corrected else self._discard, timeout=30.0)
        print(rollout, "Corrected." if corrected else "No correction.", file=sys.stderr, flush=True)


def main() -> None:
    run_node(CoachNode)


if __name__ == "__main__":
    main()
