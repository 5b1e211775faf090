# Where the robot is. Published on every change; silence means that it stands still.

std_msgs/Header header
string episode    # changes when the robot's node starts or a simulator is reset
uint64 sequence   # grows within an episode, so that a late message can be told from a new one
string[] state    # empty while the robot does not know where it is
bool simulated    # it serves reset_env, even if DDS has not shown that yet
string first_episode   # the one that the node's start began, and no reset; may be empty

# What the robot was last told by a plan or a reset, if anything. A restarted executor resumes here.
string run
string[] world
Place goal
