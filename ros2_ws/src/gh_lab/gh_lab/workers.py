"""Runs one job over many inputs, on several cores. Results come in order, and do not depend on how many."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import TypeVar

from gh_core.errors import GhostHandsError

T = TypeVar("T")
R = TypeVar("R")


def run_jobs(job: Callable[[T], R], inputs: Sequence[T], workers: int | None = None) -> Iterator[R]:
    """`job` must be picklable. By default there is a worker for each core."""
    count = min(workers or len(os.sched_getaffinity(0)), len(inputs))
    if count <= 1:
        yield from map(job, inputs)
        return
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # For the workers: each has one core.
    # Spawned, since forking a process that has threads can deadlock.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(job, inputs)
    except BrokenProcessPool as error:
        raise GhostHandsError("A worker process died, perhaps out of memory. Try fewer --workers.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
