# Every object seen since the last reset, at its last known pose.

std_msgs/Header header  # The stamp of the wrist image.
SceneObject[] objects
