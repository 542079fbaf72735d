"""The lockstep environment, synthetic demonstrators and evaluation."""
