<?xml version="1.0"?>
<!-- A four-axis gantry with parallel fingers. The joints read the fingertips' position and yaw directly.
     Only the simulator reads the masses, friction and effort limits. -->
<robot name="gantry">
  <material name="frame"><color rgba="0.62 0.65 0.70 1"/></material>
  <material name="hand"><color rgba="0.22 0.25 0.31 1"/></material>
  <material name="finger"><color rgba="0.90 0.91 0.93 1"/></material>

  <link name="table">
    <inertial>
      <mass value="0"/>
      <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="bridge">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="1.2"/>
      <inertia ixx="0.081" iyy="0.00032" izz="0.081" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.04 0.9 0.04"/></geometry><material name="frame"/></visual>
  </link>
  <link name="carriage">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.8"/>
      <inertia ixx="0.00065" iyy="0.00065" izz="0.00065" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.07 0.07 0.07"/></geometry><material name="hand"/></visual>
  </link>
  <link name="column">
    <inertial>
      <origin xyz="0 0 0.6"/>
      <mass value="0.9"/>
      <inertia ixx="0.037" iyy="0.037" izz="0.00014" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.6"/><geometry><box size="0.03 0.03 0.7"/></geometry><material name="frame"/></visual>
  </link>
  <link name="flange">
    <inertial>
      <origin xyz="0 0 0.23"/>
      <mass value="0.4"/>
      <inertia ixx="0.003" iyy="0.003" izz="0.0052" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.035 0 0.235"/><geometry><box size="0.1 0.03 0.025"/></geometry><material name="hand"/></visual>
  </link>
  <link name="hand">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.00031" iyy="7.3e-05" izz="0.00026" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.018 0.1 0.016"/></geometry><material name="hand"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><box size="0.018 0.1 0.016"/></geometry></collision>
    <visual><origin xyz="0 0 -0.08"/><geometry><box size="0.018 0.018 0.15"/></geometry><material name="hand"/></visual>
  </link>
  <link name="left_finger">
    <inertial>
      <origin xyz="0 -0.004 0.043"/>
      <mass value="0.05"/>
      <inertia ixx="2.1e-05" iyy="2.1e-05" izz="1.3e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.004 0.043"/><geometry><box size="0.016 0.008 0.07"/></geometry><material name="finger"/></visual>
    <collision><origin xyz="0 -0.004 0.043"/><geometry><box size="0.016 0.008 0.07"/></geometry></collision>
  </link>
  <link name="right_finger">
    <inertial>
      <origin xyz="0 0.004 0.043"/>
      <mass value="0.05"/>
      <inertia ixx="2.1e-05" iyy="2.1e-05" izz="1.3e-06" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.004 0.043"/><geometry><box size="0.016 0.008 0.07"/></geometry><material name="finger"/></visual>
    <collision><origin xyz="0 0.004 0.043"/><geometry><box size="0.016 0.008 0.07"/></geometry></collision>
  </link>
  <link name="tcp">
    <inertial>
      <mass value="0"/>
      <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="x_joint" type="prismatic">
    <parent link="table"/>
    <child link="bridge"/>
    <origin xyz="0 0 0.88" rpy="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.4" upper="0.4" effort="80" velocity="1"/>
    <dynamics damping="4" friction="0.8"/>
  </joint>
  <joint name="y_joint" type="prismatic">
    <parent link="bridge"/>
    <child link="carriage"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.4" upper="0.4" effort="60" velocity="1"/>
    <dynamics damping="3" friction="0.6"/>
  </joint>
  <joint name="z_joint" type="prismatic">
    <parent link="carriage"/>
    <child link="column"/>
    <origin xyz="0 0 -0.88" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="0.6" effort="70" velocity="1"/>
    <dynamics damping="3" friction="0.5"/>
  </joint>
  <joint name="yaw_joint" type="revolute">
    <parent link="column"/>
    <child link="flange"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.1" upper="3.1" effort="2" velocity="6"/>
    <dynamics damping="0.01" friction="0.008"/>
  </joint>
  <!-- The force sensor sits in this joint. From here on, z points down. -->
  <joint name="wrist_sensor" type="fixed">
    <parent link="flange"/>
    <child link="hand"/>
    <origin xyz="0 0 0.068" rpy="3.141592653589793 0 0"/>
  </joint>
  <joint name="left_finger_joint" type="prismatic">
    <parent link="hand"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.04" effort="40" velocity="0.12"/>
  </joint>
  <joint name="right_finger_joint" type="prismatic">
    <parent link="hand"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="40" velocity="0.12"/>
    <mimic joint="left_finger_joint"/>
  </joint>
  <joint name="tcp_joint" type="fixed">
    <parent link="hand"/>
    <child link="tcp"/>
    <origin xyz="0 0 0.068" rpy="0 0 0"/>
  </joint>
</robot>
