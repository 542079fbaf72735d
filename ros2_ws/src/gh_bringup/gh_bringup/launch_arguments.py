"""Launch arguments are text; node parameters have types."""

from gh_bringup.graphs import ARGUMENTS, Value
from gh_core.errors import GhostHandsError

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}  # What launch's own conditions accept.
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def to_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def from_text(name: str, text: str) -> Value:
    kind = type(ARGUMENTS[name].default)
    try:
        return _BOOLEANS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise GhostHandsError(f"{name}:={text}: give {_WANTED[kind]}.") from None
