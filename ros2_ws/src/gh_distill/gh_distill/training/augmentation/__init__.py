"""From stored samples to a randomly changed batch."""
