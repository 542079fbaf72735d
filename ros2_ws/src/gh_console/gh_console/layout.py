"""Which parts the page has, and where. A new panel is one module and one line here."""

from enum import StrEnum
from typing import Protocol

from gh_console.advice import advise_operator, advise_spectator
from gh_console.controls import Controls
from gh_console.errands import Post
from gh_console.panels.aim import AimPanel
from gh_console.panels.banner import Banner
from gh_console.panels.cameras import WebcamPanel, WristPanel
from gh_console.panels.driving import DrivingPanel
from gh_console.panels.problems import ProblemsPanel
from gh_console.panels.recording import RecordingPanel
from gh_console.panels.status import StatusPanel
from gh_console.panels.stop import StopPanel
from gh_console.scene.gizmo import Gizmo
from gh_console.scene.guides import Guides
from gh_console.scene.objects import Objects
from gh_console.scene.robot import RobotModel
from gh_console.scene.stage import set_stage
from gh_console.web.page import set_up_page
from gh_console.web.server import LocalServer
from gh_core.errors import GhostHandsError


class Mode(StrEnum):
    TELEOP = "teleop"
    POLICY = "policy"


class Part(Protocol):
    def draw(self) -> None: ...


def parse_mode(text: str) -> Mode:
    try:
        return Mode(text.lower())
    except ValueError:
        raise GhostHandsError(f"Parameter mode: no mode {text!r}. Choose from: {', '.join(Mode)}.") from None


def lay_out(server: LocalServer, controls: Controls, post: Post, mode: Mode, *, mirrored: bool) -> list[Part]:
    gui, scene, teleop = server.gui, server.scene, mode is Mode.TELEOP
    set_up_page(server)
    set_stage(server)
    parts: list[Part] = [RobotModel(scene, controls), Objects(scene, controls, post), Guides(scene, controls)]
    parts += [Banner(gui, controls, advise_operator if teleop else advise_spectator), StopPanel(gui, controls, post)]
    parts += [StatusPanel(gui, controls), ProblemsPanel(gui, controls)]
    if teleop:
        parts += [RecordingPanel(gui, controls, post), DrivingPanel(gui, controls, post), Gizmo(scene, controls, post)]

    side = gui.add_panel()
    with side.add_tab("Cameras"):
        if teleop:
            parts.append(WebcamPanel(gui, controls, mirrored=mirrored))
        parts += [AimPanel(gui, controls), WristPanel(gui, controls)]
    side.dock_left()
    side.set_width(270)
    return parts
