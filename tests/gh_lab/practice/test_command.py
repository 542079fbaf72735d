"""`ghosthands practice`, with real physics. The whole curriculum is a benchmark; these take its start and its end."""

import json
import re
import signal

import pytest
from playwright.sync_api import expect

from gh_core.files.documents import read_document
from gh_lab.practice import record as records


@pytest.mark.patient
def test_a_watched_run_shows_its_progress_and_carries_on_after_a_kill(live, page, free_port, ghosthands, tmp_path):
    out = tmp_path / "séance 1"
    run = live.command("practice", "--out", out, "--watch", "--no-browser", "--port", free_port)
    run.wait_for_output(" Passed.")
    assert "another run is using it" in ghosthands("practice", "--out", out).stderr
    page.goto(f"http://127.0.0.1:{free_port}/?fixedDpr=0.2")
    for where, text in (
        ("curriculum", re.compile(r"of 20 after \d+ attempts")),
        ("gauges", re.compile(r"estimate (9\d|10\d) g")),
    ):
        expect(page.locator(f"#gh-{where}")).to_contain_text(text, timeout=90_000)
    expect(page.locator("img[src^='blob:']")).to_have_count(5, timeout=90_000)
    page.close()
    run.stop(signal.SIGKILL)

    before = read_document(out / records.RECORD, records.Record)
    assert "another --seed" in ghosthands("practice", "--out", out, "--seed", 2).stderr
    resumed = live.command("practice", "--out", out)
    resumed.wait_for_output(", round ")
    assert resumed.stop() == 130
    assert "Traceback" not in resumed.stderr
    assert "Before practice" not in resumed.stderr
    assert read_document(out / records.RECORD, records.Record).rounds[: len(before.rounds)] == before.rounds


def test_the_exam_leaves_plots_and_a_checkpoint_that_evaluate_and_run_take(
    ghosthands, live, free_port, all_but_the_exam, tmp_path
):
    out = all_but_the_exam(tmp_path / "skill")

    summary, again = (json.loads(ghosthands("practice", "--out", out, "--json").stdout) for _ in range(2))
    assert summary == again, "the exam is taken once"
    assert (summary["exam"], summary["attempts"]) == (dict.fromkeys(records.TASKS, 2), dict.fromkeys(records.TASKS, 16))
    assert summary["speed"] > 0
    assert {path.stem for path in out.glob("plots/*.png")} == {"success", "tracking", "attempts", "parameters"}

    assert "trained or validated" in ghosthands("evaluate", out, "--first-seed", 7).stderr
    unseen = ("--task", "peg", "--episodes", 2, "--first-seed", 19_010, "--json")
    assert json.loads(ghosthands("evaluate", out, *unseen, "--suite", "held-out").stdout)["results"][0]["success"] == 1
    run = live.command("run", out, *unseen, "--port", free_port, "--no-browser")
    assert run.wait(150) == 0
    assert json.loads(run.stdout)["results"][0]["success"] >= 0.5
