"""Fixtures for every package's tests. All traffic stays on loopback, in a ROS domain that no other test run has."""

import contextlib
import gc
import importlib.util
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from itertools import dropwhile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from gh_bringup.graphs.definitions import NodeSpec
from gh_core.threads import ONE_THREAD

os.environ.update(ONE_THREAD, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_PYTHON_CHECK_FIELDS="1")
os.environ.pop("ROS_STATIC_PEERS", None)
os.environ.pop("GHOSTHANDS_TOKEN", None)
os.environ.pop("GHOSTHANDS_ROBOTS", None)
# A shell's background job ignores SIGINT, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("repeatable")

PATIENCE = 90.0
"""Seconds. Generous, since a wait ends as soon as its condition holds and the machine may be loaded."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"ros_domain", "module_live", "browser"} & set(item.fixturenames) and "patient" not in item.keywords:
            item.add_marker("live")


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all the libraries that the tests have imported.


def _missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    """The public footage and bags that lie beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared" / "data"
    return path if path.is_dir() else _missing(f"the test data is not at {path}")


@pytest.fixture(scope="session")
def square_file(shared_data):
    """robomimic's Square demonstrations, where robosuite is installed to read them."""
    if not importlib.util.find_spec("robosuite"):
        _missing("robosuite is not installed; `make setup` installs it")
    return shared_data / "demos/robomimic_square_ph/low_dim.hdf5"


@pytest.fixture
def so101(shared_data, monkeypatch):
    """Its profile. Its maker's URDF is then found by every process, with no download."""
    from gh_core.robot import load_robot

    monkeypatch.setenv("GHOSTHANDS_ROBOTS", str(shared_data / "robots"))
    return load_robot("so101")


@pytest.fixture(scope="session")
def example_bags():
    """The synthetic episodes that ship in the repository."""
    return Path(__file__).resolve().parents[1] / "bags" / "examples"


@pytest.fixture(scope="session")
def lerobot_python():
    """LeRobot's own environment takes minutes to make, so tests do without it unless it is there."""
    from gh_core.errors import GhostHandsError
    from gh_policy.lerobot.interpreter import lerobot_python

    try:
        return lerobot_python()
    except GhostHandsError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def workable_skill():
    """Parameters set by hand, so that tests of a skill need not practise first."""
    from gh_policy.skill.parameters import SkillParameters

    return SkillParameters(
        look_height=0.08,
        travel_speed=0.45,
        approach_height=0.03,
        grip_depth=0.014,
        grip_force=8.0,
        release_gap=0.003,
        spiral_pitch=0.0008,
        spiral_speed=0.01,
        contact_force=6.0,
        compliance=0.001,
    )


@pytest.fixture(scope="session")
def motor_model(workable_skill):
    """Learned from nothing, in three episodes."""
    from gh_control.torque.motor_model import Experience
    from gh_core.robot import load_robot
    from gh_core.tasks import load_task
    from gh_lab.practice.attempts import Attempt, AttemptJob

    experience, job = Experience.none(4), AttemptJob(load_robot())
    for seed in range(3):
        experience += job(Attempt(load_task(), seed, workable_skill, experience, "", learning=True)).gained
    return experience


@pytest.fixture
def all_but_the_exam(motor_model, monkeypatch):
    """Fills a folder with a practice run that has only a short exam left."""
    from gh_control.torque.motor_model import SavedExperience
    from gh_core.files.documents import write_document
    from gh_core.robot import load_robot
    from gh_lab.practice import curriculum
    from gh_lab.practice import record as records
    from gh_lab.practice.run import Practice
    from gh_lab.practice.search import Distribution

    def fill(folder):
        monkeypatch.setattr(curriculum, "EXAM", range(19_000, 19_002))
        record = Practice(folder, load_robot(), 1).record
        test = records.Test(successes=dict.fromkeys(records.TASKS, 20), tracking_error_m=0.001)
        workable = Distribution(mean=(0.16, 0.9, 0.4, 0.6, 0.8, 0.27, 0.35, 0.5, 0.5, 0.8))
        rounds = [records.Round(stage=stage, successes=9, distribution=workable, test=test) for stage in record.stages]
        model = SavedExperience.of(motor_model, load_robot())
        changes = {"before": test, "rounds": tuple(rounds), "layouts": (7,), "motor_model": model}
        write_document(folder / records.RECORD, record.model_copy(update=changes))
        return folder

    return fill


