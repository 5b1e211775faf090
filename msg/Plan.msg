# A shared policy: the steps from a start to the goal in one world.

string ROBOT=robot   # what the robot intends to do
string CHECK=check   # what it would do in the world it thinks the user has

std_msgs/Header header
string id        # equal for equal plans, whichever process made them; different otherwise
string kind      # ROBOT or CHECK
string atlas     # hash of the atlas it was made with
string run       # lasts while the robot or its executor does; not part of the id
bool simulated   # as the robot's state says; not part of the id
string[] world   # as "name=value" entries, like every state and world (see Step)
Place goal       # empty unless set_goal has chosen one
string[] start
Step[] steps     # none at the goal, or if there is no route
bool no_route    # the goal cannot be reached from the start in this world
float64 cost     # what the planner minimises; infinite if the steps don't reach the goal
float64 length   # on a map, the metres as they are walked; else the cost
