import os
import signal
import sys
import time
from multiprocessing import get_context
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gh_bringup.supervisor.claims import claim_domain
from gh_core.errors import GhostHandsError
from gh_core.ros.node import DDS_PROFILE

STAND_INS = Path(__file__).parent / "stand_ins"


@pytest.fixture
def direct(live, tmp_path):
    def start(*parts, duration=0, bags="bags"):
        environment = {"PYTHONPATH": str(STAND_INS), "OMP_NUM_THREADS": "8", "ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"}
        command = [sys.executable, STAND_INS / "director.py", duration, bags, *parts]
        return live.start(command, env=environment, cwd=tmp_path, start_new_session=True)

    return start


@pytest.mark.parametrize(
    "number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGKILL], ids=lambda number: number.name
)
def test_nodes_close_however_the_supervisor_ends(direct, footprint, wait_until, tmp_path, number):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may be running under nohup.
    supervisor = direct("worker")
    signal.signal(signal.SIGHUP, inherited)
    supervisor.wait_for_output("Ready: worker.")
    graph = footprint(supervisor)
    assert len(graph.commands) == 1
    assert graph.shared_memory
    supervisor.stop(number)
    wait_until(lambda: not graph.leftovers(), "the node and its shared memory to go")
    assert (tmp_path / "worker.closed").exists()
    assert "Traceback" not in supervisor.stderr


def test_a_second_ctrl_c_does_not_cut_saving_short(direct, tmp_path):
    supervisor = direct("saver")
    supervisor.wait_for_output("Ready")
    os.killpg(supervisor.pid, signal.SIGINT)
    supervisor.wait_for_output("saving")
    os.killpg(supervisor.pid, signal.SIGINT)
    assert supervisor.wait() == 130
    assert (tmp_path / "saver.closed").exists()


def test_ctrl_c_while_nodes_start_gives_no_traceback(direct, footprint, wait_until):
    supervisor = direct("worker")
    wait_until(lambda: len(footprint(supervisor).commands) == 2, "the node and the roll call")
    graph = footprint(supervisor)
    os.killpg(supervisor.pid, signal.SIGINT)
    assert supervisor.wait() == 130
    assert "Traceback" not in supervisor.stderr
    assert not graph.leftovers()


def test_a_node_that_dies_is_named_the_rest_are_closed_and_its_lease_is_waited_out(direct, footprint, tmp_path):
    seconds, nanoseconds = (int(part.text) for part in ElementTree.parse(DDS_PROFILE).find(".//{*}leaseDuration"))
    supervisor = direct("victim", "worker")
    supervisor.wait_for_output("Ready")
    graph = footprint(supervisor)
    os.kill(graph.pid_of("victim"), signal.SIGKILL)
    killed = time.monotonic()
    assert supervisor.wait() == 1
    assert time.monotonic() - killed >= seconds + nanoseconds / 1e9
    assert "The victim node died (signal 9" in supervisor.stderr
    assert (tmp_path / "worker.closed").exists()
    assert not graph.leftovers()


def test_a_node_that_hangs_while_closing_is_killed_and_named(direct, footprint):
    supervisor = direct("hanger")
    supervisor.wait_for_output("Ready")
    graph = footprint(supervisor)
    assert supervisor.stop() == 1
    assert "The hanger node did not close cleanly" in supervisor.stderr
    assert not graph.leftovers()


def test_a_node_that_refuses_its_settings_has_the_last_word(direct):
    supervisor = direct("refuser")
    assert supervisor.wait() == 2
    assert supervisor.stderr.splitlines()[-1] == "refuser: bad settings."


def test_duration_counts_from_when_the_slowest_node_is_up(direct, tmp_path):
    assert direct("sleeper", duration=1).wait() == 0
    assert float((tmp_path / "sleeper.closed").read_text()) >= 1


def test_nodes_get_text_as_given_stay_on_localhost_and_keep_off_stdout(direct):
    bags = "007: \"café\" #1 \\ 'x' [a] ✋"
    supervisor = direct("finisher", bags=bags)
    assert supervisor.wait() == 0
    assert supervisor.stdout == ""
    assert f"finisher has LOCALHOST 1 {bags!r}" in supervisor.stderr


def test_a_ctrl_c_that_was_held_back_during_imports_ends_the_node_cleanly(live, wait_until):
    node = live.start(["env", "--block-signal=INT", sys.executable, "-m", "gh_bringup.graphs.roll_call"])
    command = Path(f"/proc/{node.pid}/cmdline")  # Empty for a moment while env itself starts.
    wait_until(lambda: command.read_text().startswith(sys.executable), "env to start Python")
    assert (node.stop(signal.SIGINT), node.stderr) == (0, "")


def test_the_next_graph_waits_for_the_nodes_of_a_command_that_was_killed(ros_domain):
    with claim_domain("domain"):
        with pytest.raises(GhostHandsError, match="already running"), claim_domain("domain"):
            pass
        started, node = time.monotonic(), get_context("fork").Process(target=time.sleep, args=[0.5])
        node.start()
        time.sleep(0.1)
    with claim_domain("domain"):
        assert time.monotonic() - started > 0.4
    node.join()
