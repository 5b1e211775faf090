# Makes Nav2 Jazzy plan around closed passages. Merge it into Nav2's parameters, and start
# costmap_filter_info_server under a lifecycle manager, as docs/robot.md shows.
# In a namespace, put it in front of both topic names.
costmap_filter_info_server:
  ros__parameters:
    type: 0  # keepout
    filter_info_topic: /xar/keepout_info
    mask_topic: /xar/keepout_mask
    base: 0.0
    multiplier: 1.0

global_costmap:
  global_costmap:
    ros__parameters:
      filters: [keepout_filter]
      keepout_filter:
        plugin: nav2_costmap_2d::KeepoutFilter
        filter_info_topic: /xar/keepout_info
        override_lethal_cost: true  # lets a robot drive out of the mask's margin

local_costmap:
  local_costmap:
    ros__parameters:
      filters: [keepout_filter]
      keepout_filter:
        plugin: nav2_costmap_2d::KeepoutFilter
        filter_info_topic: /xar/keepout_info
        override_lethal_cost: true
