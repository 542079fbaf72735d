"""viser's server without its defaults: any address, any origin, a share tunnel, and the next port if one is taken."""

import asyncio
import contextlib
import io
import logging
import socket
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any
from unittest import mock

import viser
import websockets.asyncio.server
from viser._messages import RunJavascriptMessage
from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from gh_console.web import guard
from gh_core.errors import GhostHandsError
from gh_core.web.origins import LOOPBACK, refusal
from gh_core.web.sockets import listen

MAX_MESSAGE_BYTES = 2 << 20
"""From a page. A larger one closes its socket before it is read."""

Handler = Callable[[ServerConnection], Awaitable[None]]


class LocalServer(viser.ViserServer):
    """Port 0 takes any free one."""

    def __init__(self, port: int, host: str = LOOPBACK) -> None:
        self._token = token = guard.token_for(host)
        self._routes: dict[str, Handler] = {}
        listener, guarded = listen(host, port), []
        # A browser's spare connection or a port check closes without a request, which websockets logs as a crash.
        logging.getLogger("websockets.server").addFilter(lambda record: record.msg != "opening handshake failed")

        def guarded_serve(handler: Any, _host: str, _port: int, *, process_request: Any, **options: Any) -> serve:
            def check(connection: ServerConnection, request: Request) -> Any:
                if refused := _screen(connection, request, token):
                    return refused
                if request.path in self._routes and "Upgrade" not in request.headers:  # A page asks if we are back.
                    return connection.respond(HTTPStatus.NO_CONTENT, "")
                return process_request(connection, request)

            async def dispatch(connection: ServerConnection) -> None:
                path = connection.request.path.partition("?")[0] if connection.request else ""
                await self._routes.get(path, handler)(connection)

            guarded.append(True)
            options["max_size"] = MAX_MESSAGE_BYTES
            return serve(dispatch, sock=listener, process_request=check, process_response=_confine, **options)

        # viser has no hook for requests, so its one call of `serve` is wrapped. Its banner would spoil `--json`.
        with mock.patch.object(websockets.asyncio.server, "serve", guarded_serve), _silence():
            super().__init__(host=host, port=port, label="GhostHands", verbose=False)
        if not guarded:
            self.stop()
            listener.close()
            raise GhostHandsError(
                f"viser {viser.__version__}: cannot be guarded against other sites. Install viser 1.1."
            )
        _set_only_in_loop(self._websock_server.get_message_buffer().message_event, self.get_event_loop())

    @property
    def url(self) -> str:
        """It names the token's variable, and never holds the token, since it is logged."""
        host = socket.gethostname() if self.get_host() == "0.0.0.0" else self.get_host()
        return f"http://{host}:{self.get_port()}" + (f"/?token=${guard.TOKEN_VARIABLE}" if self._token else "")

    def request_share_url(self, verbose: bool = True) -> None:
        """Refused. Hiding the button is not enough, since the page can still send the request."""

    def disconnect_share_url(self) -> None:
        """There is never a tunnel to close."""

    def route(self, path: str, handler: Handler) -> None:
        """Serves a WebSocket of our own, behind the same checks as viser's. The handler runs on the server's thread."""
        self._routes[path] = handler

    def run_in_every_page(self, script: str) -> None:
        """Runs each time a page connects or reconnects."""
        self._websock_server.queue_message(RunJavascriptMessage(script))

    def stop(self) -> None:
        with _silence():
            super().stop()


def _screen(connection: ServerConnection, request: Request, token: str) -> Response | None:
    """The answer to a request that is not to reach viser."""
    hosts, origins, cookies = map(request.headers.get_all, ("Host", "Origin", "Cookie"))
    if token and guard.offers_token(request.path, token):
        # A page that moves on by itself. After a redirect from another site's link, a strict cookie is not sent.
        welcome = connection.respond(HTTPStatus.OK, "")
        welcome.headers.update({"Set-Cookie": guard.cookie_for(token), "Refresh": "0; url=/"})
        return welcome
    reason = guard.network_refusal(hosts, origins, cookies, token) if token else refusal(hosts, origins)
    return connection.respond(HTTPStatus.FORBIDDEN, reason + "\n") if reason else None


def _confine(_connection: ServerConnection, _request: Request, response: Response) -> None:
    response.headers["Content-Security-Policy"] = guard.CONTENT_SECURITY_POLICY


def _set_only_in_loop(event: asyncio.Event, loop: asyncio.AbstractEventLoop) -> None:
    """viser wakes its sender twice for an update: from the caller's thread, and then through the loop.

    An `asyncio.Event` is not thread-safe. If the first call comes just as the sender begins to wait, the event stays
    set and wakes nobody again, so the page freezes. The second call is enough.
    """

    def set_in_loop() -> None:
        with contextlib.suppress(RuntimeError):  # This thread has no loop.
            if asyncio.get_running_loop() is loop:
                asyncio.Event.set(event)

    event.set = set_in_loop  # type: ignore[method-assign]


def _silence() -> contextlib.AbstractContextManager[object]:
    return contextlib.redirect_stdout(io.StringIO())
