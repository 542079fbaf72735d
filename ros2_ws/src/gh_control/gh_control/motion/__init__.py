"""From a requested pose to a path that keeps within the robot's limits."""
