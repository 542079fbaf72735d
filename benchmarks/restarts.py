"""Kills a graph that drives the stand-in, and starts the next at once. Does that one arm and go home?

The victim is each node and the command in turn. The operator's node lives through it all, as a user's own would.
"""

import argparse
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from _commands import HEADLESS
from _graph import probe
from _usage import command_of, descendants

from gh_core.errors import GhostHandsError
from gh_core.ros import topics

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "hardware"))
from stand_in_operator import PROFILE, Operator, until

RUN = [sys.executable, "-m", "gh_bringup", *map(str, ("run", "script", "--no-sim", "--speed=1", "--robot", PROFILE))]


def arm_and_go_home(operator: Any) -> None:
    """The controller refuses until it has discovered the drivers. A call that gets no answer is a failure."""

    def armed() -> bool:
        try:
            return bool(operator.press(topics.CONTROLLER_RESUME))
        except GhostHandsError as error:
            if "holding" not in str(error) and "Nothing listens" not in str(error):
                raise
            return False

    operator.prompt = ""
    until(armed, "the controller to arm", 30)
    until(lambda: "press N" in operator.prompt, "the arm to get home", 30)


def has_ended(pid: int) -> bool:
    try:
        return not command_of(pid)
    except OSError:
        return True


def time_ending(pids: list[int], times: list[float]) -> None:
    killed = time.monotonic()
    until(lambda: all(map(has_ended, pids)), "the processes to end")
    times.append(time.monotonic() - killed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--restarts", type=int, default=200)
    restarts, good, endings = parser.parse_args().restarts, 0, list[float]()
    with probe() as node, closing(Operator(node)) as operator:
        for number in range(restarts + 1):
            with subprocess.Popen([*RUN, *map(str, HEADLESS)], stderr=subprocess.PIPE, text=True) as graph:
                said = list[str]()
                (listener := threading.Thread(target=said.extend, args=[graph.stderr])).start()
                try:
                    until(lambda: any(line.startswith("Ready") for line in said), "the graph to start")  # noqa: B023
                    arm_and_go_home(operator)
                    good += number > 0
                except (GhostHandsError, TimeoutError) as error:
                    print(f"Restart {number}: {error}", *said, flush=True)
                pids = [graph.pid, *descendants(graph.pid)]
                os.kill(pids[number % len(pids)], signal.SIGKILL)
                (timer := threading.Thread(target=time_ending, args=(pids, endings))).start()
                listener.join()
            print(f"{good} of {number}", end="\r", file=sys.stderr)
        timer.join()
    print(f"{good} of {restarts} restarts armed and went home.")
    print(f"The last process ended at most {max(endings):.1f} s after a kill.")


if __name__ == "__main__":
    main()
