# What the robot thinks the user believes, and where the dialogue stands.

std_msgs/Header header
uint64 revision        # grows with every change, across restarts too
string dialogue        # changes with reset_dialogue; also the name of the log file
string atlas           # hash of the atlas in use
string method
string style           # of the explanation
string participant
string condition

string robot_plan_id   # empty until the executor's plan has arrived
string plan_id         # the plan last shared: the robot's or a check plan
bool answered          # whether the user has answered since
bool objection_open    # the robot does not move while this is true
bool settled           # more answers would not change the explanation
bool finished          # the stopping rule, or the cap on updates, says to show no more check plans
uint32 updates         # check plans shown so far
uint32 answers         # answers so far, less those taken back
Evidence[] evidence    # the latest of them, oldest first

Hypothesis[] ranking   # the best worlds, best first
float64[] scores       # of all the atlas's worlds, in its order; empty if the belief is factored,
                       # as on a map by default, or if the candidates are others
bool probabilities     # whether scores are probabilities
Chance[] chances       # of each value of the 50 features that the user most probably has wrong;
                       # empty if the method gives no probabilities
Situation situation
Explanation explanation   # in the style "contrast"; the topic explanation has it in `style`
