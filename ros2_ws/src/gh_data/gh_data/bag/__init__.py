"""rosbag2 folders, read and written without rosbag2, which has no wheels."""
