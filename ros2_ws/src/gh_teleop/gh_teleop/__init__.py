"""Hand landmarks to gripper commands."""
