"""Capture to joint command, frame rate and real-time factor, on the live graph while it records. Needs a quiet machine.

python benchmarks/hand_latency.py [VIDEO] [--robot NAME] [--rounds N]

The default robot is the Panda, which the hand steers in all six axes. The last release's gantry takes turns with it.
"""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import cv2
import mediapipe
import numpy as np
import rclpy
from _commands import ENVIRONMENT
from _release import other_code
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message

from gh_core.clock import CONTROL_RATE, seconds
from gh_core.ros import topics
from gh_core.ros.interfaces import command_from_message
from gh_core.ros.messages import stamp_of
from gh_core.state import Source
from gh_data.bag.reader import Bag
from gh_interfaces.msg import HandLandmarks, ToolCommand
from gh_perception.hands.model_store import hand_model
from gh_perception.hands.video import REWIND_PAUSE, Video
from gh_teleop.motion import SMOOTHING
from gh_teleop.one_euro import OneEuro

CLIP = Path(__file__).resolve().parents[2] / "shared/data/hands/clips/palm_to_camera/hand.mp4"
WARM_UP = 3.0
"""Seconds left out after every node is up. One whole pass of the video follows."""


def bare_calls(clip: Path) -> list[float]:
    """Milliseconds in MediaPipe alone for each frame that shows a hand: back to back, with the graph not running."""
    vision, times = mediapipe.tasks.vision, []
    options = vision.HandLandmarkerOptions(mediapipe.tasks.BaseOptions(str(hand_model())), vision.RunningMode.VIDEO)
    with vision.HandLandmarker.create_from_options(options) as landmarker, closing(Video(clip)) as video:
        for frame in video:
            image, start = mediapipe.Image(mediapipe.ImageFormat.SRGB, frame.picture), time.perf_counter()
            if landmarker.detect_for_video(image, frame.stamp // 10**6).hand_landmarks:
                times.append(1000 * (time.perf_counter() - start))
    return times


def run_graph(clip: Path, robot: str, duration: float, bags: str) -> list[tuple[int, float]]:
    """The simulator's real-time factors, with their stamps."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = "--record", "--no-browser", f"--port={port}", f"--duration={duration}", f"--robot={robot}"
    reports: list[DiagnosticArray] = []
    rclpy.init()
    node, executor = rclpy.create_node("latency_benchmark"), SingleThreadedExecutor()
    node.create_subscription(DiagnosticArray, topics.DIAGNOSTICS, reports.append, 30)
    executor.add_node(node)
    command = [sys.executable, "-m", "gh_bringup", "teleop", f"--camera={clip}", f"--bags={bags}", *flags]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=sys.stderr) as graph:
        while graph.poll() is None:
            executor.spin_once(timeout_sec=0.5)
    node.destroy_node()
    rclpy.shutdown()
    if graph.returncode:
        sys.exit(f"The graph ended with status {graph.returncode}.")
    values = ((stamp_of(report), value) for report in reports for status in report.status for value in status.values)
    return [(stamp, float(value.value)) for stamp, value in values if value.key == "real_time_factor"]


def read_bag(bag: Path) -> tuple[list[int], dict[str, dict[int, float]]]:
    """Each tracked frame's capture stamp, and by topic the milliseconds until the first command that it led to."""
    captures, delays = [], {topic: dict[int, float]() for topic in (topics.TELEOP_COMMAND, topics.COMMAND)}
    for record in Bag(bag).records():
        name = record.topic.name.lstrip("/")
        if name == topics.HAND_LANDMARKS:
            frame = deserialize_message(record.data, HandLandmarks)
            captures += [stamp_of(frame)] if frame.state != HandLandmarks.NO_CAMERA else []
        elif name in delays:
            command = command_from_message(deserialize_message(record.data, ToolCommand))
            if command.source is Source.HAND:
                delays[name].setdefault(command.origin, (command.stamp - command.origin) / 1e6)
    return captures, delays


def filter_lag(speed: float) -> float:
    """Milliseconds behind a hand that moves steadily."""
    smooth, times = OneEuro(SMOOTHING, np.zeros(1)), np.arange(1, 120) / CONTROL_RATE
    return 1000 * float([t - smooth.update(np.array([speed * t]), 1 / CONTROL_RATE)[0] / speed for t in times][-1])


def spread(times: list[float]) -> str:
    return f"median {np.median(times):.1f} ms, p95 {np.percentile(times, 95):.1f} ms ({len(times)} frames)"


def measure(clip: Path, robot: str) -> float:
    """Prints one pass's figures, and returns its latency in bare calls."""
    with closing(Video(clip)) as video:
        one_pass = video.time_of(video.length) + REWIND_PAUSE
    before = bare_calls(clip)
    with tempfile.TemporaryDirectory() as bags:
        factors = run_graph(clip, robot, WARM_UP + seconds(one_pass) + 1, bags)
        captures, delays = read_bag(next(Path(bags).glob("*/metadata.yaml")).parent)
    after = bare_calls(clip)

    end = captures[-1] - 10**9
    window = range(end - one_pass, end)
    heard, applied = ([delay for origin, delay in found.items() if origin in window] for found in delays.values())
    if not applied:
        sys.exit(f"{clip}: the hand never took control, so there is no latency to measure.")
    tracked, real_time = sum(stamp in window for stamp in captures), [f for stamp, f in factors if stamp in window]
    print(f"Bare MediaPipe call: before the graph, {spread(before)}; after it, {spread(after)}")
    print(f"Capture to the teleop node: {spread(heard)}")
    print(f"Capture to joint command: {spread(applied)}")
    print(
        f"Frames tracked in one pass: {tracked} of {video.length}, {video.rate * tracked / video.length:.1f} a second"
    )
    print(f"Real-time factor: mean {np.mean(real_time):.3f}, worst second {min(real_time):.3f}")
    return float(np.median(applied) / np.median(before + after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, default=CLIP)
    parser.add_argument("--robot", default="panda")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.update(ENVIRONMENT)
    cv2.setNumThreads(1)
    ratios: dict[str, list[float]] = {"Today": [], "The release": []}
    for _ in range(options.rounds):
        print("Today:")
        ratios["Today"].append(measure(options.video, options.robot))
        print("The release:")
        with other_code():
            ratios["The release"].append(measure(options.video, "gantry"))
    for name, each in ratios.items():
        print(f"{name}, in bare calls:", ", ".join(f"{ratio:.2f}" for ratio in each))
    print("The filter's own lag:", ", ".join(f"{filter_lag(v / 100):.0f} ms at {v} cm/s" for v in (1, 5, 10, 30)))


if __name__ == "__main__":
    main()
