# The example clinic under names that are easy to mishear, for the tuning sentences.
map: ../../../resource/clinic_map.yaml
robot_radius: 0.25
places:
  porch: [2.5, 5.5]
  library: [10.0, 14.0]
  canteen: [10.5, 6.5]
  chemistry wing: [22.0, 5.0]
  boiler room: [16.5, 14.0]
  class 4: [3.0, 14.0]
  quad: [21.5, 14.0]
start: porch
goal: library
passages:
  upper walkway 2: {area: [[3.2, 8.9], [4.8, 9.1]], open: false}
  canteen hatch: {area: [[7.9, 5.3], [8.1, 6.7]], open: true}
  prefects' gate: {area: [[10.3, 8.9], [11.7, 9.1]], open: false}
  lower walkway 2: {area: [[13.1, 5.5], [15.9, 6.5]], open: true}
  lower walkway 4: {area: [[17.3, 2.9], [18.7, 3.1]], open: true}
  cloister arch: {area: [[21.3, 8.9], [22.7, 9.1]], open: true}
  revolving door: {area: [[7.3, 11.9], [8.7, 12.1]], open: true}
  boiler hatch: {area: [[13.9, 13.3], [14.1, 14.7]], open: false}
