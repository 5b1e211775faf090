"""The rules that tell what a sentence asks, from its outline.

A rule is an intent with some regular expressions over the senses of `lexicon`, in which "@" is a
name and "_" an unknown word. The first rule that fits decides. Patterns that rest on weak signs
allow few unknown words or none, so that other talk is not taken for a question.
"""

import re

_PARTS = {
    "STATE": "(?:open|opened|closed|close|=)",
    "AUX": "(?:be|was|do|have|can|would|should)",
    "LEAD": "^(?:(?:and|but|so|then|or|now|no|yes|hello|stop|i mean|right) )*",
    "MOVE": "(?:go|take|come|through|reach there)",
    "ROBOT": "(?:you|i|it|this|this one|this _)",
    "WHO": "(?:(?:not|you|i|it|be|to|have|want|better|else|always|usually|normally) )*",
    "TO": "(?:(?:through|in|out|at|on|up|over|round|from|for|of|near|straight|back|to"
    "|this|other|i) )*",
    "GAP": r"(?:[^@ ]+ )*?",
    "KNOWN": r"(?:[a-z]+ )*?",
    "UNDENIED": r"(?:(?!not )[^@ ]+ )*?",
    "IN_TURN": "@ (?:earlier|after) (?:(?:and|or|then|not|instead|of|you|go|bring|to) )*@",
    "REST": r"(?: [a-z]+)*$",
}
"""Shorthand in patterns. GAP is any words but a name, KNOWN any known ones, and UNDENIED any but
"not". REST is known words up to the end. IN_TURN is one name before or after another."""

Rules = list[tuple[str, re.Pattern[str]]]


def pattern(*alternatives: str) -> re.Pattern[str]:
    """Compile patterns that match whole words, and may use the shorthand in `_PARTS`."""
    expanded = re.sub("|".join(_PARTS), lambda found: _PARTS[found[0]], "|".join(alternatives))
    return re.compile(rf"(?<!\S)(?:{expanded})(?!\S)")


def first_intent(rules: Rules, outline: str) -> str | None:
    """Return the intent of the first rule that fits an outline."""
    return next((intent for intent, fits in rules if fits.search(outline)), None)


def _rules(*rules: tuple[str, ...]) -> Rules:
    return [(intent, pattern(*alternatives)) for intent, *alternatives in rules]


WITHOUT_NAME = _rules(
    ("why_turned", r"why GAP(?:turn (?:round|back)|turn$|change|(?:come|go) back)"),
    (
        "why_slow",
        r"(?:why|you|it|this|i) GAPslow",
        r"LEAD(?:too )?slow(?: up)?$",
        r"take (?:you |it )?(?:so|too) long",
        r"(?:you|it|i|why) KNOWN(?:go|move|be) (?:any |more )?(?:faster|fast)",
        r"faster than you|as fast as",
    ),
    (
        "why_stopped",
        r"why GAPstop|stop why$",
        r"(?:what|AUX) (?:AUX |not )*ROBOT (?:have |still )?stop(?= for| on| t?here|$)",
        r"(?:you|it|i) (?:have|be) (?:not (?:go|move)|stop)$|AUX you closed$",
        r"why GAPnot (?:ROBOT )?(?:go|move|doing)(?: now| on| yet| something| anywhere)?$",
        r"why GAPnot (?:ROBOT )?(?:reach (?:there|to (?:you )?goal)|find way)$",
        r"why GAP(?:no way|nothing|still (?:here|there))",
        r"what be (?:hold|holding|keeping|stop|wrong$|wrong with you)",
        r"be (?:there|something) wrong$",
        r"(?:something|what be) (?:close|in) you",
    ),
    (
        "why",
        r"why UNDENIED(?:way|long|round)",
        r"why (?:AUX |ROBOT )*(?:go|take) (?:this|there|here|left|right|over|in|want this)",
        r"why GAPnot GAP(?:straight|better|faster)",
        r"explain|thought behind",
        r"LEADwhy(?: so| be this| then| do you do this| this)?$",
        r"(?:way|long) .*why$",
        r"(?:be|there|no|sure|thought|find) KNOWN(?:better|faster|right|another|only|wrong) way",
        r"(?:no|not|any) (?:other|another) way|be you lost",
        r"how do you take|way makes no sense",
    ),
    (
        "where",
        r"where (?:AUX |not )*ROBOT(?: way| lead| _ up)?REST",
        r"where (?:AUX )?ROBOT (?:go|off to|take i)",
        r"LEADwhere(?: to| next| now)*$",
        r"(?:what|which|bring i) (?:AUX )?(?:you |my )?(?:goal|way|floor)",
        r"how (?:long|many \S+)(?: (?:AUX|ROBOT|take|way|to|go|there|left|more|until|reach))*$",
        r"when KNOWNreach|nearly there|there yet|be it (?:still )?long(?: now)?$",
        r"how (?:AUX )ROBOT reach there",
        r"what be ROBOT (?:doing|up to)|what be (?:go on|happen)$",
    ),
    (
        "status",
        r"(?:what|which|be (?:there )?(?:something|everything|any)) (?!if)KNOWN(?:open|closed)REST",
        r"LEADsomething closed$",
    ),
    (
        "why",
        r"^(?!can|why)KNOWN(?:this|you) (?:be )?(?:_ )?wayREST",
        r"why (?:AUX )*ROBOT (?:go|take)REST",
    ),
    ("thanks", r"LEAD(?:thanks|i check$|i understand$|this makes sense)"),
    ("help", r"^hello(?: there| i)?$|what can (?:you|i) (?:do|check|say)"),
)
"""For a sentence that names nothing."""

