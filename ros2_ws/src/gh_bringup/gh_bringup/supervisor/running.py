"""Runs a graph's nodes as processes, until one of them ends or the user stops them."""

import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import IntEnum
from multiprocessing.process import BaseProcess

from gh_bringup.graphs import preflight
from gh_bringup.graphs.definitions import HAND_TRACKER, Graph, NodeSpec, Values
from gh_bringup.supervisor import forking, processes
from gh_bringup.supervisor.claims import claim_domain
from gh_core.processes import HALT

POLL_PERIOD = 0.05
"""s between looks at signals and the clock. A node's death is noticed at once."""

LEASE = 2.5
"""s for which peers still send calls to a dead node, as fastdds.xml sets it. A new graph can be up sooner."""


class Ending(IntEnum):
    """The values are exit statuses."""

    FINISHED = 0
    NODE_DIED = 1
    REFUSED = 2
    """A node refused its settings, and has said why."""
    INTERRUPTED = 130


def run_graph(graph: Graph, settings: Values, *, subnet: bool = False) -> Ending:
    """Returns once no node is left. `settings` take the place of the graph's defaults."""
    values = {**graph.defaults(), **settings}
    graph = graph.chosen_by(values)
    with ExitStack() as stack:
        for part in sorted({"hand" if node is HAND_TRACKER else "domain" for node in graph.nodes}):
            stack.enter_context(claim_domain(part))
        return supervise(graph.with_drivers(preflight.check(values)), values, subnet=subnet)


def supervise(graph: Graph, values: Values, *, subnet: bool = False) -> Ending:
    running: list[tuple[NodeSpec, BaseProcess]] = []
    ending = Ending.INTERRUPTED
    with _stop_requests() as requests:
        try:
            forking.import_shared()
            for node in (*graph.nodes, graph.roll_call()):
                process = forking.start(node, values, subnet=subnet)
                running.append((node, process))  # At once, so that it is closed if the next one fails.
            ending = _watch(graph, running, float(values.get("duration", 0)) or math.inf, requests)
        finally:
            closed_cleanly = _close(running, HALT if ending is Ending.NODE_DIED else signal.SIGTERM)
        if not closed_cleanly and ending is not Ending.REFUSED:
            ending = Ending.NODE_DIED
        if ending is Ending.NODE_DIED:
            time.sleep(LEASE)
    return ending


def _watch(graph: Graph, running: list[tuple[NodeSpec, BaseProcess]], duration: float, requests: list[int]) -> Ending:
    """The last of `running` is the roll call. Those that are seen to end are taken off it."""
    roll_call, deadline = running[-1][1], math.inf
    while not requests:
        if time.monotonic() >= deadline:
            return Ending.FINISHED
        for node, process in tuple(running):
            if (status := process.exitcode) is None:
                continue
            running.remove((node, process))
            if process is not roll_call or status:
                return _ending(node, status)
            deadline = time.monotonic() + duration
            _say(graph.ready_message())
        processes.wait_for_any((process for _, process in running), POLL_PERIOD)
    return Ending.INTERRUPTED


def _ending(node: NodeSpec, status: int) -> Ending:
    if status == 0 and node.finishes:
        return Ending.FINISHED
    if status == Ending.REFUSED:
        return Ending.REFUSED
    _say(processes.death_notice(node, status))
    return Ending.NODE_DIED


def _close(running: list[tuple[NodeSpec, BaseProcess]], first_signal: int) -> bool:
    for node, process in running:
        if node.head_start and process.pid and process.is_alive():
            os.kill(process.pid, first_signal)
            time.sleep(node.head_start)
    processes.stop(process for _, process in running)
    processes.clean_shared_memory()
    # A node that is still importing has no handler yet, and nothing to close: it simply dies of the signal.
    statuses = ((node, process.exitcode) for node, process in running)
    failed = [(node, status) for node, status in statuses if status and status not in (-signal.SIGTERM, -HALT)]
    for node, status in failed:
        if status != Ending.REFUSED:
            _say(f"The {node.name} node did not close cleanly ({processes.describe_exit(status)}).")
    return not failed


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Signals are only noted, so a second Ctrl-C cannot cut short the saving of an episode."""
    requests: list[int] = []
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    numbers = (number for number in forking.STOP_SIGNALS if not (under_nohup and number == signal.SIGHUP))
    before = {number: signal.signal(number, lambda received, _: requests.append(received)) for number in numbers}
    try:
        yield requests
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _say(message: str) -> None:
    with suppress(OSError):  # The terminal may have been closed, and the nodes must still be stopped.
        print(message, file=sys.stderr, flush=True)
