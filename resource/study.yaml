# An example study on DoorKey. Copy it to a folder of your own, then: xar study pilot study.yaml
title: Find the way together
world: doorkey
participants: 8            # P01 to P08; or a list of pseudonyms
consent: |
  We study how a robot can explain its plans. This takes about ten minutes.

  We keep your answers under a pseudonym. The Withdraw button erases them, at any time.
instructions: >
  In each round you get a map. The robot has to pick up the key, open the door and reach the flag,
  and it shows you plans for that. If you would do the same, say so. If not, correct it at the
  first step where you would act differently.
practice:
  robot_world: {key_x: 1, key_y: 4, door_x: 3, door_y: 3}
  user_world: {key_y: 3}
check:
  task:
    ask: What do you do if you would act otherwise than the robot?
    choices: [Say yes anyway, Correct the first step that differs, Wait for another plan]
    answer: Correct the first step that differs
conditions:                # explanation: none, fact, guess or words
  fact alone: {method: bayes, explanation: fact}
  fact and guess: {method: bayes, explanation: guess}
design: within             # everyone meets every condition; or: between
max_updates: 10            # the most check plans in one trial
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
draw_route: true           # after each trial, ask for the route that they now expect
after_trial:
  understood: {ask: I understand why the robot goes this way., scale: 7}
at_end:
  trust: {ask: I would trust this robot., scale: 7}
  comments: Is there anything that you would like to tell us?
