# One feature that the user has wrong. Values are written as in a "name=value" entry.

string feature
string believed
string actual
