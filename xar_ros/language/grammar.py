"""What a sentence asks, and of which of its names, read from its outline."""

import re
from dataclasses import dataclass, replace

from xar_ros.language.lexicon import NAME, VALUE
from xar_ros.language.rules import ABOUT_NAME, ABOUT_STATE, WITHOUT_NAME, first_intent, pattern

_POINTER = pattern(r"(?:this|other) (?:one|way)|other$|it|there|this")
_NO_POINTER = pattern(r"(?:would|do|can) (?:not )?it (?:be|_|make|take|hello)|be there|there be")
_STATE = pattern(r"((?:not (?:(?!if )\S+ ){0,2}?)?)(STATE)")
_UNAWARE = pattern(r"not (?:know|thought)")
_ALL_OF_A_KIND = pattern(
    r"LEAD(?:which|what|list|be (?:there )?(?:any|every)(?: of)?) (?:STATE )?@"
)
_OTHERWISE = pattern(r"if (?:it|this) (?:be|was) not$")
_ORDER = pattern(r"LEAD(?:can you )?(?:go|take|turn|move|stop|come|bring)")
_YES = pattern(r"^(?:yes|right$|sure|i (?:do|thought)(?: so| this| it was| thought this)?$)")
_NO = pattern(r"^(?:no|not$|i do not(?: thought (?:so|this))?$|i know)")
_NEW_QUESTION = pattern(r"why|where|how|which|if|@|what (?!i thought)\S+")
_WISHED = pattern(r"why (?:AUX |you |i )*not|(?:what|how) about|(?:can|would) (?:not )?(?:you|i)")
_CONTRAST = pattern(r"not|instead of|over|than|when|if|^ and")
_CLAUSE = pattern(
    r"@(?: (?:and )?@)* (?:(?:AUX|not|been|reach|still) )*(?:open|opened|closed|close)"
    r"(?: and (?:so AUX )?@(?= too| was too| would|$))?",
    r"(?:open|opened|closed|close) @(?: (?:and )?@)*",
)
_DESTINATION = re.compile(r"\b(to|from|for) $")


@dataclass(frozen=True)
class Form:
    """What a sentence asks, apart from the names in it.

    Attributes:
        intent: see `Meaning`. Some more are settled once the name is known: "again" is a name
            alone, as in "and the lab?"; "suggested" an order to take a way; "remark" any other
            plain talk of a name; and "going_to" is "are you going to the lab?".
        mentions: which of the sentence's mentions it is about, counted from 0.
        pointer: "this" or "other", if it is about "that one" or "the other one" instead.
        is_open: whether it speaks of its subject as open or as closed, if either.
        is_denied: whether its subject is said not to have the value named.
        further: in a supposition about several things, each other mention and whether it is open.
    """

    intent: str
    mentions: tuple[int, ...] = ()
    pointer: str = ""
    is_open: bool | None = None
    is_denied: bool = False
    further: tuple[tuple[int, bool], ...] = ()


def yes_or_no(outline: str) -> bool | None:
    """Return True for a yes and False for a no; None for anything else, or if more is asked."""
    if _NEW_QUESTION.search(outline):
        return None
    return False if _NO.search(outline) else True if _YES.search(outline) else None


def form_of(outline: str) -> Form:
    """Return what a sentence asks, given its `outline`."""
    state = _STATE.search(outline)
    is_open = state[2].startswith("open") if state else None
    if state and _ALL_OF_A_KIND.search(outline):
        return Form("status", is_open=is_open and "every" not in outline)
    if NAME in outline:
        return _about_name(outline)
    if intent := first_intent(WITHOUT_NAME, outline):
        return Form(intent, is_open=is_open and "every" not in outline)
    if _OTHERWISE.search(outline):
        return Form("what_if", pointer="this", is_denied=True)
    return _about_pointer(outline) or Form("order" if _ORDER.search(outline) else "unclear")


