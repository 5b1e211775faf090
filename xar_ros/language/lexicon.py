"""The English that the grammar knows. Words that it treats alike have one sense."""

import re
from collections.abc import Iterable

NAME, OTHER_WORD, VALUE = "@", "_", "="
"""In a sentence's outline: the mention of a name, an unknown word, and a feature's value."""

_SENSES = {
    "": "the a an um umm uh er erm eh ah oh hm hmm huh hey well just please pls plz actually"
    " really simply literally obviously particular quick question bloody damn basically ok okay"
    " robot mate sorry excuse pardon maybe perhaps possibly surely even ever exactly anyway"
    " though honestly quite very much bit little all some such today currently",
    "be": "be is are am being",
    "was": "was were",
    "do": "do does did",
    "have": "have has had having got",
    "can": "can could may might",
    "would": "would will shall gonna",
    "should": "should ought must",
    "not": "not never",
    "i": "i me we us myself",
    "my": "my our",
    "you": "you your ya yourself",
    "someone": "someone somebody anyone anybody everyone everybody people they he she them",
    "this": "this that these those",
    "something": "something anything",
    "go": "go goes going gone went head heading headed drive drives driving drove walk walks"
    " walking walked travel travelling traveling cut cuts cutting nip pass passes passing"
    " passed swing squeeze run running roll cross crossing enter entering slip sneak pop"
    " proceed continue",
    "come": "come comes coming came",
    "take": "take takes taking took taken use uses using used try tried trying choose chose chosen"
    " choosing pick picked picking prefer consider considered considering select selected"
    " opt decide decided suggest recommend",
    "avoid": "avoid avoids avoiding avoided skip skipped skipping ignore ignored ignoring miss"
    " missed missing reject rejected bypass bypassing forgot forget overlooked against",
    "through": "through threw via by past along across under down into",
    "better": "better best quickest fastest sooner shorter shortest closer closest nearer nearest"
    " easier easiest simpler shortcut option alternative choice obvious direct"
    " save saves nicer safer handier possible allowed good fine compare",
    "faster": "faster quicker",
    "straight": "directly",
    "too": "too also",
    "fast": "fast quickly",
    "long": "long longer longest far further farther roundabout detour distance",
    "way": "way ways route routes root path paths plan direction directions course",
    "round": "round around circles",
    "open": "open unlocked clear free working work works passable available usable accessible"
    " operational unblocked functioning functional operating",
    "opened": "opened opens opening unlock unlocks cleared clears reopen reopened reopens unblock"
    " fixed repaired freed",
    "closed": "closed shut locked blocked broken unavailable obstructed barred jammed sealed"
    " impassable unusable",
    "close": "close closes closing shuts lock locks block blocks blocking breaks",
    "thought": "thought think thinking assumed believed believe figured reckoned reckon expected"
    " guessed imagined supposed impression heard said says told remember understood"
    " presumed convinced swear sworn",
    "know": "know knew known realise realised realize realized aware idea notice noticed",
    "suppose": "suppose supposing imagine assume assuming pretend hypothetically",
    "check": "check wonder wondering wondered ask see tell curious",
    "stop": "stop stops stopped stopping halt halted stuck wait waiting stand standing stood sit"
    " sitting sat pause paused frozen froze stalled idle parked standstill stationary delay",
    "move": "move moves moving moved",
    "slow": "slow slowly slower slowing slowed crawl crawling sluggish dawdling creeping speed"
    " hurry forever ages snail",
    "turn": "turn turns turning turned",
    "change": "change changed changing changes reroute rerouted rerouting reverse reversed"
    " reversing backwards",
    "reach": "reach get getting arrive arriving arrival",
    "find": "find looking locate located",
    "where": "where whereabouts",
    "place": "place location position",
    "goal": "goal destination target",
    "wrong": "wrong matter problem issue trouble",
    "narrow": "narrow small tight wide big fit",
    "happen": "happen happens happened happening",
    "explain": "explain justify reason reasons reasoning logic explanation",
    "want": "want insist wanna need needs like rather",
    "bring": "bring carry deliver fetch guide show send return visit",
    "status": "status state",
    "yes": "yes yeah yep yup yea aye correct indeed true definitely absolutely certainly mhm",
    "no": "no nope nah",
    "thanks": "thanks thank cheers thx bye goodbye great cool alright",
    "hello": "hello hi hiya greetings help",
    "now": "now anymore ago",
}
_PLAIN = (
    "why what which how when who if whether and or but so then than because instead about of to"
    " for from in on at with without over out up off back next it there here one other another any"
    " still yet again been usually always normally too more sure right left straight forward ahead"
    " last say let mean doing made makes make keeps keep holding hold step steps nearly sense only"
    " else as since nothing time understand floor near beside number north south east west morning"
    " side away many until necessary once behind everything list lead earlier look anywhere lost"
    " every after"
)
SENSES = {word: sense for sense, words in _SENSES.items() for word in words.split()}
SENSES |= {word: word for word in _PLAIN.split()}

