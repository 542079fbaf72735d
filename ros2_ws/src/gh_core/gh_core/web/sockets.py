"""A page's listening socket."""

import errno
import socket

from gh_core.errors import GhostHandsError


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise GhostHandsError(f"Port {port}: not a port number. Give --port a number from 1024 to 65535.")
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise GhostHandsError(f"Host {host}: not one of this machine's addresses.") from error
        cause = "already in use, perhaps by another of our pages" if error.errno == errno.EADDRINUSE else "not allowed"
        raise GhostHandsError(f"Port {port}: {cause}. Choose another with --port.") from error
