"""Practised skills. Their order of steps is given; how each step is done is learned."""
