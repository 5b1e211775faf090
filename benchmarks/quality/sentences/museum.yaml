# A made-up museum, for the held-out sentences.
map: museum_map.yaml
robot_radius: 0.25
places:
  foyer: [1.5, 7]
  cloakroom: [3, 11.5]
  Egyptian gallery: [10, 11.5]
  dinosaur hall: [18, 11.5]
  café: [26, 11.5]
  gift shop: [4, 2.5]
  room 12: [11, 2.5]
  room 14: [17, 2.5]
  Darwin's study: [22, 2.5]
  toilets: [27, 2.5]
start: foyer
goal: café
passages:
  door 1: {area: [[3.2, 8.4], [4.8, 8.6]], open: true}
  door 2: {area: [[9.2, 8.4], [10.8, 8.6]], open: true}
  door 3: {area: [[17.2, 8.4], [18.8, 8.6]], open: true}
  café door: {area: [[25.2, 8.4], [26.8, 8.6]], open: true}
  shop entrance: {area: [[4.2, 5.4], [5.8, 5.6]], open: true}
  door 12: {area: [[10.2, 5.4], [11.8, 5.6]], open: true}
  door 14: {area: [[16.2, 5.4], [17.8, 5.6]], open: true}
  study door: {area: [[21.2, 5.4], [22.8, 5.6]], open: true}
  toilet door: {area: [[26.2, 5.4], [27.8, 5.6]], open: true, aliases: [loo door, restroom door]}
  blue arch: {area: [[5.9, 10.2], [6.1, 11.8]], open: true}
  red arch: {area: [[13.9, 10.2], [14.1, 11.8]], open: true}
  staff only door: {area: [[21.9, 10.2], [22.1, 11.8]], open: false}
  emergency exit: {area: [[7.9, 2.2], [8.1, 3.8]], open: false, aliases: [fire exit]}
  sliding door: {area: [[13.9, 2.2], [14.1, 3.8]], open: true}
  turnstile: {area: [[7.4, 5.6], [7.6, 8.4]], open: true}
  glass bridge: {area: [[19.5, 5.6], [20.5, 8.4]], open: true}
