"""An episode on the policy's 10 Hz grid: what a training set holds, and what a policy learns from."""

from dataclasses import dataclass

from gh_core.state import Command, Observation


@dataclass(frozen=True)
class Demonstration:
    name: str
    seed: int | None
    """Of the layout, where it is known."""
    observations: tuple[Observation, ...]
    actions: tuple[Command, ...]
    """For each observation, what the driver asked for in reply.

    That is the request, not the applied command: limits and injected noise change only the latter.
    """
