"""Labelled pictures of hands: where they come from, and how they are kept."""
