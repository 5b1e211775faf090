<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile of a program that uses Client: nodes that start later find it sooner. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="xar_ros" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
