# A batch of steps that the robot has really taken, all in one world.

std_msgs/Header header
string[] world
Step[] steps
