"""What a bag is made of, whatever its storage."""

from typing import NamedTuple

MAX_RECORD_BYTES = 1 << 30
"""No chunk or message may unpack to more than this, so that a wrong length cannot exhaust memory."""


class Topic(NamedTuple):
    name: str
    type: str
    """Such as `sensor_msgs/msg/Image`."""
    definition: str = ""
    """The type and its dependencies as `ros2msg` text. Empty where the bag does not say."""


class Record(NamedTuple):
    topic: Topic
    time: int
    """When the recorder received it, ns."""
    data: bytes
    """CDR."""
