# What the robot tells the user.

string DIFFERENCE=difference       # differences corrects what the user believes
string HARMLESS=harmless           # the user seems mistaken, but not so that it bears on the plan
string JUST_AS_GOOD=just_as_good   # the suggestion is as good as the plan, in the same world
string BETTER=better               # ... is better
string WORSE=worse                 # ... is worse
string UNEXPLAINED=unexplained     # no known world explains the objections
string AGREED=agreed               # there is nothing to explain
string FAILED=failed               # the explainer could not answer; text says why

std_msgs/Header header
uint64 revision            # of the estimate it explains
string dialogue
string kind                # one of the constants
string text
Difference[] differences
float64 confidence         # 0 to 1, or NaN if the method gives no probabilities
