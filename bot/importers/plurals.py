"""English plurals of creatures' names."""

import re
from functools import lru_cache

from bot.rules.sheets.names import fold

_IRREGULAR = {
    "mice": "mouse",
    "lice": "louse",
    "geese": "goose",
    "oxen": "ox",
    "children": "child",
    "people": "person",
    "fungi": "fungus",
    "magi": "magus",
    "octopi": "octopus",
    "pegasi": "pegasus",
    "succubi": "succubus",
    "homunculi": "homunculus",
    "cyclopes": "cyclops",
    "djinn": "djinni",
}
# The first pattern that matches the end of a word makes its singular.
_ENDINGS = [
    (re.compile(f"{plural}$", re.I), ending)
    for plural, ending in (
        (r"(?<!speci)(?<!^o)men", "man"),
        (r"(?<=[lr])ves", "f"),
        (r"(?<=ie)ves", "f"),
        (r"(zomb|pix|nix|brown|gen|kelp|selk|faer|valkyr|ghoul|beast)ies", r"\1ie"),
        (r"(?<=..)ies", "y"),
        (r"(ch|sh|x|ss|[^ao]us|[rt]o)es", r"\1"),
        (r"(?<=[sv]a)e", ""),
        (r"(?<![siu])(?<!cyclop)s", ""),
    )
]


def singular(name: str) -> str:
    """Turn `Lizard Men` into `Lizard Man`, and `men-at-arms` into `man-at-arms`."""
    noun = re.search(r"\w+(?=[ -](?:of|at|in)[ -]|$)", name)
    return name[: noun.start()] + _singular_word(noun[0]) + name[noun.end() :] if noun else name


def _singular_word(word: str) -> str:
    if irregular := _IRREGULAR.get(word.lower()):
        return word[0] + irregular[1:]
    for plural, ending in _ENDINGS:
        if plural.search(word):
            changed = plural.sub(ending, word)
            return changed.upper() if word.isupper() else word[0] + changed[1:]
    return word


@lru_cache(maxsize=8192)
def stem(name: str) -> str:
    """Return a key that a name shares with its plural, however either is spaced.

    It drops the endings that `singular` cannot be sure of, so `Bogies` finds `Bogie` or `Bogy`.
    """
    words = map(_singular_word, re.findall(r"\w+", fold(name).replace("'", "")))
    return "".join(re.sub(r"(?<=..)(?:ie|y|i|is|e)$", "", word) for word in words)
