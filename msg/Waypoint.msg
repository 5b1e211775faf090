# A point of a drawn line.

float64 x      # metres, in the map frame
float64 y
string level   # empty for the level of the point before or, at first, the robot's
