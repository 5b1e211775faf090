# A small Open-RMF building, as the traffic editor saves one: three levels and two lifts.
# Lift 1 serves only the lower two. Graph 1 belongs to the cleaners.
name: hospital
coordinate_system: cartesian_meters
levels:
  L1:
    elevation: 0
    vertices:
      - [2, 8, 0, reception]
      - [8, 8, 0, ""]
      - [8, 14, 0, ""]
      - [24, 14, 0, ""]
      - [24, 8, 0, ""]
      - [24, 2, 0, ""]
      - [8, 2, 0, ""]
      - [8, 17.5, 0, ""]
      - [27.5, 8, 0, ""]
      - [16, 14, 0, ""]
      - [16, 18, 0, pharmacy]
      - [16, 2, 0, cafe]
      - [16, 8, 0, courtyard]
      - [15, 16, 0, ""]
      - [17, 16, 0, ""]
      - [0, 0, 0, ""]
      - [30, 0, 0, ""]
      - [30, 20, 0, ""]
      - [0, 20, 0, ""]
    lanes:
      - [0, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [1, 2, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [2, 9, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, north corridor], speed_limit: [3, 0.3]}]
      - [9, 3, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, north corridor], speed_limit: [3, 0.3]}]
      - [3, 4, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [4, 5, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [5, 11, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, south corridor]}]
      - [11, 6, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, south corridor]}]
      - [6, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [2, 7, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [4, 8, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [9, 10, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [1, 12, {bidirectional: [4, true], graph_idx: [2, 1], name: [1, garden path]}]
      - [12, 4, {bidirectional: [4, true], graph_idx: [2, 1], name: [1, garden path]}]
    doors:
      - [13, 14, {name: [1, pharmacy_door], type: [1, sliding]}]
    walls:
      - [15, 16, {}]
      - [16, 17, {}]
      - [17, 18, {}]
      - [18, 15, {}]
  L2:
    elevation: 4
    vertices:
      - [8, 17.5, 0, ""]
      - [8, 14, 0, ""]
      - [24, 14, 0, ""]
      - [24, 8, 0, ""]
      - [27.5, 8, 0, ""]
      - [24, 3, 0, ""]
      - [8, 3, 0, ""]
      - [3, 3, 0, lab]
      - [5.5, 2, 0, ""]
      - [5.5, 4, 0, ""]
      - [0, 0, 0, ""]
      - [30, 0, 0, ""]
      - [30, 20, 0, ""]
      - [0, 20, 0, ""]
    lanes:
      - [0, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [1, 2, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, gallery]}]
      - [2, 3, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [3, 4, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [3, 5, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [5, 6, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, lab corridor]}]
      - [6, 1, {bidirectional: [4, false], graph_idx: [2, 0], name: [1, west corridor]}]
      - [6, 7, {bidirectional: [4, true], graph_idx: [2, 0]}]
    doors:
      - [8, 9, {name: [1, lab_door], type: [1, hinged]}]
    walls:
      - [10, 11, {}]
      - [11, 12, {}]
      - [12, 13, {}]
      - [13, 10, {}]
  L3:
    elevation: 8
    vertices:
      - [27.5, 8, 0, ""]
      - [24, 8, 0, ""]
      - [24, 14, 0, ""]
      - [8, 14, 0, ""]
      - [3, 14, 0, ward]
      - [0, 0, 0, ""]
      - [30, 0, 0, ""]
      - [30, 20, 0, ""]
      - [0, 20, 0, ""]
    lanes:
      - [0, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [1, 2, {bidirectional: [4, true], graph_idx: [2, 0]}]
      - [2, 3, {bidirectional: [4, true], graph_idx: [2, 0], name: [1, ward corridor]}]
      - [3, 4, {bidirectional: [4, true], graph_idx: [2, 0]}]
    walls:
      - [5, 6, {}]
      - [6, 7, {}]
      - [7, 8, {}]
      - [8, 5, {}]
lifts:
  lift_1:
    x: 8
    y: 17.5
    yaw: 0
    width: 2
    depth: 2
    lowest_floor: L1
    highest_floor: L2
    doors:
      front: {door_type: 2, motion_axis_orientation: 0, width: 1.2, x: 0, y: -1}
    level_doors: {L1: [front], L2: [front]}
  lift_2:
    x: 27.5
    y: 8
    yaw: 0
    width: 2
    depth: 2
    lowest_floor: L1
    highest_floor: L3
    doors:
      front: {door_type: 2, motion_axis_orientation: 1.57, width: 1.2, x: -1, y: 0}
    level_doors: {L1: [front], L2: [front], L3: [front]}
