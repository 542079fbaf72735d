from gh_bringup import options
from gh_bringup.graphs import CAMERA
from gh_bringup.sitting import sit


def camera(
    camera: options.CameraOption = "0",
    tracker: options.TrackerOption = "mediapipe",
    hand_model: options.HandModelOption = "",
    duration: options.DurationOption = 0.0,
    subnet: options.SubnetOption = False,
) -> None:
    """Run only the hand tracker, for a `teleop --remote-hand` on another machine."""
    sit(CAMERA, locals())
