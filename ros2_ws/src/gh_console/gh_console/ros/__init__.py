"""The console's side of the ROS boundary."""
