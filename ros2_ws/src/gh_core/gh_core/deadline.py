"""A time limit on native code that may hang while it holds the interpreter's lock."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SIGEV_THREAD = 2


class _Event(ctypes.Structure):
    """glibc's `struct sigevent`."""

    _fields_ = (
        ("argument", ctypes.c_long),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("unused", ctypes.c_byte * 40),
    )


@contextmanager
def exit_if_stuck(seconds: int, status: int) -> Iterator[None]:
    """Ends the process with `status`, and no clean-up, if the block lasts that long.

    No Python thread or signal handler could run, and a fatal signal would lose the status. So a POSIX timer calls
    `_exit` from a thread of glibc's.
    """
    sys.stdout.flush()
    library, timer = ctypes.CDLL("librt.so.1", use_errno=True), ctypes.c_void_p()
    event = _Event(argument=status, notify=_SIGEV_THREAD, function=ctypes.cast(library["_exit"], ctypes.c_void_p))
    if library.timer_create(time.CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer)):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    try:
        library.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, seconds, 0), None)  # No interval, then the delay.
        yield
    finally:
        library.timer_delete(timer)
