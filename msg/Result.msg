# How a service call or an action ended. Every service and action answers with one.

uint8 OK=0          # done
uint8 INVALID=1     # bad input; nothing was changed
uint8 NOT_READY=2   # the atlas, the robot or another node is not there yet; try again
uint8 OUTDATED=3    # the request names a plan or an atlas that has been replaced
uint8 BUSY=4        # another goal is running
uint8 CANCELED=5    # stopped on request
uint8 BLOCKED=6     # the robot could not take a step
uint8 ABORTED=7     # the robot gave up for another reason, or was reset
uint8 YIELDED=8     # someone else took control of the robot
uint8 TIMED_OUT=9   # no progress in the time allowed
uint8 LOST=10       # the robot, its pose or its executor went missing
uint8 FAILED=11     # a fault in the node or its machine, such as a full disk

uint8 code
string text         # the cause, for people
