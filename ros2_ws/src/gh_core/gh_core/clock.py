"""Stamps are integer nanoseconds, so that comparing them is exact. Durations in settings are seconds."""

SECOND = 1_000_000_000

CONTROL_RATE = 30
"""Commands, joint states and wrench, Hz."""

POLICY_RATE = 10
"""Wrist camera, scene and policy, Hz."""

POLICY_PERIOD = SECOND // POLICY_RATE
REPLAY_RATES = (0.01, 100)
"""The least and the most recorded seconds for each wall second."""


def nanoseconds(duration: float) -> int:
    return round(duration * SECOND)


def seconds(duration: int) -> float:
    return duration / SECOND
