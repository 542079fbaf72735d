"""Who may talk to the console. Any site open in the browser can reach loopback, so binding to it is not enough."""

import re
from collections.abc import Sequence

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)

# viser's page connects to whatever server its `?websocket=` parameter names, and runs the scripts that it is sent.
# `connect-src` closes that way into our origin, and `frame-ancestors` stops a site from stealing clicks.
CONTENT_SECURITY_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "connect-src 'self' blob: data:; frame-ancestors 'none'"
)


def refusal(hosts: Sequence[str], origins: Sequence[str]) -> str:
    """Why a request with these Host and Origin headers is refused, or nothing.

    A foreign Host means that someone's DNS name has been pointed at loopback. Any port will do, so `ssh -L` works.
    Browsers send Origin with every WebSocket; without one, this is a page load or a program on this machine.
    """
    if len(hosts) != 1 or not _LOOPBACK.fullmatch(hosts[0]):
        return "The console answers only to localhost and 127.0.0.1."
    if any(origin.lower() != f"http://{hosts[0].lower()}" for origin in origins):
        return "The console answers only to its own page."
    return ""
