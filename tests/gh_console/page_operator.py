"""A person at the page, for the browser tests."""

import math
import re

import numpy as np
from playwright.sync_api import expect

from gh_console.scene import stage
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message, truth_from_message
from gh_core.state import Source
from gh_interfaces.msg import SimTruth, ToolCommand

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


class Operator:
    """Acts through the page alone, and checks the result on the graph's topics."""

    def __init__(self, page, live, wait_until):
        self.page, self.wait_until = page, wait_until
        self.truths = live.collect(SimTruth, topics.SIM_TRUTH)
        self.commands = live.collect(ToolCommand, topics.COMMAND)
        self.requested, self.errors = [], []
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error.message))

    def open(self, port):
        self.page.goto(f"http://127.0.0.1:{port}/?fixedDpr=0.2")  # Software WebGL pays for every pixel.
        self.page.add_style_tag(content=".mantine-Notification-root { display: none }")  # It warns of just that.
        self.wait_until(lambda: self.truths and self.commands, "the simulator and the controller")

    @property
    def truth(self):
        return truth_from_message(self.truths[-1])

    @property
    def applied(self):
        return command_from_message(self.commands[-1])

    def where(self, name):
        return self.truth.scene.by_name()[name].pose

    def sees(self, text, where="advice"):
        expect(self.page.locator(f"#gh-{where}")).to_contain_text(text)

    def press(self, key, times=1):
        for _ in range(times):
            self.page.keyboard.press(key)

    def pixel(self, x, y, z):
        """Of a point in the table frame. This holds only while the view has not moved."""
        # The view adds a shape, places it and draws it in successive frames. A person aims only at what is drawn.
        self.page.evaluate("async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame); }")
        canvas = self.page.locator("canvas[data-engine]").bounding_box()
        ahead = np.subtract(stage.LOOK_AT, stage.EYE) / math.dist(stage.LOOK_AT, stage.EYE)
        right = np.array([0.0, -1.0, 0.0])
        offset = np.subtract((x, y, z), stage.EYE)
        scale = canvas["height"] / 2 / math.tan(stage.FIELD_OF_VIEW / 2) / (offset @ ahead)
        return (
            canvas["x"] + canvas["width"] / 2 + scale * (offset @ right),
            canvas["y"] + canvas["height"] / 2 - scale * (offset @ np.cross(right, ahead)),
        )

    def click(self, name):
        self.page.mouse.click(*self.pixel(*self.where(name)[:3]))

    def drag(self, start, end):
        start, end = self.pixel(*start), self.pixel(*end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()

    def arrives(self, pose, within=1e-3):
        self.wait_until(lambda: math.dist(self.applied.pose[: len(pose)], pose) < within, f"the arm to reach {pose}")

    def rests(self):
        """Waits until the pointer has let go and the page, which may be well behind, shows it. Returns the pose."""
        self.wait_until(lambda: self.applied.source is Source.HOLD, "the pointer to let go")
        height = round(1000 * (self.applied.pose.z - self.where("cube").z))
        self.sees(re.compile(f"down ({height - 1}|{height}|{height + 1}) mm"), "aim")
        self.sees("nobody", "status")
        return self.applied.pose
