"""A real Chromium against the live graph. Every wait is on state, so a loaded machine only makes these slower."""

import http.server
import json
import re
import shlex
import shutil
import signal
import sys
import threading
from itertools import compress, groupby, pairwise, takewhile

import numpy as np
import pytest
import viser
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from playwright.sync_api import expect

from gh_console.scene import gizmo
from gh_core.poses import Pose, tool_transform
from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message, command_to_message
from gh_core.state import Command, Source
from gh_core.tasks import load_task, save_task
from gh_data.datasets.conversion import gather
from gh_data.datasets.selection import Selection
from gh_data.datasets.training_set import as_training_set
from gh_data.folders import find_bags
from gh_interfaces.msg import ToolCommand
from gh_lab.learning.selection import Sources

DITHER = """
class Dither:
    def __init__(self, task, robot): pass
    def reset(self): pass
    def act(self, observation): return [0, 0.1 if observation.stamp // 10**9 % 2 else -0.1, 0, 0, -1]
"""


def test_pointer_and_keys_complete_a_pick_and_place_that_is_recorded_and_kept(operator, live, free_port, tmp_path):
    bags = tmp_path / "<b>bags & *more*"
    graph = live.command("teleop", "--camera", "none", "--no-browser", "--port", free_port, "--bags", bags)
    graph.wait_for_output("Ready")
    operator.open(free_port)
    operator.sees("No camera")
    operator.sees(bags.name, "recording")
    operator.sees("Click the cube")
    operator.page.get_by_role("button", name="Record (R)").click()
    operator.sees("● recording", "recording")

    cube, pad = operator.where("cube"), operator.where("pad")
    operator.click("cube")
    operator.arrives((cube.x, cube.y, 0.10))
    operator.press("s", 8)
    operator.arrives((cube.x, cube.y, 0.02))
    operator.sees("Press Space to grasp the cube")
    operator.press("Space")
    operator.sees("holding the cube", "status")

    # So that the next click is a fresh takeover, which must not open the gripper.
    operator.wait_until(lambda: operator.applied.source is Source.HOLD, "the pointer to let go")
    operator.click("pad")
    operator.arrives((pad.x, pad.y, 0.10), within=0.004)
    operator.sees("Press S to go down")
    operator.press("s", 7)
    operator.press("Shift+S", 4)
    operator.arrives((pad.x, pad.y, 0.022), within=0.004)
    operator.sees("Press Space to let go")
    operator.press("Space")
    operator.sees("Keep it (K)")
    operator.press("k")

    operator.sees("layout 1", "status")
    operator.sees("Kept 1", "recording")
    operator.sees("● recording", "recording")
    operator.sees("Click the cube")
    operator.press("x")
    operator.sees("idle", "recording")
    assert graph.stop() in (0, 130)
    assert "Traceback" not in graph.stderr
    (saved,) = bags.glob("episode_*/episode.json")
    episode = json.loads(saved.read_text())
    assert episode["outcome"]["strict_success"]
    assert episode["provenance"]["kind"] == "pointer"
    assert episode["seed"] == 0
    assert not operator.errors
    assert all(url.startswith((f"http://127.0.0.1:{free_port}/", "blob:", "data:")) for url in operator.requested)


