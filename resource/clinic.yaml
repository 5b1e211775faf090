# A made-up clinic. Draw it with: xar show clinic.yaml -o clinic.png
map: clinic_map.yaml  # a map_server file, relative to this one
cell_size: 0.25       # metres
robot_radius: 0.25
places:               # metres, in the map frame
  reception: [2.5, 5.5]
  pharmacy: [10.0, 14.0]
  ward: [10.5, 6.5]
  lab: [22.0, 5.0]
  store: [16.5, 14.0]
  office: [3.0, 14.0]
  lounge: [21.5, 14.0]
start: reception
goal: pharmacy
passages:             # what a person may be wrong about, and how it really is
  north door: {area: [[3.2, 8.9], [4.8, 9.1]], open: false}
  ward door: {area: [[7.9, 5.3], [8.1, 6.7]], open: true}
  staff door: {area: [[10.3, 8.9], [11.7, 9.1]], open: false}
  east corridor: {area: [[13.1, 5.5], [15.9, 6.5]], open: true}
  lab door: {area: [[17.3, 2.9], [18.7, 3.1]], open: true}
  fire door: {area: [[21.3, 8.9], [22.7, 9.1]], open: true}
  pharmacy door: {area: [[7.3, 11.9], [8.7, 12.1]], open: true}
  store door: {area: [[13.9, 13.3], [14.1, 14.7]], open: false}
max_mistakes: 2
