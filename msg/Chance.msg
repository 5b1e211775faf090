# How probable it is that the user came believing one value of a feature.

string feature
string value   # written as in a "name=value" entry
float64 probability
