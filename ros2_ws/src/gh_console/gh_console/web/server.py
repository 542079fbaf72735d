"""viser's server without its defaults: any address, any origin, a share tunnel, and the next port if one is taken."""

import contextlib
import errno
import io
import logging
import socket
from http import HTTPStatus
from typing import Any
from unittest import mock

import viser
import websockets.asyncio.server
from viser._messages import RunJavascriptMessage
from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from gh_console.web.guard import CONTENT_SECURITY_POLICY, refusal
from gh_core.errors import GhostHandsError

HOST = "127.0.0.1"


class LocalServer(viser.ViserServer):
    """Port 0 takes any free one."""

    def __init__(self, port: int) -> None:
        listener, guarded = _listen(port), []
        # A browser's spare connection or a port check closes without a request, which websockets logs as a crash.
        logging.getLogger("websockets.server").addFilter(lambda record: record.msg != "opening handshake failed")

        def guarded_serve(handler: Any, _host: str, _port: int, *, process_request: Any, **options: Any) -> serve:
            def check(connection: ServerConnection, request: Request) -> Any:
                return _refuse(connection, request) or process_request(connection, request)

            guarded.append(True)
            return serve(handler, sock=listener, process_request=check, process_response=_confine, **options)

        # viser has no hook for requests, so its one call of `serve` is wrapped. Its banner would spoil `--json`.
        with mock.patch.object(websockets.asyncio.server, "serve", guarded_serve), _silence():
            super().__init__(host=HOST, port=port, label="GhostHands", verbose=False)
        if not guarded:
            self.stop()
            listener.close()
            raise GhostHandsError(
                f"viser {viser.__version__}: cannot be guarded against other sites. Install viser 1.1."
            )

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.get_port()}"

    def request_share_url(self, verbose: bool = True) -> None:
        """Refused. Hiding the button is not enough, since the page can still send the request."""

    def disconnect_share_url(self) -> None:
        """There is never a tunnel to close."""

    def run_in_every_page(self, script: str) -> None:
        """Runs each time a page connects or reconnects."""
        self._websock_server.queue_message(RunJavascriptMessage(script))

    def stop(self) -> None:
        with _silence():
            super().stop()


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise GhostHandsError(f"Port {port}: not a port number. Give --port a number from 1024 to 65535.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "already in use, perhaps by another console" if error.errno == errno.EADDRINUSE else "not allowed"
        raise GhostHandsError(f"Port {port}: {cause}. Choose another with --port.") from error


def _refuse(connection: ServerConnection, request: Request) -> Response | None:
    reason = refusal(request.headers.get_all("Host"), request.headers.get_all("Origin"))
    return connection.respond(HTTPStatus.FORBIDDEN, reason + "\n") if reason else None


def _confine(_connection: ServerConnection, _request: Request, response: Response) -> None:
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY


def _silence() -> contextlib.AbstractContextManager[object]:
    return contextlib.redirect_stdout(io.StringIO())
