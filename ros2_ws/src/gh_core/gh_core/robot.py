"""A robot profile: a URDF and one YAML file with joints, limits, topic names and hand-eye calibration."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, Transform, make_transform
from gh_core.settings import Settings, load_yaml, locate

Vector = tuple[float, float, float]


class Gripper(Settings):
    joint: str
    """The driven finger's joint. The opening is twice its position."""
    max_opening: PositiveFloat
    default_force: PositiveFloat
    max_force: PositiveFloat


class Limits(Settings):
    """For the tool, in the table frame. SI units."""

    lower: Vector
    upper: Vector
    yaw: float = Field(gt=0, lt=3.1)
    """Either way from zero. Under half a turn, so a quaternion always says which way round."""
    speed: PositiveFloat
    acceleration: PositiveFloat
    yaw_speed: PositiveFloat
    yaw_acceleration: PositiveFloat
    command_timeout: PositiveFloat

    def clamp(self, pose: Pose) -> Pose:
        """The nearest pose inside the workspace."""
        (x0, y0, z0), (x1, y1, z1) = self.lower, self.upper
        return Pose(
            min(max(pose.x, x0), x1),
            min(max(pose.y, y0), y1),
            min(max(pose.z, z0), z1),
            min(max(pose.yaw, -self.yaw), self.yaw),
        )


class ServoGains(Settings):
    """One value for each arm joint."""

    stiffness: tuple[PositiveFloat, ...]
    damping: tuple[PositiveFloat, ...]
    trim: tuple[PositiveFloat, ...]
    """The most effort that the integral term may add."""


class HandEye(Settings):
    """The wrist camera's optical frame in the tool frame."""

    frame: str
    xyz: Vector
    rpy: Vector

    def transform(self) -> Transform:
        return make_transform(self.xyz, self.rpy)


class DriverTopics(Settings):
    joint_states: str = "joint_states"
    wrench: str = "wrist/wrench"
    depth: str = "wrist_camera/depth/image_raw"
    colour: str = "wrist_camera/color/image_raw"
    camera_info: str = "wrist_camera/depth/camera_info"
    segmentation: str = "wrist_camera/segmentation"
    arm_command: str = "arm_controller/joint_trajectory"
    gripper_command: str = "gripper_controller/joint_trajectory"


class Robot(Settings):
    format_version: Literal[1] = 1
    name: str
    urdf: Path
    tool_frame: str
    joints: tuple[str, ...] = Field(min_length=1)
    home: Pose
    """Where every episode starts. From here the wrist camera must see the whole table."""
    gripper: Gripper
    limits: Limits
    servo: ServoGains
    hand_eye: HandEye
    topics: DriverTopics = DriverTopics()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key, gains in self.servo:
            if len(gains) != len(self.joints):
                raise ValueError(f"servo.{key} has {len(gains)} values for {len(self.joints)} joints")
        if self.limits.clamp(self.home) != self.home:
            raise ValueError("home lies outside limits.lower, limits.upper or limits.yaw")
        return self


def load_robot(name_or_path: str | Path = "gantry") -> Robot:
    path = locate(name_or_path, Path(__file__).parent / "robots", "robot profile")
    robot = load_yaml(path, Robot)
    urdf = (path.parent / robot.urdf.expanduser()).resolve()
    if not urdf.is_file():
        raise GhostHandsError(f"{path}: urdf: {urdf} does not exist. The path is relative to the profile.")
    return robot.model_copy(update={"urdf": urdf})