@pytest.fixture(scope="session")
def chromium():
    """The path of the system's Chromium."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return next(filter(None, found), None) or _missing("no Chromium on PATH; sudo apt install chromium")


@pytest.fixture(scope="module")
def browser(chromium):
    """A headless Playwright browser with software WebGL."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"]
        launched = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        launched.close()


SLOW_DISPLAY = """
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 1000 / 8);
window.cancelAnimationFrame = (request) => clearTimeout(request);
"""
"""The 3D view draws as often as it may. In software, that takes a whole core from the nodes."""


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1000, "height": 440})
    page.set_default_timeout(1000 * PATIENCE)
    page.add_init_script(SLOW_DISPLAY)
    yield page
    page.close()


@pytest.fixture
def free_port():
    return _free_port()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until(condition, what="the condition", timeout=PATIENCE):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"waited {timeout:g} s for {what}")
        time.sleep(0.05)
    return result


@pytest.fixture(scope="session")
def wait_until():
    """`wait_until(condition, what)` polls until the condition is true, and returns its value."""
    return _wait_until


@pytest.fixture(scope="session")
def before_closing():
    """A closed graph's applied commands, less the braking at their end: the arm may or may not have been moving."""
    return lambda commands: list(dropwhile(lambda command: command.source == "stopped", reversed(commands)))[::-1]


@contextlib.contextmanager
def _own_domain():
    """Test runs claim a domain by binding a name, which the kernel frees however they end."""
    for domain in range(101, 19, -1):  # Above 101, DDS ports collide with the kernel's ephemeral ones.
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0ghosthands-test-domain-{domain}")
                with socket.socket(type=socket.SOCK_DGRAM) as discovery:
                    discovery.bind(("127.0.0.1", 7410 + 250 * domain))  # The port of a domain's first participant.
            except OSError:
                continue
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("ROS_DOMAIN_ID", str(domain))
                yield domain
            return
    pytest.fail("every ROS domain is in use")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_robot(tmp_path_factory):
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros_log"))
    with _own_domain():
        yield


@pytest.fixture
def ros_domain():
    """A free ROS_DOMAIN_ID, set in the environment for this test."""
    with _own_domain() as domain:
        yield domain


class Process:
    """A child whose output is kept in files, so that it can be read at any time and never blocks."""

    def __init__(self, command, **options):
        self._files = [tempfile.NamedTemporaryFile() for _ in range(2)]  # noqa: SIM115
        out, err = self._files
        self.popen = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, **options)
        self.pid = self.popen.pid

    @property
    def stdout(self):
        return Path(self._files[0].name).read_text(errors="replace")

    @property
    def stderr(self):
        return Path(self._files[1].name).read_text(errors="replace")

    def wait(self, timeout=PATIENCE):
        """The exit status."""
        return self.popen.wait(timeout)

    def stop(self, number=signal.SIGINT):
        """Signal it, and return the exit status."""
        self.popen.send_signal(number)
        return self.wait()

    def wait_for_output(self, text):
        _wait_until(lambda: self.popen.poll() is not None or text in self.stdout + self.stderr, repr(text))
        assert text in self.stdout + self.stderr, f"exited with {self.popen.returncode}:\n{self.stderr}"

    def close(self):
        try:
            self.wait(20)
        except subprocess.TimeoutExpired:
            self.stop(signal.SIGKILL)
        print(f"--- {self.popen.args} ---\n{self.stdout}{self.stderr}")  # pytest shows this for a failed test.
        for file in self._files:
            file.close()


