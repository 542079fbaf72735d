"""The node graphs and the `ghosthands` command."""
