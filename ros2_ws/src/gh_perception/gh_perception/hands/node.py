"""Publishes a hand's landmarks for every frame that it has time for."""

import array
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from gh_core.clock import nanoseconds
from gh_core.errors import GhostHandsError
from gh_core.hands import HandFrame, Sighting
from gh_core.ros import topics
from gh_core.ros.images import rgb_from_message
from gh_core.ros.interfaces import hand_frame_to_message
from gh_core.ros.messages import header, stamp_of
from gh_core.ros.node import NEWEST, RELIABLE, GraphNode, run_node
from gh_interfaces.msg import HandLandmarks
from gh_perception.hands.camera import Camera, CameraKind, parse_camera
from gh_perception.hands.choice import check_tracker, open_tracker
from gh_perception.hands.feed import Feed
from gh_perception.hands.frames import Frame, FrameSource, Picture
from gh_perception.hands.preview import decode_picture, encode_preview
from gh_perception.hands.tracker import Tracker
from gh_perception.hands.video import VideoCamera
from gh_perception.hands.webcam import Webcam

PREVIEW_PERIOD = nanoseconds(0.0995)  # Every third frame at 30 Hz, whichever way the stamps round.
SILENCE = nanoseconds(0.7)
"""This long without a frame means that there is no camera."""


class HandTrackerNode(GraphNode):
    """Tracks on a thread of its own, which starts on each frame the moment that it exists."""

    def __init__(self) -> None:
        super().__init__("hand_tracker")
        camera = parse_camera(self.parameter("camera", "0", "A webcam's number, a video, a topic, browser or none."))
        self._choice = (
            self.parameter("tracker", "mediapipe", "mediapipe or tiny."),
            self.parameter("hand_model", "", "That tracker's model file. Empty takes the standard one."),
        )
        check_tracker(*self._choice)
        self._landmarks = self.create_publisher(HandLandmarks, topics.HAND_LANDMARKS, RELIABLE)
        self._previews = self.create_publisher(CompressedImage, topics.HAND_PREVIEW, RELIABLE)
        self._last_frame = self._last_preview = 0
        self._notice = ""
        self._crash: Exception | None = None
        self._closing = threading.Event()
        self._source = self._open(camera)
        # A camera may never come, so its tracker waits for the first frame.
        self._tracker = self._load_tracker() if camera.kind is CameraKind.VIDEO else None
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()
        self.create_timer(0.25, self._report_absence)

    def problem(self) -> str:
        return "" if self._source is None else self._absence()

    def close(self) -> None:
        """A download is not waited for. Tracking is, since a thread that is still in C++ at exit aborts the process."""
        self._closing.set()
        self._worker.join(timeout=3.0)
        if self._tracker is not None:
            self._worker.join(timeout=10.0)

    def _open(self, camera: Camera) -> FrameSource | None:
        if camera.kind is CameraKind.WEBCAM:
            return Webcam(camera.name)
        if camera.kind is CameraKind.VIDEO:
            return VideoCamera(Path(camera.name))
        if camera.kind is CameraKind.TOPIC:
            feed = Feed(camera.name)
            self._search = self.create_timer(0.25, partial(self._subscribe, self.resolve_topic_name(camera.name), feed))
            return feed
        if camera.kind is CameraKind.BROWSER:
            page = Feed("The browser's camera", "Waiting for a console that was started with --camera browser.")
            self.listen(String, topics.BROWSER_ABSENCE, lambda message: page.explain(message.data), NEWEST)
            self._offer(CompressedImage, topics.BROWSER_FRAMES, _rgb_from_compressed, page)
            return page
        return None

    def _subscribe(self, topic: str, feed: Feed) -> None:
        """The message type is known only once something publishes."""
        kinds = {publisher.topic_type for publisher in self.get_publishers_info_by_topic(topic)}
        if "sensor_msgs/msg/Image" in kinds:
            kind, decode = Image, rgb_from_message
        elif "sensor_msgs/msg/CompressedImage" in kinds:
            kind, decode = CompressedImage, _rgb_from_compressed
        else:
            if kinds:
                feed.refuse(f"It carries {', '.join(sorted(kinds))}; give an Image or CompressedImage topic.")
            return
        self._offer(kind, topic, decode, feed)
        self._search.cancel()

    def _offer(self, kind: type, topic: str, decode: Callable[[Any], Picture], feed: Feed) -> None:
        self.listen(kind, topic, lambda message: feed.offer(stamp_of(message), partial(decode, message)), NEWEST)

    def _load_tracker(self) -> Tracker:
        self._notice = "Loading the hand model; the first time, it has to be fetched."
        tracker = open_tracker(*self._choice)
        self._notice = ""
        return tracker

    def _work(self) -> None:
        if self._source is None:
            return
        try:
            self._track(self._source)
        except GhostHandsError as error:  # No model: say so, and leave the pointer and keys to drive.
            self._notice = str(error)
            self.get_logger().error(self._notice)
        except Exception as error:  # noqa: BLE001  # Raised again on the main thread, to end the node.
            self._crash = error
        finally:
            self._source.close()
            if self._tracker is not None:
                self._tracker.close()

    def _track(self, source: FrameSource) -> None:
        while not self._closing.is_set():
            if (frame := source.newest(timeout=0.2)) is None:
                continue
            if self._tracker is None:
                self._tracker = self._load_tracker()
                continue
            self._last_frame = self.now()
            self._landmarks.publish(hand_frame_to_message(self._tracker.track(frame)))
            self._publish_preview(frame)

    def _publish_preview(self, frame: Frame) -> None:
        if abs(frame.stamp - self._last_preview) >= PREVIEW_PERIOD and self._previews.get_subscription_count():
            self._last_preview = frame.stamp
            jpeg = array.array("B", encode_preview(frame.picture))
            self._previews.publish(CompressedImage(header=header(frame.stamp, "webcam"), format="jpeg", data=jpeg))

    def _absence(self) -> str:
        if self._source is None:
            return "The camera is off; drive with the pointer and keys."
        return (self._notice or self._source.absence()) if self.now() - self._last_frame > SILENCE else ""

    def _report_absence(self) -> None:
        if self._crash is not None:
            raise self._crash
        if detail := self._absence():
            self._landmarks.publish(hand_frame_to_message(HandFrame(self.now(), Sighting.NO_CAMERA, detail=detail)))


def _rgb_from_compressed(message: CompressedImage) -> Picture:
    return decode_picture(bytes(message.data))


def main() -> None:
    cv2.setNumThreads(1)  # Its pool spins between frames, on cores that the rest of the graph needs.
    for name in ("matplotlib", "matplotlib.pyplot"):  # MediaPipe imports it for plots alone: 30 MB and 0.4 s.
        sys.modules.setdefault(name, ModuleType(name))
    run_node(HandTrackerNode)


if __name__ == "__main__":
    main()
