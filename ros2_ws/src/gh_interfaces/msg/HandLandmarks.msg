# One camera frame's hand. Also sent when there is no hand or no camera, so that silence means a dead tracker.

uint8 TRACKED=0
uint8 NO_HAND=1
uint8 NO_CAMERA=2

std_msgs/Header header  # Stamped when the frame was captured.
uint8 state
string detail           # Why there is no hand or no camera, for people. May be empty.
string handedness       # "left" or "right" as the tracker saw it; a mirrored picture swaps them. Empty if unknown.
float32 confidence      # 0 to 1. Teleoperation ignores a frame below 0.5, unless it is 0, which means not stated.
uint32 image_width
uint32 image_height

# MediaPipe's 21 landmarks in its order, three numbers each. Valid only when TRACKED.
float32[63] pixels      # x right and y down in the frame as delivered; z away from the camera, at x's scale.
float32[63] metres      # The same axes, about the hand's centre. Zero if unknown.
