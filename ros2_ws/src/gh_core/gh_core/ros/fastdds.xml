<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com">
  <!--
    A killed node's services look available until its lease is over, by default for 20 s. A client that has not yet
    matched the next node then sends its request to nobody, and it is never sent again. Matching is slow just then:
    the next node takes the same shared-memory port, and peers write to the old one until they find it dead.
    After a node's death, the supervisor waits out this lease before it lets another graph start.
  -->
  <participant profile_name="node" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseDuration>
            <sec>2</sec>
            <nanosec>500000000</nanosec>
          </leaseDuration>
          <leaseAnnouncement>
            <sec>0</sec>
            <nanosec>500000000</nanosec>
          </leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <!--
    A request can arrive before the server has discovered where the reply goes. The server then waits this long, and
    drops the reply. The default of 0.1 s is less than the second after which a lost announcement is sent again.
  -->
  <data_writer profile_name="service">
    <qos>
      <reliability>
        <max_blocking_time>
          <sec>5</sec>
        </max_blocking_time>
      </reliability>
    </qos>
  </data_writer>
</profiles>
