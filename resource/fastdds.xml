<?xml version="1.0" encoding="UTF-8"?>
<!-- A process that starts often misses one that is already running, until that announces itself
     again. By default it does so every 3 s. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="xar_ros" is_default_profile="true">
    <rtps><builtin><discovery_config>
      <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
    </discovery_config></builtin></rtps>
  </participant>
</profiles>
