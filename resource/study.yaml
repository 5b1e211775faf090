# An example study on DoorKey. Copy it to a folder of your own, then: xar demo --study study.yaml
title: Find the way together
instructions: >
  In each round you get a map. The robot has to pick up the key, open the door and reach the flag,
  and it shows you plans for that. If you would do the same, say so. If not, correct it at the
  first step where you would act differently.
participants: 8            # P01 to P08; or a list of pseudonyms
methods: [bayes, cav]
design: within             # everyone meets every method; or: between
max_updates: 10            # the most check plans in one trial
show_explanation: false    # true tells participants, after each trial, what they had wrong
scenarios:                 # user_world names what the participant's map has wrong
  key above:
    robot_world: {key_x: 3, key_y: 5, door_x: 5, door_y: 2}
    user_world: {key_x: 3, key_y: 2}
    seed: 1
  key in the corner:
    robot_world: {key_x: 3, key_y: 1, door_x: 4, door_y: 4}
    user_world: {key_x: 1, key_y: 6}
    seed: 2
  door below:
    robot_world: {key_x: 2, key_y: 3, door_x: 4, door_y: 1}
    user_world: {door_y: 5}
    seed: 3
  both:
    robot_world: {key_x: 1, key_y: 5, door_x: 3, door_y: 4}
    user_world: {key_x: 4, key_y: 2, door_x: 5, door_y: 1}
    start: {x: 2, y: 1, dir: 1, has_key: 0, door_open: 0}
    seed: 4
