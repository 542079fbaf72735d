import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from gh_console.scene import stage, tilt_handles
from gh_console.scene.tilt_handles import SNAP, dragged_tilt, handle_frame
from gh_console.state.driving.pointer import PointerDriver
from gh_core.poses import Pose
from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message
from gh_core.state import Command, Source
from gh_core.tilt import outward, tilt_in, tilted
from gh_interfaces.msg import ToolCommand

PANDA = load_robot("panda")
PATIENCE_MS = 90_000
ANGLES = st.floats(-1, 1).filter(lambda angle: abs(angle) > 1.01 * SNAP)


def command_at(pose, tilt):
    return Command(0, Source.HOLD, tilted(pose, np.array(tilt)), 0.08)


@settings(max_examples=30, derandomize=True)
@given(st.floats(-2, 2), ANGLES, ANGLES)
def test_a_handle_that_is_not_moved_keeps_the_tilt(yaw, left, forward):
    pose = Pose(0.1, -0.1, 0.1, yaw)
    place = handle_frame(PANDA, command_at(pose, (left, forward))).translation
    assert dragged_tilt(PANDA, pose, place) == pytest.approx((left, forward))


def test_a_five_axis_arms_arrow_lies_in_its_plane_and_tilts_only_in_it(so101):
    pose = Pose(0.08, 0.05, 0.07, -0.6)
    frame, radius = handle_frame(so101, command_at(pose, (0, 0))), np.subtract(pose[:2], so101.base.xyz[:2])
    assert frame.rotation[:2, 0] == pytest.approx(radius / math.hypot(*radius))
    pushed_out_and_aside = frame.act(np.array([0.5 * tilt_handles.LEVER, 0.03, 0.0]))
    assert dragged_tilt(so101, pose, pushed_out_and_aside) == pytest.approx(0.5 * outward(so101, pose))


def test_a_key_stops_at_level_on_its_way_through():
    pointer, applied, seen = PointerDriver(PANDA), command_at(PANDA.home, (0, 0.05)), []
    for _ in range(2):
        pointer.tilt(-0.09, applied, 0)
        seen.append(tilt_in(pointer.goal.transform)[1])
    assert seen == pytest.approx([0, -0.09])


def test_a_tilt_that_is_not_a_number_is_ignored():
    pointer = PointerDriver(PANDA)
    pointer.tilt_to(np.array([math.nan, 0.2]), command_at(PANDA.home, (0, 0)), 0)
    assert pointer.goal is None


def pixel(page, point):
    canvas = page.locator("canvas[data-engine]").bounding_box()
    ahead, right = np.subtract(stage.LOOK_AT, stage.EYE) / math.dist(stage.LOOK_AT, stage.EYE), np.array([0, -1, 0])
    offset = point - stage.EYE
    scale = canvas["height"] / 2 / math.tan(stage.FIELD_OF_VIEW / 2) / (offset @ ahead)
    return (
        canvas["x"] + canvas["width"] / 2 + scale * (offset @ right),
        canvas["y"] + canvas["height"] / 2 - scale * (offset @ np.cross(right, ahead)),
    )


def test_dragging_the_arrows_tilts_the_panda_in_place_and_levels_it_again(page, live, free_port, wait_until):
    for node in ("gh_sim.node", "gh_control.node"):
        live.node(node, robot="panda")
    live.node("gh_console.node", robot="panda", port=free_port, browser=False, mode="teleop")
    live.wait_until_up("sim", "controller", "console")
    commands = live.collect(ToolCommand, topics.COMMAND)

    def sees(text, where):
        expect(page.locator(f"#gh-{where}")).to_contain_text(text, timeout=PATIENCE_MS)

    def drag(axis, angle):
        frame, way = handle_frame(PANDA, command_from_message(commands[-1])), np.eye(3)[axis]
        start = frame.act(0.7 * tilt_handles.SIZE * way)
        page.mouse.move(*pixel(page, start))
        page.mouse.down()
        page.mouse.move(*pixel(page, start + angle * tilt_handles.LEVER * way), steps=6)
        page.mouse.up()
        wait_until(lambda: commands[-1].source == Source.POINTER, "the pointer to drive")
        wait_until(lambda: commands[-1].source == Source.HOLD, "the pointer to let go")
        sees("nobody", "status")
        return command_from_message(commands[-1])

    try:
        page.goto(f"http://127.0.0.1:{free_port}/?fixedDpr=0.2")
        page.add_style_tag(content=".mantine-Notification-root { display: none }")
        sees("Click the cube", "advice")
        assert tilt_in(drag(0, -0.5).transform) == pytest.approx((0, -0.5), abs=0.06)
        sees("Tilted back", "aim")
        both = drag(1, 0.3)
        assert tilt_in(both.transform) == pytest.approx((0.3, -0.5), abs=0.06)
        assert both.pose == pytest.approx(PANDA.home, abs=1e-3)
        sees(", left", "aim")
        assert tilt_in(drag(1, -0.27).transform)[0] == pytest.approx(0, abs=1e-3)
    finally:
        page.close()
