"""The page for watching a practice run. It needs no ROS graph."""
