rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 39270939831
  files:
  - duration:
      nanoseconds: 39270939831
    message_count: 794
    path: reroute.mcap
    starting_time:
      nanoseconds_since_epoch: 1799063216885218955
  message_count: 794
  relative_file_paths:
  - reroute.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1799063216885218955
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 672
    topic_metadata:
      name: /robot1/tf
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 32
    topic_metadata:
      name: /robot1/plan
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/Path
      type_description_hash: 
        RIHS01_1957a5bb3cee5da65c4e52e52b65a93df227efce4c20f8458b36e73066ca334b
  - message_count: 21
    topic_metadata:
      name: /robot1/global_costmap/costmap_updates
      offered_qos_profiles: ''
      serialization_format: cdr
      type: map_msgs/msg/OccupancyGridUpdate
      type_description_hash: 
        RIHS01_c4095b0be2e4363f8978a1570e0293ee093436f1e1c61d99b48502ac317025e8
  - message_count: 1
    topic_metadata:
      name: /robot1/map
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  - message_count: 64
    topic_metadata:
      name: /robot1/behavior_tree_log
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav2_msgs/msg/BehaviorTreeLog
      type_description_hash: 
        RIHS01_9335ecb688a4f61b7eb82a7c10f23eea5f4e8bbdb7edfa048e3539aa928f51b7
  - message_count: 1
    topic_metadata:
      name: /robot1/global_costmap/costmap
      offered_qos_profiles: ''
      serialization_format: cdr
      type: nav_msgs/msg/OccupancyGrid
      type_description_hash: 
        RIHS01_8d348150c12913a31ee0ec170fbf25089e4745d17035792a1ba94d6f0bc0cfc7
  - message_count: 1
    topic_metadata:
      name: /robot1/tf_static
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 2
    topic_metadata:
      name: /robot1/navigate_to_pose/_action/status
      offered_qos_profiles: ''
      serialization_format: cdr
      type: action_msgs/msg/GoalStatusArray
      type_description_hash: 
        RIHS01_6c1684b00f177d37438febe6e709fc4e2b0d4248dca4854946f9ed8b30cda83e
  version: 8
