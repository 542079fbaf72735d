"""Results go to stdout and progress to stderr, so that a pipe gets only results."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def print_json(content: object) -> None:
    """Strict JSON, which has no NaN or infinity: give None for a figure that does not exist."""
    print(json.dumps(content, allow_nan=False), flush=True)


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A bar, and the function that moves it on by one. In a log file only its last state is written."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True)
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, redirect_stdout=False, refresh_per_second=4)
    task = bar.add_task(description, total=total)
    bar.start()
    try:
        yield lambda: bar.advance(task)
    except BaseException:
        bar.update(task, visible=False)  # Leave the error as the only line.
        bar.live.transient = True
        bar.live.stop()
        raise
    bar.stop()
