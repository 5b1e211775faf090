# Things whose reopening, all together, would give the robot a route.

string[] names