def _about_pointer(outline: str) -> Form | None:
    """Read a sentence with "it" or "that one" in the place of a name."""
    idle = _NO_POINTER.search(outline)
    for pointer in _POINTER.finditer(outline):
        if idle and idle.start() <= pointer.start() < idle.end():
            continue
        form = _about_name(f"{outline[: pointer.start()]}{NAME}{outline[pointer.end() :]}")
        if form.intent not in ("unclear", "go_to", "remark", "order"):
            return replace(form, mentions=(), pointer="other" if "other" in pointer[0] else "this")
    return None


def _about_name(outline: str) -> Form:
    states = list(_STATE.finditer(outline))
    intent = first_intent(ABOUT_STATE, outline) if states else None
    if intent in (None, "why_not"):
        intent = intent or first_intent(ABOUT_NAME, outline) or "unclear"
        if intent == "why_before":
            return Form(intent, (0, 1)) if outline.count(NAME) == 2 else Form("unclear")
        if intent == "remark" and states:  # whatever is said of a closed door, it is no wish
            follows = outline[: states[-1].start()].endswith(f"{NAME} ")
            return Form("status" if follows else "unclear", _near(outline, states[-1].start()))
        if intent == "if_closed":
            return Form("what_if", _meant(outline, intent), is_open=False)
        return Form(intent, _meant(outline, intent))
    if intent == "what_if" and len(supposed := _supposed(outline)) > 1:
        (first, is_open), *further = supposed.items()
        return Form(intent, (first,), is_open=is_open, further=tuple(further))
    if intent == "status" and "why" in outline.split():
        intent = "why_so"
    state = states[0] if intent == "believed" else states[-1]
    unaware = _UNAWARE.search(outline) if intent == "believed" else None
    negated = bool(state[1]) and not (unaware and unaware.start() == state.start())
    is_denied = negated != bool(unaware)
    opens = None if state[2] == VALUE else state[2].startswith("open") != is_denied
    return Form(
        str(intent),
        _near(outline, state.end() if state[2] == "close" else state.start(2)),
        "",
        opens,
        is_denied,
    )


def _supposed(outline: str) -> dict[int, bool]:
    """Return the mentions that a sentence calls open or closed, each with whether it is open."""
    supposed: dict[int, bool] = {}
    for clause in _CLAUSE.finditer(outline):
        words = clause[0].split()
        is_open = any(word.startswith("open") for word in words) != ("not" in words)
        first = outline.count(NAME, 0, clause.start())
        supposed |= dict.fromkeys(range(first, first + words.count(NAME)), is_open)
    return supposed


def _near(outline: str, at: int) -> tuple[int, ...]:
    """Return the mentions nearest to a character: one, or several as in "@ or @ is open"."""
    names = [found.start() for found in re.finditer(NAME, outline)]
    groups = re.finditer(r"@(?: (?:and|or) @)*", outline)
    group = min(groups, key=lambda found: min(abs(found.start() - at), abs(found.end() - at)))
    return tuple(i for i, start in enumerate(names) if group.start() <= start < group.end())


def _meant(outline: str, intent: str) -> tuple[int, ...]:
    """Return the mentions that are asked about, of several: Y in "why X and not Y?"."""
    *leads, tail = outline.split(NAME)
    ways = [i for i, lead in enumerate(leads) if not _DESTINATION.search(lead)]
    if intent == "where" or not ways:
        return (len(leads) - 1,)
    if len(ways) == 1 or intent != "why_not":
        return (ways[0],)
    wished = [i for i in ways if _WISHED.search(leads[i])]
    contrasted = [i for i in ways if _CONTRAST.search(leads[i])]
    if wished:
        first = wished[-1]
    elif _WISHED.search(tail):
        first = ways[-1]
    elif contrasted and "why" in leads[0].split():
        first = contrasted[-1]
    else:
        first = next((i for i in ways if i not in contrasted), ways[0])
    return (first, *(i for i in ways if i == first + 1 and leads[i].strip() in ("or", "and")))
