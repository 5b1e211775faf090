# One action, taken in one state.
#
# In every interface of this package a state or a world is a list of "name=value" entries, such as
# [x=1, y=2.5, north door=open]. A value is an integer, a decimal number or a name. Text that
# would read as something else is written in double quotes, as in JSON.

string[] state
string action
string[] next_state   # where the action leads
