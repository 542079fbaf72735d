"""Plain samples as the bytes that the live graph would have sent."""

from collections.abc import Iterator

from gh_core.hands import HandFrame
from gh_core.robot import Robot
from gh_core.ros import images, interfaces, messages
from gh_core.ros.serialization import serialize
from gh_core.state import Command, Joints, Scene, Source, ToolFrame, Truth, Wrench, WristImages

Sample = Joints | Wrench | ToolFrame | Scene | Truth | WristImages | HandFrame | Command


def encode(sample: Sample, robot: Robot) -> list[tuple[str, bytes]]:
    """Each message's channel role and CDR."""
    return [(role, serialize(message)) for role, message in _messages(sample, robot)]


def encode_request(command: Command) -> tuple[str, bytes]:
    return "policy" if command.source is Source.POLICY else "teleop", serialize(interfaces.command_to_message(command))


def _messages(sample: Sample, robot: Robot) -> Iterator[tuple[str, object]]:
    match sample:
        case Joints():
            yield "joints", messages.joints_to_message(sample, robot)
        case Wrench():
            yield "wrench", messages.wrench_to_message(sample, robot)
        case ToolFrame():
            yield "tool", messages.tool_to_message(sample)
        case Command():
            yield "command", interfaces.command_to_message(sample)
        case Scene():
            yield "scene", interfaces.scene_to_message(sample)
        case Truth():
            yield "truth", interfaces.truth_to_message(sample)
        case HandFrame():
            yield "landmarks", interfaces.hand_frame_to_message(sample)
        case WristImages():
            yield from _camera_messages(sample, robot.hand_eye.frame)
        case _:
            raise TypeError(f"An episode has no topic for {type(sample).__name__}")


def _camera_messages(view: WristImages, frame: str) -> Iterator[tuple[str, object]]:
    yield "camera_info", images.intrinsics_to_message(view.intrinsics, view.stamp, frame)
    yield "depth", images.image_to_message(view.depth, "32FC1", view.stamp, frame)
    yield "segmentation", images.image_to_message(view.segmentation, "mono8", view.stamp, frame)
    if view.colour is not None:
        yield "colour", images.image_to_message(view.colour, "rgb8", view.stamp, frame)
