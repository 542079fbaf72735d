"""The move still to make, in numbers."""

import math

import viser

from gh_console.panels import markup
from gh_console.state.advice import Tone
from gh_console.state.controls import Controls
from gh_console.state.driving.alignment import held_joint, nearest_object
from gh_core.poses import Pose
from gh_core.tasks.objects import UPRIGHT
from gh_core.tilt import tilt_in


class AimPanel:
    def __init__(self, gui: viser.GuiApi, controls: Controls) -> None:
        self._controls = controls
        self._html = gui.add_html("")

    def draw(self) -> None:
        controls, tool = self._controls, self._controls.snapshot.tool
        if aim := controls.alignment:
            lines = _lines(f"To the {aim.target}", aim.offset, (aim.centred, aim.turned, aim.level))
        elif joint := held_joint(controls.task, controls.snapshot.scene):
            lines = [markup.heading(f"Holding the {joint[0]}"), markup.row("Its joint is at", joint[1])]
        elif tool and (nearest := nearest_object(controls.task, controls.snapshot.scene, tool)):
            lines = _lines(f"Nearest: the {nearest[0]}", nearest[1], (False,) * 3)
            lines.append(markup.row("Above the table", f"{tool.z * 1000:.0f} mm"))
        else:
            lines = [markup.heading("Alignment"), markup.note("The objects have not been seen yet.")]
        self._html.content = markup.block("aim", *lines, *self._tilt_lines())

    def _tilt_lines(self) -> list[str]:
        """They take room only while the tool is tilted, or what it holds leans."""
        controls, lines = self._controls, []
        if not (controls.robot.limits.tilt and (applied := controls.snapshot.applied)):
            return []
        left, forward = map(math.degrees, tilt_in(applied.transform))
        parts = _amount(forward, "°", "forward", "back"), _amount(left, "°", "left", "right")
        if tilts := [part for part in parts if part != "0°"]:
            lines.append(markup.row("Tilted", ", ".join(tilts)))
        for item in controls.snapshot.scene.objects:
            if item.held and (shape := controls.task.objects.get(item.name)):
                lean = shape.symmetries.tilt(item.transform)
                if tilts or lean > UPRIGHT:
                    lines.append(markup.row("Off upright", f"{math.degrees(lean):.0f}°", _tone(lean <= UPRIGHT / 2)))
        return lines


def _lines(heading: str, offset: Pose, within: tuple[bool, ...]) -> list[str]:
    (x, y, z, yaw), (centred, turned, level) = offset, within
    sideways = f"{_amount(x * 1000, ' mm', '↑', '↓')}\u2002{_amount(y * 1000, ' mm', '←', '→')}"
    return [
        markup.heading(heading),
        markup.row("Move", sideways, _tone(centred)),
        markup.row("Turn", _amount(math.degrees(yaw), "°", "left", "right"), _tone(turned)),
        markup.row("Height", _amount(z * 1000, " mm", "up", "down"), _tone(level)),
    ]


def _amount(value: float, unit: str, positive: str, negative: str) -> str:
    return f"0{unit}" if abs(value) <= 0.5 else f"{positive if value > 0 else negative} {abs(value):.0f}{unit}"


def _tone(within: bool) -> Tone:
    return Tone.GOOD if within else Tone.PLAIN
