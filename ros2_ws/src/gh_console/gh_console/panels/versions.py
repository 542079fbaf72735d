"""The learned policies side by side, and the layouts on which the chosen one failed."""

import shlex
from functools import partial

import viser

from gh_console.panels import markup
from gh_console.panels.actions import add_action, in_order
from gh_console.state.advice import Tone
from gh_console.state.background_calls import Post
from gh_console.state.controls import Controls
from gh_console.state.policies.versions import Report, Version
from gh_console.state.teaching import Teaching

MAX_VERSIONS, MAX_FAILURES = 5, 20


class VersionsPanel:
    def __init__(self, gui: viser.GuiApi, controls: Controls, teaching: Teaching, post: Post) -> None:
        self._gui, self._controls, self._teaching, self._post = gui, controls, teaching, post
        self._html = gui.add_html("")
        self._choice = gui.add_dropdown("Version", ("1",), visible=False)
        self._watch = add_action(gui, post, "Watch", "V", self._on_watch, (37, 99, 235)) if teaching.watcher else None
        self._failed = gui.add_folder("Failed layouts", visible=False)
        self._rows: list[viser.GuiButtonGroupHandle] = []
        self._count = 0
        self._listed: Version | None = None

    @property
    def chosen(self) -> Version | None:
        versions = self._teaching.folder.versions
        return versions[min(int(self._choice.value), len(versions)) - 1] if versions else None

    def draw(self) -> None:
        versions = self._teaching.folder.versions
        if len(versions) != self._count:
            self._count = len(versions)
            self._choice.options = [str(number + 1) for number in range(max(self._count, 1))]
            self._choice.value = self._choice.options[-1]  # type: ignore[misc]  # mypy misses viser's setter.
        chosen, self._choice.visible = self.chosen, len(versions) > 1
        self._html.content = markup.block("versions", *(self._lines(versions, chosen) if chosen else ()))
        if self._watch:
            self._watch.visible = chosen is not None
            if chosen != self._listed:
                self._list_failures(chosen)

    def _lines(self, versions: list[Version], chosen: Version) -> list[str]:
        lines = [markup.heading(f"Policies, on {len(chosen.score.rollouts)} unseen layouts")]
        for number, one in enumerate(versions, start=1):
            if one is chosen or number > len(versions) - MAX_VERSIONS:
                low, high = one.score.strict_success_interval
                share = f"{one.score.strict_success:.0%} ({100 * low:.0f}-{100 * high:.0f})"
                lines.append(markup.row(f"{number}: {_origin(one)}", share, Tone.GOOD if one is chosen else Tone.PLAIN))
        lines += _baselines(chosen)
        lines += [markup.note("The scores are the simulated arm's.")] * self._controls.real
        if watcher := self._teaching.watcher:
            return [*lines, markup.note(watcher.failure, Tone.BAD)]
        command = "ghosthands", "run", str(chosen.path), f"--robot={self._teaching.robot}"  # It brings its task.
        return [*lines, markup.note(shlex.join(command))]

    def _list_failures(self, version: Version | None) -> None:
        """They are the simulator's layouts, which nobody can lay out beside a real arm."""
        while self._rows:
            self._rows.pop().remove()
        failures = version.failures if version and not self._controls.real else []
        self._listed, self._failed.visible = version, bool(failures)
        self._failed.label = "Failed layouts" + f", the first {MAX_FAILURES}" * (len(failures) > MAX_FAILURES)
        with self._failed:
            for trial in failures[:MAX_FAILURES]:
                why = (trial.failure or "not within the strict tolerance").replace("_", " ")
                self._rows.append(row := self._gui.add_button_group(str(trial.seed), ("Watch", "Show"), hint=why))
                row.on_click(in_order(self._post, partial(self._on_failure, row, trial.seed)))

    def _on_failure(self, row: viser.GuiButtonGroupHandle, seed: int) -> None:
        if row.value == "Show":
            self._teaching.demonstrate(seed)
        elif self._listed:
            self._teaching.watch(self._listed, seed)

    def _on_watch(self) -> None:
        if chosen := self.chosen:
            self._teaching.watch(chosen)


def _origin(version: Version) -> str:
    if isinstance(report := version.report, Report):
        return f"{len(report.demonstrations)} shown, {len(report.corrections)} corrected"
    return f"practised {report.attempts} times"


def _baselines(version: Version) -> list[str]:
    if isinstance(report := version.report, Report):
        return [markup.row(f"Baseline: {name}", f"{rate:.0%}") for name, rate in report.baselines.items()]
    if not report.improved:
        return [markup.note("Practice found nothing better, so this is the policy that it was given.", Tone.WARN)]
    before, after = report.before, report.after
    return [
        markup.row("Before practice", f"{before.strict_success:.0%}"),
        markup.row("Time", f"{before.seconds:.1f} → {after.seconds:.1f} s"),
        markup.row("Peak force", f"{before.peak_force:.1f} → {after.peak_force:.1f} N"),
    ]
