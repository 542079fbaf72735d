import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.time import Time
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Float64MultiArray, Header
from trajectory_msgs.msg import JointTrajectory

from gh_bringup.doctor.findings import examine
from gh_bringup.doctor.survey import Survey, Topic
from gh_core.robot import Drivers, load_robot


def test_with_nothing_running_it_says_what_to_start(ghosthands, ros_domain):
    result = ghosthands("doctor", "--seconds=1")
    assert result.returncode == 0
    assert f"ROS domain {ros_domain}: no node is running. Start `ghosthands teleop`" in result.stdout


def test_it_finds_each_fault_of_a_badly_set_up_driver(doctor, live):
    node, latched = live.probe, QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    states = node.create_publisher(JointState, "joint_states", qos_profile_sensor_data)
    node.create_subscription(JointState, "joint_states", print, 10)
    node.create_timer(0.2, lambda: states.publish(JointState(name=["axis_1", "x_joint"], position=[0.0, 0.0])))
    colours = node.create_publisher(Image, "wrist_camera/color/image_raw", 10)
    pixel = {"width": 1, "height": 1, "step": 3, "encoding": "rgb8", "data": [0, 0, 0]}

    def film():
        stamp = Time(nanoseconds=node.get_clock().now().nanoseconds + 5 * 10**9).to_msg()
        colours.publish(Image(header=Header(stamp=stamp), **pixel))

    node.create_timer(0.03, film)
    node.create_publisher(Image, "camera/depth", 10)
    node.create_subscription(JointTrajectory, "gripper_controller/joint_trajectory", print, latched)
    node.create_subscription(Float64MultiArray, "arm_controller/joint_trajectory", print, 10)

    faults = (
        "/wrist/wrench: nothing publishes it. Start its driver, or set topics.wrench to its name, or to null.",
        "set topics.depth to one of /camera/depth",
        "/joint_states: slow",
        "/joint_states: QoS mismatch: probe cannot hear probe: best effort",
        "/gripper_controller/joint_trajectory: QoS mismatch: probe cannot hear controller: volatile",
        "color/image_raw: clock skew: its stamps are",
        "y_joint, z_joint, yaw_joint, left_finger_joint not reported. The drivers report axis_1, x_joint",
        "its driver takes std_msgs/msg/Float64MultiArray. Set drivers.arm",
    )
    assert doctor(lambda said: all(words in said["problem"] for words in faults)).returncode == 1


def test_one_simulator_is_healthy_and_two_are_not(doctor, live):
    live.node("gh_sim.node")
    live.wait_until_up("sim")
    assert doctor(lambda said: said["problem"] == "" and "/sim" in said["ok"]).returncode == 0
    live.node("gh_sim.node")
    assert doctor(lambda said: "2 simulators are running in one domain" in said["problem"]).returncode == 1


@pytest.mark.parametrize("namespace", ["", "left"])
def test_a_simulator_beside_a_real_arm_is_a_problem(namespace):
    root, robot = f"/{namespace}".rstrip("/"), load_robot().model_copy(update={"drivers": Drivers()})
    survey = Survey(0, [f"{root}/sim"], {f"{root}/joint_states": Topic(publishers=["sim"])})
    assert any("a real arm's domain" in finding.text for finding in examine(survey, robot, namespace))
