# A named place or passage, or else a point. Both are empty for none.

string name
float64[] point   # x and y in metres, in the map frame
