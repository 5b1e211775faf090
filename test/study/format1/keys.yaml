participants: [ann, bob, cy]
methods: [bayes, cav]
max_updates: 2
show_explanation: true
scenarios:
  first:
    robot_world: {key_x: 1, key_y: 4, door_x: 3, door_y: 1}
    user_world: {key_y: 2}
    start: {x: 1, y: 1, dir: 1, has_key: 0, door_open: 0}
  second:
    robot_world: {key_x: 2, key_y: 3, door_x: 3, door_y: 2}
    user_world: {door_y: 3}
    seed: 7