ABOUT_STATE = _rules(
    ("unclear", r"what time (?:do|would) @"),  # no world has opening hours
    (
        "why_not",
        r"LEADwhy (?:AUX |you |i )*not (?:you |i )?(?:MOVE )*TO@ (?!STATE|be STATE$)GAPSTATE",
        r"why (?:AUX |you |i )*not (?:you |i )?(?:MOVE )+TO(?:@|it|this)",
        r"STATE (?:so |then )?why not(?: this| it)?$",
        r"LEADwould (?:not )?@ open$",
    ),
    ("status", r"(?:check|know|aware) (?:i )?(?:if|whether)", r"(?:can|do) you (?:check|know)"),
    ("believed", r"LEADi suppose"),
    (
        "what_if",
        r"if|suppose|once",
        r"LEAD(?:let i )?say",
        r"LEAD(?:was|have) @ .*STATE GAP(?:would|can)",
        r"with @ STATE|would .*(?:with|_) @ STATE",
        r"what happen when|when @ .*STATE GAP(?:would|what)",
        r"LEAD(?:would|should) i STATE @|LEAD(?:would|do) (?:opened|close) @",
    ),
    ("believed", r"(?:i|someone|_) (?:AUX |not )*thought|^do not know @"),
    ("claimed", r"^there be .*close @"),
    (
        "status",
        r"why|whether|LEAD(?:when|what|which|who|how long|check)",
        r"LEAD(?:be|do|have|was) (?!.* was$)\S+",
        r"be (?:not )?(?:it|@) (?:still )?STATE|can @ be STATE",
        r"LEAD(?:this )?@ (?:still |now )?STATE(?: or (?:not|STATE))?$",
        r"STATE (?:right|be (?:not )?it|or not|or STATE|yes|no)$",
    ),
    ("believed", r"thought|know"),
    ("order", r"LEAD(?:(?:can|would) you |go (?:and )?)?STATE (?:this |through |off |up )?@"),
    (
        "changed",
        r"(?:i|someone|have|_) (?:have |now )*(?:opened|closed|open) (?:up |off )?(?:this )?@",
        r"(?:i|someone) (?:have )?\S+ @ STATE",
        r"@ (?:have |be )?(?:now )?been STATE",
        r"@ was opened|now",
    ),
    ("believed", r"was|usually|always|normally|should|earlier"),
    ("claimed", r"@ (?:it be |be |not |still |_ )+STATE", r"close @"),
    ("status", r"^KNOWN@ KNOWNSTATEREST"),
)
"""For a sentence with a name, and a word such as "open" or another value."""

