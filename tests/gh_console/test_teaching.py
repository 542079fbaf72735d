"""The whole loop in a real Chromium, from one command."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from gh_core.state import Source
from gh_core.tasks import load_task, save_task
from gh_data.episode import read_episode
from gh_policy.checkpoint import SHIPPED


def teleop(operator, live, port, bags, *flags):
    graph = live.command("teleop", "--camera", "none", "--no-browser", "--port", port, "--bags", bags, *flags)
    graph.wait_for_output("Ready")
    operator.open(port)
    operator.sees("idle", "recording")
    return graph


def carry(operator, item, base):
    """With the pointer, a 4 cm cube onto something flat."""
    start, end = operator.where(item), operator.where(base)
    operator.click(item)
    operator.arrives((start.x, start.y, 0.10))
    operator.press("s", 8)
    operator.arrives((start.x, start.y, 0.02))
    operator.press("Space")
    operator.sees(f"holding the {item}", "status")
    operator.click(base)
    operator.arrives((end.x, end.y, 0.10), within=0.004)
    operator.press("s", 7)
    operator.press("Shift+S", 4)
    operator.arrives((end.x, end.y, 0.022), within=0.004)
    operator.press("Space")
    operator.sees("open", "status")


def button(operator, name):
    return operator.page.get_by_role("button", name=name, exact=True)


def test_from_an_empty_folder_to_a_corrected_policy(operator, live, free_port, tmp_path):
    bags, page = tmp_path / "bags", operator.page
    graph = teleop(operator, live, free_port, bags)
    operator.press("r")
    operator.sees("● recording", "recording")
    carry(operator, "cube", "pad")
    operator.sees("Keep it (K)")

    operator.press("x")  # The next episode starts by itself, and K must still bring this one back.
    operator.sees("layout 1", "status")
    operator.sees("K undoes the discard")
    operator.press("k")
    operator.sees("Kept 1", "recording")
    operator.press("k")
    operator.sees("Nothing has been done")
    operator.sees("1. Put cube onto pad", "understood")

    operator.press("l")  # A full run, since a quick look can be over in seconds.
    operator.sees(re.compile("Reading|Generating"), "learning")
    button(operator, "Cancel learning").click()
    operator.sees("Cancelled", "learning")
    assert not list(bags.glob("policies/*"))
    page.get_by_text("Quick look").click()
    operator.press("l")
    operator.sees("1: 1 shown, 0 corrected", "versions")
    operator.sees("Baseline: script", "versions")

    button(operator, "Watch (V)").click()
    operator.sees("To take over, press T")
    operator.press("t")
    operator.sees("Press T to hand back")
    operator.press("Escape")
    operator.sees("Stopped")
    stopped = len(operator.commands)
    operator.press("g")
    operator.sees("Press T to hand back")
    assert Source.POLICY not in {command.source for command in operator.commands[stopped:]}
    taken = operator.applied.pose
    operator.press("ArrowLeft", 3)
    operator.arrives((taken.x, taken.y + 0.03), within=0.003)
    operator.press("t")
    operator.sees("Kept 2", "recording")
    operator.press("b")
    operator.sees("layout 1", "status")
    operator.sees("Press R to record")
    operator.wait_until(lambda: not {"policy", "coach"} & set(live.probe.get_node_names()), "those nodes to end")

    operator.press("l")
    operator.sees("2: 1 shown, 1 corrected", "versions")
    operator.press("r")
    operator.sees("● recording", "recording")
    assert graph.stop() in (0, 130)
    assert "Traceback" not in graph.stderr
    assert not operator.errors
    episodes = [read_episode(path) for path in sorted(bags.glob("episode_*"))]
    assert [(one.seed, one.provenance.kind) for one in episodes] == [(0, "pointer"), (9000, "policy")]
    reports = [json.loads(path.read_text()) for path in sorted(bags.glob("policies/*/learning.json"))]
    assert [report["results"][0]["rollouts"][0]["seed"] for report in reports] == [10_000, 10_010]


def test_a_restart_goes_on_from_the_folder_to_its_failed_layouts_and_a_new_scene(
    operator, live, free_port, example_bags, tmp_path
):
    bags, page = shutil.copytree(example_bags, tmp_path / "mes scènes"), operator.page
    seeds = [read_episode(path).seed for path in bags.glob("episode_*")]
    save_task(load_task(), shutil.copytree(SHIPPED, bags / "policies/one") / "task.yaml")
    failed = [{"seed": seed, "strict_success": False, "failure": "dropped"} for seed in (15_000, 15_001)]
    report = {"results": [{"strict_success": 0, "strict_success_interval": [0, 0.7], "rollouts": failed}]}
    (bags / "policies/one/learning.json").write_text(json.dumps(report))
    graph = teleop(operator, live, free_port, bags)
    operator.sees(f"Kept {len(seeds)}", "recording")
    operator.sees(f"layout {max(seed for seed in seeds if seed < 1000) + 1}", "status")

    operator.press("p")  # The first plots come after 50 of its 340 episodes.
    expect(page.get_by_text("Practice, after each round")).to_be_visible(timeout=90_000)
    button(operator, "Cancel practice").click()
    operator.sees("Cancelled", "practice")

    button(operator, "Watch").last.click()
    operator.sees("layout 15001", "status")
    operator.sees("The policy is driving")
    button(operator, "Show").first.click()
    operator.sees("layout 15000", "status")
    operator.sees("Click the cube")
    operator.sees("● recording", "recording")

    def choose(old, new):
        page.locator(f"input[value='{old}']:visible").first.click()
        page.get_by_role("option", name=new, exact=True).click()

    def has(*names):
        operator.wait_until(lambda: tuple(operator.truth.scene.by_name()) == names, f"the objects {names}")
        expect(page.locator("#gh-advice")).not_to_contain_text("Changing")

    page.get_by_text("Scene", exact=True).first.click()
    choose("place", "stack")
    operator.sees("stack, layout 0", "status")
    operator.sees("Kept 0", "recording")
    choose("stack", "place")
    has("cube", "pad")
    choose("box", "mug")
    button(operator, "Add").click()
    has("cube", "pad", "mug")
    button(operator, "Remove").click()
    has("pad", "mug")
    operator.press("r")
    operator.sees("Save the scene")
    operator.sees("Nearest: the", "aim")
    pad = operator.where("pad")
    operator.drag(pad[:3], (0.15, -0.15, pad.z))
    operator.wait_until(lambda: operator.where("pad")[:2] == pytest.approx((0.15, -0.15), abs=0.01), "the drag")

    name = page.get_by_text("Name", exact=True).locator("xpath=following::input[1]")
    name.fill("../up")
    button(operator, "Save the scene").click()
    operator.sees("Name the scene with")
    name.fill("Thé à deux")
    button(operator, "Save the scene").click()
    operator.sees("Thé à deux, layout 0", "status")
    scene = load_task(bags / "scenes/Thé à deux.yaml")
    assert (list(scene.objects), scene.goals) == (["pad", "mug"], ())
    assert [*scene.objects["pad"].at[0], *scene.objects["pad"].at[1]] == pytest.approx(
        [0.07, 0.2, -0.2, -0.07], abs=0.01
    )
    button(operator, "Record (R)").click()
    operator.sees("● recording", "recording")
    assert graph.stop() in (0, 130)
    assert "Traceback" not in graph.stderr
    assert not operator.errors
