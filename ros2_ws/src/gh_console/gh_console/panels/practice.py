"""The button that practises the chosen policy, and the run's plots as they grow."""

from collections.abc import Callable
from pathlib import Path

import viser

from gh_console.panels import markup
from gh_console.panels.actions import GREY, add_action, in_order
from gh_console.panels.gallery import Gallery
from gh_console.state.advice import Tone
from gh_console.state.background_calls import Post
from gh_console.state.policies.versions import Version
from gh_console.state.teaching import Teaching

PLOTS = "progress", "tuning"


class PracticePanel:
    def __init__(self, gui: viser.GuiApi, teaching: Teaching, post: Post, chosen: Callable[[], Version | None]) -> None:
        self._teaching, self._chosen = teaching, chosen
        self._practise = add_action(gui, post, "Practise", "P", lambda: teaching.practise(chosen()), (13, 148, 136))
        self._cancel = gui.add_button("Cancel practice", color=GREY, visible=False)
        self._cancel.on_click(in_order(post, teaching.practiser.cancel))
        self._progress, self._gallery = gui.add_html(""), Gallery(gui, "Practice, after each round")
        self._shown: dict[Path, int] = {}

    def draw(self) -> None:
        run, chosen = self._teaching.practiser, self._chosen()
        self._practise.visible = chosen is not None and not run.running
        self._cancel.visible, self._progress.visible = run.running, run.running or bool(run.failure)
        stage, done, total = run.progress
        progress = markup.meter(stage, done / max(total, 1), f"{done} of {total}" * (total > 1))
        self._progress.content = markup.block(
            "practice", progress if run.running else markup.note(run.failure, Tone.BAD)
        )
        if (plots := _plots_in(run.out if run.running else chosen.path if chosen else None)) != self._shown:
            self._shown = plots
            self._gallery.show({path.stem: path for path in plots})


def _plots_in(folder: Path | None) -> dict[Path, int]:
    """With when each was written."""
    paths = [folder / "plots" / f"{name}.png" for name in PLOTS] if folder else []
    try:
        return {path: path.stat().st_mtime_ns for path in paths}
    except OSError:
        return {}
