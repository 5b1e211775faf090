# All that the explainer needs besides the atlas.

string[] robot_world
Place goal
string[] start       # of the robot's plan
Step[] steps         # the robot's plan, without next_state
string[] believed    # the user's estimated world: the robot's, unless an answer speaks against it
float64 confidence   # the probability of the corrections it needs; NaN if the method gives none
Hypothesis[] rivals  # worlds whose corrections are about as probable, once no plan can tell
string fit           # how many objections the best world explains: "all", "most" or "few"
Step suggestion      # the last objection, if it named an action
Place via            # the last objection, if it named a place
