# What the robot tells the user: a fact, and perhaps a guess at what they have wrong.

string DIFFERENCE=difference       # differences corrects what the user believes
string HARMLESS=harmless           # the user seems mistaken, but not so that it bears on the plan
string JUST_AS_GOOD=just_as_good   # the suggestion is as good as the plan, in the same world
string BETTER=better               # ... is better
string WORSE=worse                 # ... is worse
string FACT=fact                   # something bars that way, or this answers a what_if
string NO_ROUTE=no_route           # the goal cannot be reached; blockers says why
string STOPPED=stopped             # the robot stands still; text says why
string UNEXPLAINED=unexplained     # the step asked for leads nowhere, whatever one believes
string AGREED=agreed               # there is nothing to explain
string FAILED=failed               # the explainer could not answer; text says why

std_msgs/Header header
uint64 revision            # of the estimate it explains
string dialogue
string kind                # one of the constants
string text
Difference[] differences
float64 confidence         # 0 to 1, or NaN if the method gives no probabilities

string question            # what it answers: why_not, why, what_if, status, belief, why_stopped,
                           # why_slow, where or unclear
string subject             # the passage, place or feature asked about; may be empty
string[] blockers          # all that bars the way asked about, the subject included
Alternative[] alternatives # without a route, each smallest set of things to reopen; the first is blockers
float64 extra              # that way's cost with the blockers lifted, less the plan's; NaN for none
string follow_up_feature   # "Did you think that this feature had this value?"; empty for none.
string follow_up_value     # The service tell takes the reply.
string[] told              # the true values that the text gives, as "name=value" entries
uint32[] way               # the way asked about, as the numbers of its states in the atlas; may be empty

string[] choices           # the names among which the robot asks "which do you mean?"
string[] offered_world     # a correction that a sentence suggests, as "name=value" entries, and
string offered_goal        # a place to go to. Neither is made: pass them to set_world or set_goal.
bool has_changes           # whether a drawn route can be made the best, by ...
string[] changes           # ... these "name=value" entries; none if it is the best already
bool proven true           # false if the search for likelier changes ran out of time
