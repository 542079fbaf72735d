# What the hand mapping is doing, for the operator.

std_msgs/Header header
string state    # "no_camera", "no_hand", "calibrating", "driving", "clutched" or "holding".
string advice   # Why, and what to do next, in one sentence.
float32 pinch   # 0 with the fingers apart, 1 with the tips together.
bool closed     # Whether the hand asks for a closed gripper.