def test_a_drawer_is_pulled_and_pushed_in_a_scene_without_goals_until_the_person_says_done(
    operator, live, free_port, tmp_path
):
    task = load_task("drawer").without_goals()
    cabinet = task.objects["cabinet"].model_copy(update={"at": (0.15, 0.0), "yaw": 0.0})
    save_task(task.model_copy(update={"objects": task.objects | {"cabinet": cabinet}}), tmp_path / "scene.yaml")
    flags = ("--camera", "none", "--no-browser", "--port", free_port, "--bags", tmp_path / "bags")
    graph = live.command("teleop", "--task", tmp_path / "scene.yaml", *flags)
    graph.wait_for_output("Ready")
    operator.open(free_port)
    operator.sees("idle", "recording")
    operator.press("r")
    operator.sees("Press K when it is done")

    def travels_to(distance):
        operator.wait_until(lambda: abs(shut.x - operator.where("cabinet/drawer").x - distance) < 0.006, "the drawer")

    shut = operator.where("cabinet/drawer")
    x, y, z = np.add(shut[:3], task.objects["cabinet/drawer"].solids[-1].position)
    operator.page.mouse.click(*operator.pixel(x, y, z + 0.01))
    operator.arrives((x, y, 0.14, 0.0))
    operator.press("s", 9)
    operator.arrives((x, y, 0.05))
    operator.press("Space")
    operator.sees("holding the cabinet/drawer", "status")
    operator.sees("Its joint is at", "aim")
    operator.press("ArrowDown", 8)
    travels_to(0.08)
    operator.press("Space")
    operator.sees("open", "status")
    operator.press("ArrowUp", 6)  # The open fingers meet the drawer's front after 16 mm.
    travels_to(0.036)
    operator.press("k")
    operator.sees("layout 1", "status")
    operator.sees("● recording", "recording")
    assert graph.stop() in (0, 130)
    assert "Traceback" not in graph.stderr

    manifest = gather(find_bags([tmp_path / "bags"]), Selection()).manifest
    assert [(entry.seed, entry.provenance.kind, entry.outcome) for entry in manifest.episodes] == [(0, "pointer", None)]
    assert not manifest.left_out  # Nothing was done in the second.
    assert not operator.errors


def test_a_person_takes_over_from_a_policy_and_hands_back_on_record(
    operator, live, free_port, tmp_path, before_closing
):
    flags = ("--camera", "none", "--no-browser", "--port", free_port, "--bags", tmp_path, "--episodes", 1)
    (tmp_path / "dither.py").write_text(DITHER)
    graph = live.command("correct", "dither:Dither", *flags, cwd=tmp_path)
    graph.wait_for_output("Ready")
    operator.open(free_port)
    operator.sees("To take over, press T")
    operator.press("t")
    operator.sees("Press T to hand back")
    start = operator.applied.stamp
    operator.wait_until(lambda: operator.applied.stamp > start + 1.5e9, "longer than the pointer lingers")
    assert drivers(operator.commands) == [Source.POLICY, Source.POINTER]
    taken = operator.applied.pose
    earlier = takewhile(
        lambda command: command.source is not Source.POINTER, map(command_from_message, operator.commands)
    )
    assert min(taken.distance_to(command.pose) for command in earlier) < 1e-5, (
        "It holds a pose that the policy reached."
    )
    operator.press("s", 6)
    operator.arrives(taken._replace(z=taken.z - 0.06), within=0.003)
    operator.press("t")
    operator.sees("The policy is driving")
    operator.press("n")
    assert graph.wait() == 0

    commands = [
        command_from_message(message) for message in before_closing(operator.commands) if message.source != "home"
    ]
    handovers = [(a, b) for a, b in pairwise(commands) if (a.source is Source.POINTER) != (b.source is Source.POINTER)]
    assert drivers(commands) == [Source.POLICY, Source.POINTER, Source.POLICY]
    assert all(a.pose.distance_to(b.pose) < 0.005 and a.opening == b.opening for a, b in (handovers[0], handovers[-1]))
    sources = Sources(load_task(), load_robot(), {}, [])
    contents = gather(find_bags([tmp_path]), Selection(include_corrections=True))
    data = as_training_set(contents.manifest, contents.episodes)
    sources.add(*data.train, made_for_the_goals=True)
    (correction,) = sources.corrections
    assert correction.episode.seed == 9000
    assert {action.source for action in compress(correction.episode.actions, correction.kept)} == {Source.POINTER}


def test_the_learn_button_runs_the_command_on_the_recorders_folder(operator, live, free_port, example_bags, tmp_path):
    bags = shutil.copytree(example_bags, tmp_path / "-my bags; $x")
    learn = [sys.executable, "-m", "gh_bringup", "learn", "--multiply=2", "--steps=40", "--episodes=1", "--workers=1"]
    live.node("gh_data.recording.node", bags=bags)
    start(live, free_port, "teleop", learn_command=shlex.join(learn))
    operator.open(free_port)
    operator.sees("idle", "recording")
    operator.sees("Put cube onto pad", "understood")
    operator.press("l")
    operator.sees("on 1 unseen layouts", "versions")
    (policy,) = bags.glob("policies/*/policy.json")
    operator.sees(f"ghosthands run {shlex.quote(str(policy.parent))}", "versions")


