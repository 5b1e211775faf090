rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 32385628578
  files:
  - duration:
      nanoseconds: 32385628578
    message_count: 346
    path: yard.mcap
    starting_time:
      nanoseconds_since_epoch: 7553798556
  message_count: 346
  relative_file_paths:
  - yard.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 7553798556
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 211
    topic_metadata:
      name: /tf
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 1
    topic_metadata:
      name: /route_graph
      offered_qos_profiles: ''
      serialization_format: cdr
      type: visualization_msgs/msg/MarkerArray
      type_description_hash: 
        RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
  - message_count: 4
    topic_metadata:
      name: /compute_and_track_route/_action/status
      offered_qos_profiles: ''
      serialization_format: cdr
      type: action_msgs/msg/GoalStatusArray
      type_description_hash: 
        RIHS01_6c1684b00f177d37438febe6e709fc4e2b0d4248dca4854946f9ed8b30cda83e
  - message_count: 126
    topic_metadata:
      name: /compute_and_track_route/_action/feedback
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/ComputeAndTrackRouteFeedbackMessage
      type_description_hash: 
        RIHS01_8fa07728fbd385810b944106a734215a3b83a6eb59412b8b64f2228ca7ca8321
  - message_count: 3
    topic_metadata:
      name: /plan
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/Path
      type_description_hash: 
        RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b
  - message_count: 1
    topic_metadata:
      name: /rosout
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rcl_interfaces/msg/Log
      type_description_hash: 
        RIHS01_e28ce254ca8abc06abf92773b74602cdbf116ed34fbaf294fb9f81da9f318eac
  version: 8
