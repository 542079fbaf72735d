"""The simulated cameras, and what they see."""
