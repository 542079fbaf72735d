"""Record, keep, discard and reset."""

import viser

from gh_console.advice import Tone
from gh_console.controls import Controls
from gh_console.errands import Post
from gh_console.panels import markup
from gh_console.panels.actions import add_action, titled


class RecordingPanel:
    def __init__(self, gui: viser.GuiApi, controls: Controls, post: Post) -> None:
        self._controls, flow = controls, controls.flow
        self._html = gui.add_html("")
        self._record = add_action(gui, post, "Record", "R", flow.record, (37, 99, 235))
        self._keep = add_action(gui, post, "Keep", "K", flow.keep, (22, 140, 74))
        self._discard = add_action(gui, post, "Discard", "X", flow.discard)
        self._reset = add_action(gui, post, "Reset", "N", flow.reset)

    def draw(self) -> None:
        flow = self._controls.flow
        busy = flow.stage is not None
        self._record.disabled = busy or flow.recording
        self._keep.disabled = busy or not (flow.recording or flow.can_undo)
        self._keep.label = titled("Undo the discard" if flow.can_undo else "Keep", "K")
        self._discard.disabled = busy or not flow.recording
        self._reset.disabled = busy or flow.offered
        self._reset.label = titled("Discard and reset" if flow.recording else "Reset", "N")
        self._html.content = markup.block("recording", markup.heading("Episodes"), *self._lines())

    def _lines(self) -> list[str]:
        status = self._controls.snapshot.recorder
        if status is None:
            return [markup.row("Recorder", "not running", Tone.WARN)]
        state = (f"● recording, {status.seconds:.0f} s", Tone.BAD) if status.recording else ("idle", Tone.PLAIN)
        return [
            markup.row("Recorder", *state),
            markup.row("Kept", str(status.kept)),
            markup.note(status.folder),
        ]
