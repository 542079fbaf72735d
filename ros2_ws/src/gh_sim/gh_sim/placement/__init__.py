"""Where the objects start."""
