# The atlas in use, or the one being learned. The service get_atlas gives its contents.

std_msgs/Header header
string hash          # empty until there is an atlas
string source        # what it was learned from
uint32 worlds        # how many it lists; 0 on a map, where any mix of passages is a world
uint64 steps_heard   # on the topic transitions
uint64 steps_known   # distinct steps known, those heard since it was learned included
bool learning
string stage         # while learning: what is being done
float32 progress     # while learning: how much of that stage is done, 0 to 1
Result result        # how the last attempt to learn ended
