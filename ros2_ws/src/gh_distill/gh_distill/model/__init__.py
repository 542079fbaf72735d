"""The two networks, and the files that they are exported to."""
