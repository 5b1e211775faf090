# One thing that the user has said or done.

string QUERY=query       # "here, do this"
string VIA=via           # "why not this way?"
string ACCEPT=accept     # no objection to a plan
string OBSERVE=observe   # the user did this themselves

string kind
string[] state        # QUERY and OBSERVE
string action         # QUERY and OBSERVE
string via            # VIA: a name, or empty for a point
float64[] via_point   # VIA: x and y in metres
float64 weight
