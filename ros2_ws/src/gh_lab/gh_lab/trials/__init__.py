"""What the nodes that run a policy through its layouts have in common."""
