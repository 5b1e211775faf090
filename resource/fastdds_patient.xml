<?xml version="1.0" encoding="UTF-8"?>
<!-- fastdds.xml, and patience with new clients. Fast DDS reads one file and has no includes.
     A new client can send a request before the server has discovered where the reply must go.
     By default the server drops that reply after 0.1 s, and discovery may take a second or two. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="xar_ros" is_default_profile="true">
    <rtps><builtin><discovery_config>
      <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
    </discovery_config></builtin></rtps>
  </participant>
  <data_writer profile_name="service">
    <qos>
      <reliability>
        <kind>RELIABLE</kind>
        <max_blocking_time><sec>5</sec></max_blocking_time>
      </reliability>
    </qos>
  </data_writer>
</profiles>
