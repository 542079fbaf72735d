"""Poses, robot profiles, tasks, errors and the helpers that every node shares."""
