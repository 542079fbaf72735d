"""Starting a process that does not outlive its parent."""

import ctypes
import json
import os
import signal
from collections.abc import Callable, Mapping

HALT = signal.SIGUSR1
"""Ends a node as SIGTERM does, but an arm is stopped at once instead of braking."""
EVERY_STEP = "GHOSTHANDS_EVERY_STEP"
"""Set in a command's environment by a parent that displays its progress, and so needs each stage and step."""

_PR_SET_PDEATHSIG = 1


def end_with_parent() -> Callable[[], None]:
    """For `preexec_fn`: it takes no lock, and prctl has no other way in. The parent is the calling thread."""
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def arrange() -> None:
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        if os.getppid() != parent:
            os._exit(1)

    return arrange


def ros_arguments(parameters: Mapping[str, object]) -> list[str]:
    """rcl reads each value as YAML. JSON is YAML, and its quotes keep a folder named `007` or `a: b` a string."""
    rules = (f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())
    return ["--ros-args", *(word for rule in rules for word in ("-p", rule))]
