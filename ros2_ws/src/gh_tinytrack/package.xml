<?xml version="1.0"?>
<package format="3">
  <name>gh_tinytrack</name>
  <version>0.1.0</version>
  <description>C++ inference for the small fingertip tracker, and its trained weights.</description>
  <maintainer email="maintainers@ghosthands.invalid">GhostHands maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>cmake</buildtool_depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
