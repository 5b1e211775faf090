# The two sides of a dialogue: the robot's world and trip, and what the user seems to believe.

string[] robot_world
Place goal
string[] start       # of the robot's plan
string[] believed    # the user's estimated world: the robot's, unless an answer speaks against it
float64 confidence   # that of the explanation; NaN if the method gives no probabilities
string fit           # how many objections the best world explains: "all", "most" or "few"
Step suggestion      # the objection being answered, if it named an action
Place via            # the objection being answered, if it named a place
