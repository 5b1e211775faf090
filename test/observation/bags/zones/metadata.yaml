rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 39068233460
  files:
  - duration:
      nanoseconds: 39068233460
    message_count: 828
    path: zones.mcap
    starting_time:
      nanoseconds_since_epoch: 1799063307247666776
  message_count: 828
  relative_file_paths:
  - zones.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1799063307247666776
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /keepout_filter_mask
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  - message_count: 1
    topic_metadata:
      name: /keepout_costmap_filter_info
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/CostmapFilterInfo
      type_description_hash: 
        RIHS01_61ce391bf7690f76a331c01c9d5ce8ca71e6c99273b9fb75e48380f05c6dfdc8
  - message_count: 2
    topic_metadata:
      name: /navigate_to_pose/_action/status
      offered_qos_profiles: ''
      serialization_format: cdr
      type: action_msgs/msg/GoalStatusArray
      type_description_hash: 
        RIHS01_6c1684b00f177d37438febe6e709fc4e2b0d4248dca4854946f9ed8b30cda83e
  - message_count: 61
    topic_metadata:
      name: /behavior_tree_log
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/BehaviorTreeLog
      type_description_hash: 
        RIHS01_9335ecb688a4f61b7eb82a7c10f23eea5f4e8bbdb7edfa048e3539aa928f51b7
  - message_count: 1
    topic_metadata:
      name: /speed_filter_mask
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  - message_count: 1
    topic_metadata:
      name: /speed_costmap_filter_info
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/CostmapFilterInfo
      type_description_hash: 
        RIHS01_61ce391bf7690f76a331c01c9d5ce8ca71e6c99273b9fb75e48380f05c6dfdc8
  - message_count: 2
    topic_metadata:
      name: /speed_limit
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/SpeedLimit
      type_description_hash: 
        RIHS01_83d8e4e842559f4d9a988b19d31b162216ec738536389f98438d1a166f91845a
  - message_count: 1
    topic_metadata:
      name: /map
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  - message_count: 700
    topic_metadata:
      name: /tf
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 32
    topic_metadata:
      name: /plan
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/Path
      type_description_hash: 
        RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b
  - message_count: 1
    topic_metadata:
      name: /tf_static
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 25
    topic_metadata:
      name: /global_costmap/costmap
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  version: 8