def test_an_episode_can_be_scrubbed_and_marked_bad(operator, live, free_port, example_bags, tmp_path):
    bags, page = shutil.copytree(example_bags, tmp_path / "bags"), operator.page
    live.node("gh_data.recording.node", bags=bags)
    start(live, free_port, "teleop")
    operator.open(free_port)
    page.get_by_text("Episodes", exact=True).and_(page.locator(":not(.gh-heading)")).click()
    operator.sees(re.compile(r"episode_0002\s*success, \d+\.\d s"), "review")
    page.locator("input[value='none: the live arm']:visible").click()
    page.get_by_role("option", name="episode_0002").click()
    operator.sees("Reviewing episode_0002")
    page.get_by_role("slider").press("End")
    operator.sees(re.compile(r"At (\d+\.\d) of \1 s"), "review")
    page.get_by_role("button", name="Mark bad").click()
    operator.sees(re.compile(r"episode_0002\s*bad"), "review")
    operator.sees("Click the cube")
    assert [path.name for path in (bags / "discarded").iterdir()] == ["episode_0002"]


def start(live, port, mode, **parameters):
    live.node("gh_sim.node")
    live.node("gh_control.node")
    console = live.node("gh_console.node", port=port, browser=False, mode=mode, **parameters)
    live.wait_until_up("sim", "controller", "console")
    return console


def drive_as_a_policy(live, pose):
    requests = live.probe.create_publisher(ToolCommand, topics.POLICY_COMMAND, 1)

    def drive():
        now = live.probe.get_clock().now().nanoseconds
        requests.publish(command_to_message(Command(now, Source.POLICY, tool_transform(pose), 0.08)))

    live.probe.create_timer(0.1, drive)


def drivers(commands):
    """In turn. Between them, and whenever one is late, the arm holds."""
    return [key for key, _ in groupby(one.source for one in commands if one.source not in (Source.HOLD, Source.HOME))]


def test_a_stalled_console_does_not_hand_the_arm_to_the_policy_but_a_closed_page_does(operator, live, free_port):
    console = start(live, free_port, "correct")
    drive_as_a_policy(live, load_robot().home)
    operator.open(free_port)
    operator.sees("To take over, press T")
    operator.press("t")
    operator.sees("Press T to hand back")
    console.popen.send_signal(signal.SIGSTOP)
    try:
        operator.wait_until(lambda: operator.applied.source is not Source.POINTER, "the last request to expire")
        expired = operator.applied.stamp
        operator.wait_until(lambda: operator.applied.stamp > expired + 0.5e9, "more requests from the policy")
    finally:
        console.popen.send_signal(signal.SIGCONT)
    operator.wait_until(lambda: operator.applied.source is Source.POINTER, "the pointer to drive on")
    assert drivers(operator.commands) == [Source.POLICY, Source.POINTER]
    operator.page.close()
    operator.wait_until(lambda: operator.applied.source is Source.POLICY, "the policy to drive on")


