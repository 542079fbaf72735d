<?xml version="1.0"?>
<package format="3">
  <name>gh_distill</name>
  <version>0.1.0</version>
  <description>Data, review, training and sweeps for the small fingertip tracker.</description>
  <maintainer email="maintainers@ghosthands.invalid">GhostHands maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- Libraries from pip are listed in the repository's pyproject.toml. -->
  <exec_depend>gh_core</exec_depend>
  <exec_depend>gh_perception</exec_depend>
  <exec_depend>gh_teleop</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
