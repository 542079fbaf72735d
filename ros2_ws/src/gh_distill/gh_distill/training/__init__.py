"""From label stores to weights."""
