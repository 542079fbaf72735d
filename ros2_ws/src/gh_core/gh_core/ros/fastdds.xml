<?xml version="1.0" encoding="UTF-8"?>
<!--
  A request can arrive before the server has discovered where the reply goes. The server then waits this long, and
  drops the reply. The default of 0.1 s is less than the second after which a lost announcement is sent again.
-->
<profiles xmlns="http://www.eprosima.com">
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
