"""Hand landmarks from frames, and object poses from the wrist camera."""
