# The bridge repeats this for each goal that it has sent to Nav2, for as long as it looks after it.

string action    # navigate_to_pose or follow_path
string goal_id   # 32 hexadecimal digits
float64 seconds  # after this long without a repeat, the goal is to be canceled
