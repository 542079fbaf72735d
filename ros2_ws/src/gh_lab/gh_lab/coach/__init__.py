"""Correcting a policy while it runs."""
