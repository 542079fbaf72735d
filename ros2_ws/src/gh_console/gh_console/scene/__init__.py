"""The parts of the 3D view. Each has `draw()`, which sends only what changed."""
