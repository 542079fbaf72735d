# A UR5e on ros2_control, with a Robotiq 2F-85 and a RealSense on its wrist. It has never met that hardware.
# Names and types are those of the drivers' Jazzy defaults. Measure base, home and hand_eye on your own table.
format_version: 1
name: ur5e

# From `xacro my_cell.urdf.xacro > ur5e.urdf`. Add a fixed link `tcp` between the fingertips, with z pointing out of
# the gripper and the fingers closing along y.
urdf: ur5e.urdf
base: {xyz: [-0.55, 0.0, 0.0]}
tool_frame: tcp
joints: [shoulder_pan_joint, shoulder_lift_joint, elbow_joint, wrist_1_joint, wrist_2_joint, wrist_3_joint]
home: [-0.2, 0.0, 0.4, 0.0]

gripper:
  joint: robotiq_85_left_knuckle_joint
  travel: [[0.7929, 0.0], [0.6, 0.022], [0.4, 0.045], [0.2, 0.066], [0.0, 0.085]]  # rad and m, by its linkage.
  max_opening: 0.085
  default_force: 20.0
  max_force: 50.0

limits:
  lower: [-0.25, -0.3, 0.025]  # This gripper's fingertips move down as they close.
  upper: [0.25, 0.3, 0.45]
  yaw: 2.4
  speed: 0.25
  acceleration: 2.0
  yaw_speed: 1.5
  yaw_acceleration: 10.0
  command_timeout: 0.2
  force: 40.0

hand_eye: {frame: camera_color_optical_frame, xyz: [0.07, 0.0, -0.16], rpy: [0.0, 0.0, 1.5708]}

# Start the camera with: ros2 launch realsense2_camera rs_launch.py align_depth.enable:=true enable_sync:=true
topics:
  joint_states: /joint_states
  wrench: /force_torque_sensor_broadcaster/wrench
  depth: /camera/camera/aligned_depth_to_color/image_raw
  colour: /camera/camera/color/image_raw
  camera_info: /camera/camera/aligned_depth_to_color/camera_info
  arm_command: /scaled_joint_trajectory_controller/joint_trajectory
  gripper_command: /robotiq_gripper_controller/gripper_cmd

drivers: {arm: trajectory, gripper: action, wrench_frame: tool0}