def test_keys_and_the_gizmo_move_the_arm_the_way_the_view_shows_until_it_is_stopped(operator, live, free_port):
    start(live, free_port, "teleop")
    operator.open(free_port)
    operator.sees("Click the cube")
    x, y, z, _ = operator.applied.pose
    for key, times in (("ArrowUp", 3), ("ArrowLeft", 2), ("Shift+ArrowRight", 1), ("s", 10), ("a", 2), ("d", 2)):
        operator.press(key, times)
    x, y, z = x + 0.03, y + 0.018, z - 0.10
    operator.arrives((x, y, z, 0.0), within=1e-4)

    operator.rests()
    arrow = z + gizmo.HEIGHT + 0.7 * gizmo.SIZE
    operator.drag((x, y, arrow), (x, y, arrow - 0.05))
    operator.arrives((x, y, z - 0.05), within=0.005)
    z = operator.rests().z
    square = (x + 0.3 * gizmo.SIZE, y + 0.3 * gizmo.SIZE, z + gizmo.HEIGHT)
    operator.drag(square, np.add(square, (0.05, -0.08, 0.0)))
    operator.arrives((x + 0.05, y - 0.08, z), within=0.008)
    centre = operator.rests()
    arc = Pose(0.65 * gizmo.SIZE, 0.0, gizmo.HEIGHT, 0.0)
    operator.drag(*(centre._replace(yaw=yaw).compose(arc)[:3] for yaw in (1.4, 2.4)))
    operator.wait_until(lambda: operator.applied.pose.yaw > 0.4, "the gripper to turn left")
    assert operator.rests().distance_to(centre) < 1e-3

    operator.press("Escape")
    operator.sees("Stopped")
    held = operator.applied.pose
    operator.press("w", 5)
    operator.press("g")
    operator.sees("nobody", "status")
    operator.press("Shift+S")
    operator.arrives(held._replace(z=held.z - 0.002), within=1e-4)


def test_a_spectator_of_a_policy_can_drag_the_objects_and_is_told_of_problems(operator, live, free_port, wait_until):
    start(live, free_port, "policy")
    drive_as_a_policy(live, Pose(-0.24, 0.0, 0.40, 0.0))
    operator.open(free_port)
    operator.sees("Drag the cube or the pad")
    expect(operator.page.get_by_role("button", name="Stop (Esc)")).to_be_visible()
    expect(operator.page.locator("#gh-recording, #gh-hand, #gh-keys")).to_have_count(0)
    expect(operator.page.locator(".tabler-icon-adjustments")).to_have_count(1)  # The share button's neighbour.
    expect(operator.page.locator(".tabler-icon-share")).to_have_count(0)

    for name, (dx, dy) in (("cube", (0.08, -0.05)), ("pad", (0.06, 0.04))):
        before = operator.where(name)
        top = (before.x, before.y, 2 * before.z)
        operator.drag(top, np.add(top, (dx, dy, 0.0)))
        goal = before._replace(x=before.x + dx, y=before.y + dy)
        wait_until(lambda name=name, goal=goal: operator.where(name).distance_to(goal) < 0.01, f"the {name} to move")
        assert operator.where(name).yaw == pytest.approx(before.yaw, abs=0.02)

    report = DiagnosticStatus(level=DiagnosticStatus.ERROR, name="driver", message="<i>cable</i> & *plug* loose")
    reports = live.probe.create_publisher(DiagnosticArray, topics.DIAGNOSTICS, 1)
    live.probe.create_timer(0.5, lambda: reports.publish(DiagnosticArray(status=[report])))
    operator.sees(f"driver: {report.message}", "problems")

    def listeners():
        return [info.node_name for info in live.probe.get_subscriptions_info_by_topic(topics.SIM_TRUTH)]

    assert "console" in listeners()
    operator.page.close()
    wait_until(lambda: "console" not in listeners(), "the console to stop listening once nobody is looking")


CONNECT = """([url, protocol]) => new Promise((resolve) => {
  const socket = new WebSocket(url, protocol);
  socket.onopen = () => resolve("open");
  socket.onerror = () => resolve("refused");
})"""


@pytest.fixture
def other_site():
    class Blank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site.server_port
        site.shutdown()


def test_a_page_from_another_origin_cannot_connect(page, server, other_site):
    socket = [f"ws://127.0.0.1:{server.get_port()}", f"viser-v{viser.__version__}"]
    page.goto(f"http://127.0.0.1:{other_site}")
    assert page.evaluate(CONNECT, socket) == "refused"
    page.goto(f"{server.url}/?fixedDpr=0.1")
    assert page.evaluate(CONNECT, socket) == "open"


def test_the_page_cannot_be_pointed_at_another_server(page, server, other_site):
    page.goto(f"{server.url}/?fixedDpr=0.1")
    blocked = """(url) => new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      new WebSocket(url);
      setTimeout(() => resolve("allowed"), 60000);
    })"""
    assert page.evaluate(blocked, f"ws://127.0.0.1:{other_site}") == "connect-src"
