"""The one error that users are meant to read."""


class GhostHandsError(Exception):
    """Bad input or a missing part. The message is one line: the thing, the cause and the mend."""
