# A world that the user may believe in.

string[] world
float64 score   # higher is likelier