class LiveGraph:
    """Starts real processes in a ROS domain of their own, and ends them afterwards."""

    def __init__(self, domain):
        self._domain = domain
        self._processes = []
        self._nodes = []
        self._cleanup = contextlib.ExitStack()
        self._probe = None

    def start(self, command, env=None, **options):
        environment = {**os.environ, "ROS_DOMAIN_ID": str(self._domain), **(env or {})}
        self._processes.append(Process(list(map(str, command)), env=environment, **options))
        return self._processes[-1]

    def node(self, module, **parameters):
        """`node("gh_sim.node", seed=3)`"""
        fixed = {name: str(value) if isinstance(value, Path) else value for name, value in parameters.items()}
        self._nodes.append(self.start(NodeSpec("", module, fixed=fixed).command_line({})))
        return self._nodes[-1]

    def command(self, *arguments, **options):
        """`command("teleop", "--no-browser")`. A graph says "Ready" once all of its nodes are up."""
        return self.start([sys.executable, "-m", "gh_bringup", *arguments], **options)

    @property
    def probe(self):
        """An rclpy node in this process, spinning on a thread of its own."""
        if self._probe is None:
            self._probe = self._cleanup.enter_context(_spinning_node(self._domain))
        return self._probe

    def collect(self, kind, topic):
        """A list that grows with the topic's messages."""
        from rclpy.qos import QoSProfile, ReliabilityPolicy

        messages = []
        qos = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
        self.probe.create_subscription(kind, topic, messages.append, qos)
        return messages

    def ask(self, send, *arguments):
        """The answer to a request of one of the probe's action clients: `ask(client.send_goal_async, goal)`"""
        from gh_core.ros.services import send_action_request, wait_for

        return wait_for(send_action_request(self.probe, send, *arguments), send.__name__, 30)

    def wait_until_up(self, *names):
        from diagnostic_msgs.msg import DiagnosticArray

        reports = self.collect(DiagnosticArray, "diagnostics")

        def all_up():
            for process in self._nodes:
                assert (process.popen.poll() or 0) <= 0, f"{process.popen.args} failed:\n{process.stderr}"
            return set(names) <= {status.name for report in list(reports) for status in report.status}

        _wait_until(all_up, f"{names} to come up")

    def close(self):
        self._cleanup.close()
        for process in self._processes:
            process.popen.terminate()
        for process in self._processes:
            process.close()


@contextlib.contextmanager
def _spinning_node(domain):
    import rclpy
    from rclpy.executors import SingleThreadedExecutor

    context = rclpy.Context()
    context.init(args=[], domain_id=domain)
    node = rclpy.create_node("probe", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    done = threading.Event()

    def spin():
        while not done.is_set():
            executor.spin_once(timeout_sec=0.1)

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield node
    finally:
        done.set()
        thread.join()
        node.destroy_node()
        context.shutdown()


@pytest.fixture
def live(ros_domain):
    with contextlib.closing(LiveGraph(ros_domain)) as graph:
        yield graph


@pytest.fixture
def unspun_node(live):
    """Makes one node in this process, where none of its timers fires: `unspun_node(ConsoleNode, port=0)`"""
    import rclpy

    from gh_core.processes import ros_arguments

    with contextlib.ExitStack() as cleanup:

        def make(kind, **parameters):
            rclpy.init(args=ros_arguments(parameters))
            cleanup.callback(rclpy.shutdown)
            node = kind()
            cleanup.callback(node.destroy_node)
            cleanup.callback(node.close)
            return node

        yield make


@pytest.fixture(scope="module")
def module_live():
    """As `live`, for nodes that a whole module's tests share."""
    with _own_domain() as domain, contextlib.closing(LiveGraph(domain)) as graph:
        yield graph


@pytest.fixture
def ghosthands(monkeypatch, capfd):
    """Runs a verb in this process, which saves its imports: `ghosthands("check", path).stdout`.

    One that gets as far as starting a graph is run again in its own, since nodes cannot be forked from this one.
    """
    from gh_bringup.cli import main
    from gh_bringup.supervisor import running

    class StartsAGraph(BaseException):
        pass

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ghosthands", *map(str, arguments)])
        capfd.readouterr()
        no_graph = mock.patch.object(running, "supervise", side_effect=StartsAGraph)
        with no_graph, pytest.raises((SystemExit, StartsAGraph)) as ended:
            main()
        if ended.type is StartsAGraph:
            command = [sys.executable, "-P", "-m", "gh_bringup", *sys.argv[1:]]
            return subprocess.run(command, capture_output=True, text=True, check=False)
        return subprocess.CompletedProcess(sys.argv, ended.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def doctor(ghosthands):
    """Runs `doctor` once. Returns its exit status, and its text for each level."""

    def run(*flags):
        result, said = ghosthands("doctor", "--json", *flags), {"ok": "", "note": "", "problem": ""}
        for finding in json.loads(result.stdout)["findings"]:
            said[finding["level"]] += f"{finding['subject']}: {finding['text']}\n"
        return result.returncode, said

    return run