ABOUT_NAME = _rules(
    (
        "why_before",
        r"(?:why|better|faster|should|how about) .*IN_TURN",
        r"IN_TURN .*(?:why|better|faster)",
        r"why UNDENIED@ (?:and )?then (?:go )?(?:to )?@$",
    ),
    ("unclear", r"IN_TURN", r"LEADavoid @ (?:and )?go to @"),
    ("why_stopped", r"why GAP(?:not (?:you |i )?reach|no way) (?:to )?@$", r"why GAPstop \w+ @"),
    (
        "where",
        r"where (?:be |was |be it )?(?:this )?@REST",
        r"where @ (?:be|have)(?! _)|LEAD@ (?:be (?:in |at )?(?:which|what) )?place$",
        r"LEAD(?:(?:what|which) be )?(?:better )?way to @$|(?:for|i) way to @$",
        r"where KNOWNfind @|find (?:for )?@$",
        r"which (?:one|way|@) (?:be |to )+@$",
        r"how (?:do|can|would) i reach to @",
        r"how long (?:be |it |away |_ |to )+@|be @ (?:long|near)(?: from here| away)?$",
    ),
    ("going_to", r"LEAD(?:be|do) ROBOT (?:go|take i) to @$"),
    ("status", r"status (?:of )?@|@ status|check i about @|what (?:be )?(?:happen|go on|up) \w+ @"),
    (  # a wish to do without something
        "why",
        r"LEAD(?:do not|not|i (?:AUX )?not want(?: you)?(?: to)?|let i not) (?:MOVE )+TO@",
        r"LEAD(?:(?:can|should) (?:not )?(?:you|i) )?avoid @",
        r"(?:why (?:AUX )?not (?:you )?|want to )avoid @",
    ),
    ("if_closed", r"(?:what|would|can) GAPwithout @|if (?:you|i) can not (?:MOVE )+TO@"),
    (
        "why_not",
        r"why GAP(?:not|no|without) (?:KNOWN|GAPMOVE TO)@REST",
        r"(?:why|explain) GAP(?:not|no) GAP(?:MOVE|thought) TO(?:_ )?@",
        r"why (?:not|no) TO@",
        r"why GAP@ (?:AUX )*(?:not|no)(?: be| been)?(?:$| take| better| faster| on| in| do| go)",
        r"why .*@ (?:.* )?(?:not|instead of|over|when|than|if|and) GAP@",
        r"why .*@ (?:without|but not)",
        r"why .*(?:instead of|when|if) KNOWN@",
        r"@ (?:.* )?why (?:AUX |you |i )*(?:not|no)REST",
        r"avoid TO@|@ (?:AUX )*avoid|wrong (?:with )?(?:MOVE )*TO@|go right through @",
        r"not (?:MOVE )+TO@ why",
    ),
    (
        "why",
        r"why (?:AUX |you |i |of |on |in |this )*@(?: of _| then| way| better| faster)?$",
        r"why GAP(?:MOVE|want|to be|way) TO(?:_ )?@",
        r"(?:AUX (?:you|i) (?:have|want) to|LEADshould you) (?:MOVE )+TO@",
        r"do you always (?:MOVE )+TO@|what be so better about @|@ (?:be )?necessary",
    ),
    (
        "go_to",
        r"LEAD[^@]*(?:go|take|come|bring|move|reach) (?:i |this |it |back |over |_ )*to @REST",
    ),
    (
        "suggested",
        r"LEAD(?:you |(?:can|would) you )?(?:MOVE )+TO(?:_ )?@(?: (?:instead|then|now|for i))?$",
    ),
    (
        "why_not",
        r"(?:what|how) about GAPMOVE TO@",
        r"(?:AUX|let|if|want|_ of) WHO(?:MOVE |narrow )+TO@",
        r"(?:someone|i|you) WHO(?:go|take) (?:i )?TO@",
        r"@ (?:AUX |not |no |too |so |more |been |my |you |_ )*(?:better|faster|narrow|instead)",
        r"(?:better|faster|long|sense|instead) .*(?:MOVE )+TO@",
        r"MOVE TO@ .*(?:better|faster|long|sense|instead|why)",
        r"instead of @ .*@|way through @",
    ),
    ("suggested", r"_ WHO(?:go|take) (?:i )?through TO@"),
    ("again", r"LEAD(?:(?:what|how) about |it be )?TO(?:number )?@(?: then| too| i mean| way)?$"),
    ("why", r"why (?!@ be)KNOWN@(?: in)?$"),
    ("believed", r"i thought @ (?:be|was)"),
    ("what_if", r"if @ (?:be|was)"),
    ("remark", r"^(?!who )KNOWN(?:_ )?KNOWN@REST", r"^(?!who )KNOWN@ (?!be _|_$)KNOWN_REST"),
)
"""For any other sentence with a name."""
