"""What guards the console besides its origin: a content policy, and on a network a token."""

import hmac
import ipaddress
import os
import re
from collections.abc import Iterable, Sequence
from urllib.parse import parse_qs

from gh_core.errors import GhostHandsError
from gh_core.web.origins import LOOPBACK, foreign_origin

TOKEN_VARIABLE = "GHOSTHANDS_TOKEN"
_COOKIE = "ghosthands_token"

# viser's page connects to whatever server its `?websocket=` parameter names, and runs the scripts that it is sent.
# `connect-src` closes that way into our origin, and `frame-ancestors` stops a site from stealing clicks.
CONTENT_SECURITY_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "connect-src 'self' blob: data:; frame-ancestors 'none'"
)


def token_for(host: str) -> str:
    """The secret that a console on this address asks for. It is no parameter, since any node can read those."""
    try:
        ipaddress.IPv4Address(host)
    except ValueError:
        raise GhostHandsError(
            f"Host {host!r}: give one of this machine's IPv4 addresses, or 0.0.0.0 for all."
        ) from None
    token = os.environ.get(TOKEN_VARIABLE, "")
    if host != LOOPBACK and not re.fullmatch(r"[\w-]{16,256}", token, re.ASCII):
        raise GhostHandsError(
            f"A console on {host} needs a secret of 16 to 256 letters, digits, - and _. "
            f"Set one with: export {TOKEN_VARIABLE}=$(openssl rand -hex 16)"
        )
    return "" if host == LOOPBACK else token


def offers_token(path: str, token: str) -> bool:
    return _has(parse_qs(path.partition("?")[2]).get("token", ()), token)


def cookie_for(token: str) -> str:
    return f"{_COOKIE}={token}; Path=/; HttpOnly; SameSite=Strict"


def network_refusal(hosts: Sequence[str], origins: Sequence[str], cookies: Sequence[str], token: str) -> str:
    """Why a request is refused. A console on a network has any name, so the token takes the place of that check."""
    pairs = (part.strip().partition("=") for header in cookies for part in header.split(";"))
    if len(hosts) != 1 or not _has((value for name, _, value in pairs if name == _COOKIE), token):
        return "The console needs its token. Open it as /?token=THE_TOKEN."
    return foreign_origin(hosts[0], origins)


def _has(candidates: Iterable[str], token: str) -> bool:
    return any(hmac.compare_digest(candidate.encode(errors="replace"), token.encode()) for candidate in candidates)
