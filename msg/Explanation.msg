# What the robot tells the user.

std_msgs/Header header
uint64 revision            # of the estimate it explains
string dialogue
string kind                # what sort of answer this is; empty while there is nothing to explain
string text
Difference[] differences
float64 confidence         # 0 to 1, or NaN if the method gives no probabilities
