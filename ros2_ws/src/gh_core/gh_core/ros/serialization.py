"""Messages as the middleware puts them on the wire. No node or context is needed."""

from rclpy.serialization import serialize_message


def serialize(message: object) -> bytes:
    return bytes(serialize_message(message))
