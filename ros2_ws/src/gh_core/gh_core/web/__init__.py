"""What every local page needs."""
