"""The ROS boundary: messages to and from plain types, and what every node shares."""
