# One thing that the user has said or done.

string QUERY=query       # "here, do this"
string VIA=via           # "why not this way?"
string ROUTE=route       # "I would go this way"
string ACCEPT=accept     # no objection to a plan
string OBSERVE=observe   # the user did this themselves
string TELL=tell         # "I thought that this was so"

string kind
string[] state        # QUERY and OBSERVE
string action         # QUERY and OBSERVE
Place via             # VIA
Waypoint[] route      # ROUTE
string feature        # TELL
string value          # TELL
float64 weight
