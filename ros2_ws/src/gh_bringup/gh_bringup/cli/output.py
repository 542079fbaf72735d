"""Results go to stdout and progress to stderr, so that a pipe gets only results."""

import atexit
import ctypes
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any, TextIO, cast

from gh_core.errors import GhostHandsError
from gh_core.processes import EVERY_STEP

LINE_PERIOD = 3.0

_STDOUT, _STDERR = 1, 2
_held_json: ContextVar[list[str]] = ContextVar("held_json")


def print_json(content: object) -> None:
    """Strict JSON, which has no NaN or infinity: give None for a figure that does not exist."""
    text = json.dumps(content, allow_nan=False)
    if (held := _held_json.get(None)) is None:
        print(text, flush=True)
    else:
        held.append(text)


@contextmanager
def only_json() -> Iterator[None]:
    """All but `print_json` goes to stderr, from native libraries and child processes too."""
    held: list[str] = []
    token, original = _held_json.set(held), os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    atexit.register(os.dup2, _STDERR, _STDOUT)  # Some print as they are unloaded.
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(original, _STDOUT)
        os.close(original)
        _held_json.reset(token)
        for text in held:
            print(text, flush=True)


class _Stdout:
    """Notes a failure, so that the work goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.failure = error
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())  # Or Python would try again as it exits.
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def checked_stdout() -> Iterator[None]:
    """A reader that has had enough, such as `head`, is no failure."""
    with redirect_stdout(cast(TextIO, stream := _Stdout(sys.stdout))):
        yield
    if stream.failure and not isinstance(stream.failure, BrokenPipeError):
        raise GhostHandsError(
            f"Standard output cannot be written: {stream.failure.strerror}. The command has finished, and any files "
            "that it made are kept; only what it printed is lost."
        )


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[], None]]:
    """The function to call after each step. A terminal gets a bar, and a log or a pipe gets a line now and then."""
    with (_bar if sys.stderr.isatty() else _lines)(description, total) as advance:
        yield advance


@contextmanager
def _lines(description: str, total: int | None) -> Iterator[Callable[[], None]]:
    done, said, every_step = 0, time.monotonic(), EVERY_STEP in os.environ

    def say() -> None:
        print(f"{description}: {done}" + (f" of {total}" if total else ""), file=sys.stderr, flush=True)

    def advance() -> None:
        nonlocal done, said
        done += done != total  # Where the total was an estimate, the count waits there.
        if every_step or time.monotonic() > said + LINE_PERIOD:
            say()
            said = time.monotonic()

    if every_step:
        say()
    yield advance


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True)
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=4)
    task = bar.add_task(description, total=total)
    bar.start()
    try:
        yield lambda: bar.advance(task, not bar.finished)
    except BaseException:
        bar.update(task, visible=False)  # Leave the error as the only line.
        bar.live.transient = True
        bar.live.stop()
        raise
    bar.stop()
