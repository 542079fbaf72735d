"""Who may talk to a local page. Any site open in the browser can reach loopback, so binding to it is not enough."""

import re
from collections.abc import Sequence

LOOPBACK = "127.0.0.1"
_LOCAL_NAME = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)


def refusal(hosts: Sequence[str], origins: Sequence[str]) -> str:
    """Why a request with these Host and Origin headers is refused, or nothing.

    A foreign Host means that someone's DNS name has been pointed at loopback. Any port will do, so `ssh -L` works.
    Browsers send Origin with every WebSocket and POST; without one, this is a page load or a program on this machine.
    """
    if len(hosts) != 1 or not _LOCAL_NAME.fullmatch(hosts[0]):
        return "This page answers only to localhost and 127.0.0.1."
    return foreign_origin(hosts[0], origins)


def foreign_origin(host: str, origins: Sequence[str]) -> str:
    foreign = any(origin.lower() != f"http://{host.lower()}" for origin in origins)
    return "This server answers only to its own page." if foreign else ""
