"""A person beside the stand-in: they lay objects out, press the console's keys, and judge by what they see."""

import os
import signal
import subprocess
import sys
import time
import uuid
from multiprocessing.connection import Listener
from pathlib import Path

import numpy as np
import yaml
from stand_in_cell import Cell
from std_msgs.msg import String
from std_srvs.srv import SetBool, Trigger

from gh_core.clock import POLICY_RATE
from gh_core.errors import GhostHandsError
from gh_core.fitting import task_for
from gh_core.poses import pose_of
from gh_core.robot import load_robot
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message, command_to_message
from gh_core.ros.node import RELIABLE, SENSOR
from gh_core.ros.services import EpisodeReset, call
from gh_core.state import NO_WRENCH, Observation
from gh_interfaces.msg import ToolCommand
from gh_lab.demonstrators.human import human_style

HERE = Path(__file__).resolve().parent
PROFILE = HERE / "stand_in.yaml"
PANDA = Cell(PROFILE, body="panda", start=(0.2, -0.5, -0.1, -2.4, 0.15, 1.75, 0.6))
TRUE_MOUNT = PANDA.true_robot().hand_eye
STILL = 0.0005
"""m from where the tool ends up."""


def changed_profile(path, original=PROFILE, **changes):
    """A copy of a profile. A dict is merged into the section of that name."""
    profile = load_robot(original).model_dump(mode="json")
    profile |= {key: profile[key] | value if isinstance(value, dict) else value for key, value in changes.items()}
    path.write_text(yaml.safe_dump(profile))
    return path


def servo_cell(folder, *, depth=True, **changes):
    """The shipped SO-101, with its servo board in `folder`, and a wrist camera that has a driver of its own."""
    bus = {"port": str(folder / "board"), "calibration": str(folder / "calibration.json")}
    drivers = {"servo_bus": bus, "webcams": None}
    return Cell(changed_profile(folder / "so101.yaml", "so101", drivers=drivers, wrist_depth=depth), **changes)


def until(condition, what, timeout=90.0):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what}")
        time.sleep(0.02)
    return result


class Operator:
    """Starts the drivers. `node` is being spun by another thread."""

    def __init__(self, node, cell=PANDA):
        self.cell, self._task = cell, task_for(load_robot(cell.profile), cell.task)
        self._node, self._clients, self.prompt, self.applied = node, {}, "", None
        with Listener(address := f"\0ghosthands-stand-in-{uuid.uuid4().hex}") as listener:
            self._drivers = subprocess.Popen([sys.executable, HERE / "stand_in_driver.py", address[1:]])
            self._room = listener.accept()
        self._room.send(cell)
        self.room("joints")  # Answered once they are up.
        self._requests = node.create_publisher(ToolCommand, topics.TELEOP_COMMAND, RELIABLE)
        node.create_subscription(String, topics.PROMPT, lambda message: setattr(self, "prompt", message.data), SENSOR)
        node.create_subscription(ToolCommand, topics.COMMAND, self._on_applied, SENSOR)
        self.reset = EpisodeReset(node, real=True)

    def close(self):
        self._room.close()
        self._drivers.wait(30)

    def room(self, name, *arguments):
        self._room.send((name, arguments))
        return self._room.recv()

    @property
    def truth(self):
        return self.room("observe")["truth"]

    @property
    def tool(self):
        return pose_of(self.room("observe")["tool"])

    def press(self, service, value=None):
        kind, request = (Trigger, None) if value is None else (SetBool, SetBool.Request(data=value))
        if service not in self._clients:
            self._clients[service] = self._node.create_client(kind, service)
        return call(self._clients[service], request, timeout=60)

    def request(self, command):
        self._requests.publish(command_to_message(command))

    def arm(self):
        """The controller refuses until it hears the sensors, and the drivers listen."""

        def accepted():
            try:
                return self.press(topics.CONTROLLER_RESUME)
            except GhostHandsError:
                return False

        until(accepted, "the controller to arm")

    def start_trial(self, seed):
        self.prompt = ""
        until(lambda: "press N" in self.prompt, "the prompt to lay the objects out")
        self.room("lay_out", seed)
        self.press(topics.TRIALS_NEXT)
        until(lambda: "is driving" in self.prompt, "the policy to start")

    def judge_trial(self, seed):
        """The true outcome, which the operator has also marked. A trial in which the arm was stopped has failed."""
        self.start_trial(seed)
        until(lambda: self.truth.outcome.success or "time is up" in self.prompt, "the trial to end")
        outcome = self.truth.outcome
        self.press(topics.TRIALS_MARK, outcome.success)
        if self.applied.source == "stopped":
            self.arm()
        return outcome

    def demonstrate(self, seed):
        """Records one episode with a person's flaws, and says whether it was a success."""
        self.arm()
        self.reset()
        self.room("lay_out", seed)
        self.reset.forget_objects()
        self.press(topics.RECORDER_START)
        person, start = human_style(self._task, load_robot(self.cell.profile), seed), time.monotonic()
        for step in range(round(self._task.time_limit_with_a_person * POLICY_RATE)):
            time.sleep(max(start + step / POLICY_RATE - time.monotonic(), 0))
            if (truth := self.truth).outcome.success or self.applied.source == "stopped":
                break
            tool, joints = self.room("observe")["tool"], self.room("joints")
            seen = Observation(time.time_ns(), tool, joints, NO_WRENCH, truth.scene, self.applied)
            if command := person.act(truth.scene, seen):
                self.request(command)
        self.press(topics.RECORDER_MARK, truth.outcome.success)
        self.press(topics.RECORDER_KEEP)
        return truth.outcome.success

    def kill_during_carry(self, graph, module):
        """The speed then, the seconds until the arm stood still for good, and whether it still held the cube."""
        children = Path(f"/proc/{graph.pid}/task/{graph.pid}/children").read_text().split()
        pid = next(int(child) for child in children if module in Path(f"/proc/{child}/cmdline").read_text())

        scale = load_robot(self.cell.profile).scale

        def speed():
            track = np.array(self.room("track_since", time.time() - 0.1))
            return np.linalg.norm(track[-1, 1:3] - track[0, 1:3]) / np.ptp(track[:, 0]) if len(track) > 1 else 0

        until(lambda: self.truth.scene.objects[0].held and self.tool.z > 0.05 * scale and speed() > 0.06, "a carry")
        time.sleep(0.15)
        then, killed = speed(), time.time()
        os.kill(pid, signal.SIGKILL)
        time.sleep(1.5)
        track = np.array(self.room("track_since", killed))
        moving = np.linalg.norm(track[:, 1:4] - track[-1, 1:4], axis=1) > STILL
        return then, track[:, 0][moving].max(initial=killed) - killed, self.truth.scene.objects[0].held

    def _on_applied(self, message):
        self.applied = command_from_message(message)