DIRECTIONS = frozenset({"north", "south", "east", "west", "left", "right", "back", "side"})
DOORS = ("door", "gate", "entrance", "exit", "entry")
"""People use these for one another."""
BUILDING_WORDS = frozenset(
    {*DOORS, "corridor", "lift", "stair", "room", "hall", "lane", "aisle", "arch", "gap", "ramp"}
    | {"wall", "window", "toilet", "bridge", "main", "front", "middle"}
)
"""These are never taken for a slip, even where no name has them."""
_PLACES = (
    "atrium attic bank bar basement bay bedroom cafe canteen cellar chapel clinic closet court"
    " deck desk dock escalator fire garage garden gym kitchen lab laundry library lobby loft lounge"
    " office park patio pharmacy pool porch reception roof service shop spa staff station stock"
    " storage store street studio study suite surgery terrace tower tunnel vault ward wing yard"
)
PLACE_WORDS = frozenset(_PLACES.split())
"""Nor are these: someone who asks about the lobby does not mean the lab."""

_PHRASES = {
    r"how come|(is there |do you have )?(any|a|some) (good |particular )?reason( why| that)?"
    r"|for what reason|what (made|makes)|what is the (point|purpose|reason)"
    r"|what is (the (deal|story|idea) )?with": "why",
    r"what (is )?(stops|stopping|keeps|keeping|prevents|preventing) (you|us) from": "why not",
    r"on earth|i guess|the (hell|heck)|of course|excuse me|pardon me|you know(?= why| the)"
    r"|sort of|kind of|at (the moment|all)|by the way|for (a|1) 2nd": "",
    r"out of (order|service|action|use|bounds)|off limits": "broken",
    r"(break|breaks|broke|broken) down": "broken",
    r"in (service|order|use)": "open",
    r"rather than|instead of|as opposed to|in place of": "instead of",
    r"in case|what about if": "if",
    r"any (more|longer)": "anymore",
    r"(the|this|that) (robot|bot|thing|machine)": "it",
    r"where abouts": "where",
    r"get (going|moving)": "move",
    r"work out|figure out|come up with": "choose",
    r"(?<=are )all( of)?": "every",
    r"as well": "too",
    r"stay (away from|out of)|keep (away from|out of)": "avoid",
    r"why (knot|nod|nut|naught)|wine (at|ought)": "why not",
    r"pick up": "fetch",
    r"till?": "until",
    r"by way of": "via",
    r"short cut": "shortcut",
    r"uh huh|mm hmm|that is (right|it)|you are right": "yes",
    r"good (morning|afternoon|evening|day)": "hello",
    r"this morning|last (time|week|night)|yesterday|before|used to be": "earlier",
    r"(?<=@ )1st(?= .*@)|(?<=@ )ahead of(?= (the )?@)": "earlier",
    r"(?<=where )it is( that)?(?= (you|we))": "",
    r"^(just )?(?=(unlocked|locked|opened|closed|blocked|cleared) (the )?@)": "i have ",
    r"(i|we) (have )?(just )?(come|came) from": "i was at",
    r"rule out|ruled out": "avoid",
    r"in the way (in|at|of)": "blocking",
    r"^what (?=(are|is|did|do|would) (you|we|it) (?!wait).+ for$)": "why ",
    r"^(exactly|precisely|quite)$": "yes",
    r"no idea": "not know",
    r"(am|was|were) (so |quite |pretty )?(sure|certain|convinced)": "thought",
}
"""Phrases, as regular expressions, each with the plainer words that are read in its place."""


def outline(words: Iterable[str]) -> str:
    """Return a sentence as the grammar reads it: each word's sense, without the fillers.

    "um why don't you just use the @" becomes "why do not you take @".
    """
    text = " ".join(words).replace("no longer", "not anymore")
    for phrase, plain in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})\b", plain, text)
    senses = (w if w in (NAME, VALUE) else SENSES.get(w, OTHER_WORD) for w in text.split())
    return " ".join(filter(None, senses))


PHRASE_WORDS = frozenset(re.findall(r"[a-z]{2,}", " ".join(_PHRASES)))
"""Words that count only as part of a phrase, but are known all the same."""
