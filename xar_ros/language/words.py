"""Splitting sentences and names into plain words, so that what people mean alike is alike."""

import re
import unicodedata

_CONTRACTIONS = {
    r"\b(?:can'?t|cannot)\b": "can not",
    r"\bwon'?t\b": "will not",
    r"\bain'?t\b": "is not",
    r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|must)n'?t\b": r"\1 not",
    r"\blet'?s\b": "let us",
    r"\b(what|where|why|that|there|how|who)'?s\b": r"\1 is",
    r"\bit'?s\b": "it is",
    r"\bim\b|\bi'm\b": "i am",
    r"\b(i|you|they)ve\b|'ve\b": r"\1 have",
    r"'re\b": " are",
    r"'d\b": " would",
    r"'ll\b": " will",
    r"'s\b|'": "",
}
_SHORT_FORMS = {
    "y": "why",
    "whi": "why",
    "wy": "why",
    "u": "you",
    "r": "are",
    "ur": "your",
    "thru": "through",
    "wat": "what",
}
_SMALL_NUMBERS = {"two": "2", "first": "1st", "second": "2nd"}
"""`text_to_num` leaves these as words. "one" stays a word, since it is often no number."""
_LEVEL = re.compile(
    r"\b(?:l|lvl|level|floor|storey) (\d+|one)\b|\b(\d+)(?:st|nd|rd|th) (?:floor|level|storey)\b"
)
_WORD = re.compile(r"\d{1,80}(?:st|nd|rd|th)\b|\d{1,80}(?:\.\d+)?|[^\W\d_]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")

_SYNONYMS = {
    "north": "northern",
    "south": "southern",
    "east": "eastern",
    "west": "western",
    "middle": "central centre center",
    "back": "rear",
    "door": "doorway",
    "arch": "archway",
    "gate": "gateway",
    "corridor": "hallway passage passageway",
    "way": "direction",
    "lift": "elevator",
    "stair": "staircase stairway stairwell",
    "toilet": "restroom bathroom washroom lavatory loo wc",
    "lab": "laboratory",
    "television": "tv telly",
    "room": "rm",
}
_USUAL = {word: usual for usual, others in _SYNONYMS.items() for word in others.split()}


def words_of_sentence(text: str) -> list[str]:
    """Return a sentence's words: no case, accents or punctuation, and numbers as digits."""
    from text_to_num import alpha2digit

    plain = _plain(text)
    for pattern, long_form in _CONTRACTIONS.items():
        plain = re.sub(pattern, long_form, plain)
    return _split(alpha2digit(plain, "en"))


def words_of_name(name: str) -> list[str]:
    """Return a name's words in the same way: "L2_mainDoor3" is "level2", "main", "door", "3"."""
    return _split(_plain(name).replace("'s", "").replace("'", ""))


def stem(word: str) -> str:
    """Return the form in which a word is compared with names: its usual synonym, with no plural."""
    if word == "one":
        return "1"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    return _USUAL.get(word, word)


def is_number(word: str) -> bool:
    """Say whether a word is a number, such as "12" or "0.5"."""
    return word.replace(".", "", 1).isdecimal()


def ordinal(word: str) -> int | None:
    """Return 3 for "3rd", and None for a word that is no ordinal."""
    return int(word[:-2]) if word[:-2].isdecimal() and word[-2:].isalpha() else None


def _plain(text: str) -> str:
    text = _CAMEL_CASE.sub(" ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold()


def _split(text: str) -> list[str]:
    words = [
        str(int(word)) if word.isdecimal() else _SMALL_NUMBERS.get(word, word)
        for word in _WORD.findall(text)
    ]
    joined = " ".join(_SHORT_FORMS.get(word, word) for word in words)
    return _LEVEL.sub(lambda found: f"level{stem(found[1] or found[2])}", joined).split()
