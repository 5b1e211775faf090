rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 70487938941
  files:
  - duration:
      nanoseconds: 70487938941
    message_count: 978
    path: traffic.mcap
    starting_time:
      nanoseconds_since_epoch: 7300499970
  message_count: 978
  relative_file_paths:
  - traffic.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 7300499970
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 37
    topic_metadata:
      name: /mutex_group_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_fleet_msgs/msg/MutexGroupStates
      type_description_hash: 
        RIHS01_1be830dc32fbcdedfdb2c75df505397a618590deb4df495e9ed9abbfe98dce58
  - message_count: 3
    topic_metadata:
      name: /rmf_traffic/participants
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_traffic_msgs/msg/Participants
      type_description_hash: 
        RIHS01_156be6930146e47aa3800b7393b561e389f1a6543a96fcc1a8057f1e444ddee2
  - message_count: 1
    topic_metadata:
      name: /nav_graphs
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_building_map_msgs/msg/Graph
      type_description_hash: 
        RIHS01_c3985e6c47f6058ad1d6c8226d763599bb0a0d396aa5fa7b333b6e38dd883728
  - message_count: 2
    topic_metadata:
      name: /lane_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_fleet_msgs/msg/LaneStates
      type_description_hash: 
        RIHS01_715c0da95068b255e4792a62f5136590321125ea414a3914bf6ce591e6a86a81
  - message_count: 124
    topic_metadata:
      name: /fleet_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_fleet_msgs/msg/FleetState
      type_description_hash: 
        RIHS01_ab4c31fc97ae2ed5abc92262baac1597a7c91728031f514507ba155ef8d97cf3
  - message_count: 248
    topic_metadata:
      name: /door_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_door_msgs/msg/DoorState
      type_description_hash: 
        RIHS01_1cb9d98f19c66cbc1f9acb16faaa90c63a7b65021bd26c69958d96f0a0388bb2
  - message_count: 496
    topic_metadata:
      name: /lift_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_lift_msgs/msg/LiftState
      type_description_hash: 
        RIHS01_ce0553cd08eeeb321bdae554efdb6d2ebb2be9755df2e34895cbef55b51f4c06
  - message_count: 4
    topic_metadata:
      name: /task_api_requests
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_task_msgs/msg/ApiRequest
      type_description_hash: 
        RIHS01_8edd8f06d54387a67bad68640b881500f2558bc81a5b7121a9151b5b21b21ca6
  - message_count: 10
    topic_metadata:
      name: /rmf_traffic/itinerary_set
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_traffic_msgs/msg/ItinerarySet
      type_description_hash: 
        RIHS01_1eafef4e5a3f1b3fa9f724c530b3b3180adfde5073f8de39884ca8daa9462d8e
  - message_count: 36
    topic_metadata:
      name: /rmf_traffic/itinerary_reached
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_traffic_msgs/msg/ItineraryReached
      type_description_hash: 
        RIHS01_8fbba0ccb82033331a8ce58e5e794548146caeff3eeda2bae21052fa244307d9
  - message_count: 17
    topic_metadata:
      name: /mutex_group_request
      offered_qos_profiles: ''
      serialization_format: cdr
      type: rmf_fleet_msgs/msg/MutexGroupRequest
      type_description_hash: 
        RIHS01_8346c4cc759702dac95cbf6d658ba01f2a247b9a4aed0f1f7e147f0c160bd67b
  version: 8
