# Makes Nav2 Jazzy plan around closed passages. Merge it into Nav2's parameters.
# In a namespace, put that in front of both topic names.
global_costmap:
  global_costmap:
    ros__parameters:
      filters: [keepout_filter]
      keepout_filter:
        plugin: nav2_costmap_2d::KeepoutFilter
        filter_info_topic: /xar/keepout_info
        override_lethal_cost: true  # lets a robot drive out of a passage that closes on it

local_costmap:
  local_costmap:
    ros__parameters:
      filters: [keepout_filter]
      keepout_filter:
        plugin: nav2_costmap_2d::KeepoutFilter
        filter_info_topic: /xar/keepout_info
        override_lethal_cost: true
