"""Checking and mending labels."""
