"""A simulated arm at its table, with cameras that publish as their drivers do. The arm's own drivers are left out."""

import heapq
import itertools
import math
import time
from collections import deque

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from stand_in_camera import Camera

from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_core.clock import nanoseconds
from gh_core.fitting import task_for
from gh_core.robot import load_robot
from gh_core.ros.camera_topics import driver_cameras
from gh_core.state import FIXED, WRIST
from gh_sim.pacer import Pacer
from gh_sim.physics import PHYSICS_RATE
from gh_sim.placement.layouts import draw_layout
from gh_sim.simulator import Simulator

LATENCY = 0.03
FOCAL_SHARES = {WRIST: 0.5, FIXED: 0.8125}


class Room:
    def __init__(self, cell, node, simulator=Simulator):
        self._robot, self._body, self._node = load_robot(cell.profile), cell.true_robot(), node
        self._task, self._kinematics = task_for(self._robot, cell.task), Kinematics(self._body)
        self._sim = simulator(self._task, self._body)
        self._start(cell.start or _near_home(self._body, self._kinematics), 0)
        self._now = time.time()
        """The moment that the simulation has reached."""
        self._pacer, self._later, self._order = Pacer(PHYSICS_RATE, self._now), [], itertools.count()
        self._due, self.muted, self.track, self._out, self._cameras = {}, set(), deque(maxlen=300), {}, {}
        self._rates = {self._note: 100}
        for name, topics in driver_cameras(self._robot).items():
            wrist = name == WRIST
            self._cameras[name] = Camera(cell, FOCAL_SHARES[name], topics.frame, self._robot.min_depth * wrist)
            for stream, kind, topic in zip(
                _streams(name),
                (CameraInfo, Image, Image),
                (topics.camera_info, topics.depth, topics.colour),
                strict=True,
            ):
                self._offer(stream, kind, topic)
        self.nodes = []
        """Those that must be spun, to answer for their parameters and actions."""

    def turn(self):
        """A real driver's loop is real-time, and this one is not. So it catches up with each event at its own moment.

        Commands that were applied in a burst would jerk the arm. Only the cameras drop frames.
        """
        now = time.time()
        for left in reversed(range(self._pacer.due(now))):
            self._now = now - left / PHYSICS_RATE
            self._sim.step(1)
            while self._later and self._later[0][0] <= self._now:
                _, _, act, message = heapq.heappop(self._later)
                act(message)
            self._do_when_due(self._rates)
        self._do_when_due({self._film: 15, self._judge: 10})

    def close(self):
        pass

    def lay_out(self, seed):
        self._start(self._sim.joints(0).positions, seed)

    def observe(self):
        return {"truth": self._truth, "tool": self._tool(), "force": math.hypot(*self._sim.wrench(0).force)}

    def joints(self):
        return self._sim.joints(0)

    def track_since(self, start):
        return [row for row in self.track if row[0] >= start]

    def mute(self, *streams):
        self.muted = set(streams)

    def _do_when_due(self, rates):
        for work, rate in rates.items():
            if self._now >= self._due.get(work, 0):
                self._due[work] = max(self._due.get(work, 0) + 1 / rate, self._now)
                work()

    def _start(self, positions, seed):
        self._sim.start_from(draw_layout(self._task, seed), positions, seed)
        self._judge()

    def _judge(self):
        self._truth = self._sim.judge(time.time_ns())

    def _tool(self):
        return self._kinematics.forward(self._sim.joints(0).positions)

    def _note(self):
        self.track.append((self._now, *self._tool().translation, self._sim.joints(0).opening))

    def _offer(self, stream, kind, topic):
        if topic:
            self._out[stream] = self._node.create_publisher(
                kind, topic, 5 if kind is Image else qos_profile_sensor_data
            )

    def _delay(self, act, message, seconds=LATENCY, since=None):
        heapq.heappush(self._later, ((since or self._now) + seconds, next(self._order), act, message))

    def _publish(self, stream, message):
        if stream in self._out and stream not in self.muted:
            self._delay(self._out[stream].publish, message)

    def _film(self):
        for name, camera in self._cameras.items():
            wrist, stamp = name == WRIST, nanoseconds(self._now)
            place = self._tool() * self._body.hand_eye.transform() if wrist else self._robot.fixed_camera.transform()
            messages = camera.messages(self._sim.photograph(camera.lens, place), stamp)
            for stream, message in zip(_streams(name), messages, strict=True):
                self._publish(stream, message)


def _streams(camera):
    return [f"{camera} {stream}".removeprefix(f"{WRIST} ") for stream in ("info", "depth", "colour")]


def _near_home(robot, kinematics):
    moved = np.add(home_positions(robot, kinematics), np.resize((0.05, -0.05), len(robot.joints)))
    return np.clip(moved, *np.transpose(kinematics.ranges)).tolist()
