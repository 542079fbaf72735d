"""The review page and the dashboard."""
