"""Object poses from the wrist camera."""
