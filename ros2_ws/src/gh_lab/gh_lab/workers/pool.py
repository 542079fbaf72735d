"""Runs one job over many inputs, on several cores or machines. Results come in order, and do not depend on where.

A job is a picklable value that touches no folder of the user's, and may be run twice.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Protocol, TypeVar

from gh_core.errors import GhostHandsError
from gh_core.threads import ONE_THREAD

T = TypeVar("T")
R = TypeVar("R")


SPAWN = multiprocessing.get_context("spawn")
"""Forking a process that has threads can deadlock."""


class Workers(Protocol):
    """They serve many batches of jobs."""

    def map(self, job: Callable[[T], R], inputs: Sequence[T]) -> Iterator[R]:
        """Other processes start on the jobs at once, so this one can do something else before it asks for results."""

    def close(self) -> None: ...


class LocalWorkers:
    """Each first calls `set_up`. With a count of one, this process serves."""

    def __init__(
        self, count: int | None = None, set_up: Callable[[], object] | None = None, jobs: int | None = None
    ) -> None:
        """By default there is one for each core, and never more than there will be `jobs`."""
        count, self._pool = count or len(os.sched_getaffinity(0)), None
        count = min(count, jobs or count)
        if count > 1:
            os.environ.update({**ONE_THREAD, **os.environ})  # For the workers: each has one core.
            self._pool = ProcessPoolExecutor(count, SPAWN, _start_worker, (set_up,))
            for _ in range(count):  # Each job starts a process. Then they are ready by the time there is work.
                self._pool.submit(int)
        elif set_up:
            set_up()

    def map(self, job: Callable[[T], R], inputs: Sequence[T]) -> Iterator[R]:
        if self._pool is None:
            return map(job, inputs)
        with _naming_a_death():
            return _collect(self._pool.map(job, inputs))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _collect(results: Iterator[R]) -> Iterator[R]:
    with _naming_a_death():
        yield from results


@contextmanager
def _naming_a_death() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool as error:
        raise GhostHandsError("A worker process died, perhaps out of memory. Try fewer --workers.") from error


def _start_worker(set_up: Callable[[], object] | None) -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if set_up:
        set_up()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
