"""The page's panels. Each has `draw()`, which sends only what changed."""
