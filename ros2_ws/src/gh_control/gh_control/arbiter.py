"""Who is driving: the highest-ranking source whose request is still fresh."""

import math

from gh_core.clock import nanoseconds
from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import is_finite
from gh_core.state import Command, Source

RANKING = (Source.POINTER, Source.HAND, Source.SYNTHETIC, Source.POLICY)
"""A person outranks a policy, and a deliberate click outranks a hand that happens to be in view."""
PEOPLE = RANKING[:2]


class Arbiter:
    def __init__(self, timeout: float) -> None:
        self._timeout = nanoseconds(timeout)
        self._requests: dict[Source, tuple[int, Command]] = {}
        self.reserved = False
        """For a person who was stopped while driving. No policy is chosen until somebody else has been."""
        self.taken_over = False
        """By a person who will say when they hand back. No policy is chosen meanwhile, however late their requests."""

    def offer(self, request: Command, now: int) -> None:
        """Freshness counts from arrival, so the sender's clock need not agree with ours."""
        if request.source not in RANKING:
            raise GhostHandsError(f"Ignored a request from {request.source}; use {', '.join(RANKING)}.")
        numbers = (request.opening, request.grip_force, request.contact_force, request.compliance)
        if not (is_finite(request.transform) and all(map(math.isfinite, numbers))):
            raise GhostHandsError(f"Ignored a request from {request.source} that holds NaN or infinity.")
        self._requests[request.source] = (now, request)

    def choose(self, now: int) -> Command | None:
        barred = Source.POLICY if self.reserved or self.taken_over else None
        for source in RANKING:
            if source in self._requests and source is not barred:
                arrived, request = self._requests[source]
                if now - arrived <= self._timeout:
                    self.reserved = False
                    return request
        return None

    def clear(self) -> None:
        self._requests.clear()
