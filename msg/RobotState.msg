# Where the robot is. Published on every change; silence means that it stands still.

std_msgs/Header header
string episode   # changes when the robot's node starts or a simulator is reset
string[] state   # empty while the robot does not know where it is
string[] world   # that of the last plan or reset it saw, if any; a restarted executor resumes in it
