"""Rendered hands, with exact labels."""
