# The example clinic under other names, with numbers and letters, for the tuning sentences.
map: ../../../resource/clinic_map.yaml
robot_radius: 0.25
places:
  entrance: [2.5, 5.5]
  room 1: [10.0, 14.0]
  ward B: [10.5, 6.5]
  ward A: [22.0, 5.0]
  room 2: [16.5, 14.0]
  Kim's office: [3.0, 14.0]
start: entrance
goal: room 1
passages:
  door 2: {area: [[3.2, 8.9], [4.8, 9.1]], open: false}
  door 4: {area: [[7.9, 5.3], [8.1, 6.7]], open: true}
  door 8: {area: [[10.3, 8.9], [11.7, 9.1]], open: false}
  east hallway: {area: [[13.1, 5.5], [15.9, 6.5]], open: true}
  door 21: {area: [[17.3, 2.9], [18.7, 3.1]], open: true}
  west hallway: {area: [[21.3, 8.9], [22.7, 9.1]], open: true}
  room 2 side door: {area: [[7.3, 11.9], [8.7, 12.1]], open: true}
  room 2 door: {area: [[13.9, 13.3], [14.1, 14.7]], open: false}
