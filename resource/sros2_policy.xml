<?xml version="1.0" encoding="UTF-8"?>
<!-- Who may do what under SROS2; docs/ros.md shows its use. For a robot in a namespace, copy this
     file and put the namespace into each ns.

     /xar/robot is for the nodes of the launch files. /xar/operator is for Client: it may talk to
     the robot and send it off, but not drive it by `act`, replace its atlas or pose as a node.

     sros2 takes a comment among the enclaves for an enclave, so put none there. -->
<policy version="0.2.0">
  <enclaves>
    <enclave path="/xar/robot">
      <profiles>
        <profile ns="/" node="*">
          <topics publish="ALLOW" subscribe="ALLOW">
            <topic>xar/*</topic>
            <topic>*/roll_call</topic>
            <topic>/diagnostics</topic>
            <topic>/parameter_events</topic>
          </topics>
          <topics publish="ALLOW">
            <topic>/rosout</topic>
          </topics>
          <topics subscribe="ALLOW">
            <topic>/clock</topic>
            <topic>amcl_pose</topic>
            <topic>tf</topic>
            <topic>tf_static</topic>
            <topic>plan</topic>
            <topic>navigate_to_pose/_action/status</topic>
            <topic>navigate_through_poses/_action/status</topic>
            <topic>follow_path/_action/status</topic>
            <topic>spin/_action/status</topic>
            <topic>backup/_action/status</topic>
            <topic>drive_on_heading/_action/status</topic>
          </topics>
          <services reply="ALLOW" request="ALLOW">
            <service>xar/*</service>
          </services>
          <services reply="ALLOW">
            <service>~/*_parameter*</service>
            <service>~/get_type_description</service>
          </services>
          <services request="ALLOW">
            <service>navigate_to_pose/_action/*</service>
            <service>follow_path/_action/*</service>
            <service>compute_path_to_pose/_action/*</service>
            <service>navigate_through_poses/_action/cancel_goal</service>
            <service>spin/_action/cancel_goal</service>
            <service>backup/_action/cancel_goal</service>
            <service>drive_on_heading/_action/cancel_goal</service>
            <service>global_costmap/get_costmap</service>
          </services>
        </profile>
      </profiles>
    </enclave>
    <enclave path="/xar/operator">
      <profiles>
        <profile ns="/" node="*">
          <topics publish="ALLOW">
            <topic>xar/heard</topic>
            <topic>/rosout</topic>
            <topic>/parameter_events</topic>
          </topics>
          <topics subscribe="ALLOW">
            <topic>xar/*</topic>
            <topic>~/roll_call</topic>
            <topic>/diagnostics</topic>
          </topics>
          <services request="ALLOW">
            <service>xar/*</service>
          </services>
          <services reply="ALLOW">
            <service>~/*_parameter*</service>
            <service>~/get_type_description</service>
          </services>
          <actions call="DENY">
            <action>xar/act</action>
            <action>xar/learn</action>
          </actions>
        </profile>
      </profiles>
    </enclave>
  </enclaves>
</policy>
