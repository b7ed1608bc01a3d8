"""Where plain words may stand in a roll, and which of them mean something."""

import re

from bot.dice.tree import STATS

_STAT = rf"(?:{'|'.join(STATS)})\b"
_DICE = r"[0-9]*d(?:[0-9%]|f\b)"
_TERM = rf"(?:[0-9(]|{_DICE}|{_STAT})"
_LONG_EDGE = r"(?:dis)?advantage(?![\w'’])(?! of\b)"
_ANY_EDGE = rf"(?:adv|dis|disadv)(?![\w'’])|{_LONG_EDGE}"
_WITH = r"(?:with |at (?:an? )?|w/ ?)"

EDGE = re.compile(rf"(?:,? {_WITH}| )?({_ANY_EDGE})| \({_WITH}?({_ANY_EDGE})\)")
"""Advantage or disadvantage."""
CLOSING_EDGE = re.compile(rf"(?:(?:^| ){_WITH}({_ANY_EDGE})|\({_WITH}?({_ANY_EDGE})\))[.!]?$")
"""The same at the end of a comment, as in `stealth with advantage`."""
TARGET = re.compile(
    r" ?(?:vs\.? ?(?:[ad]c ?)?(<=?|>=?|under)?|(?:roll )?(under)) ?(-?[0-9]+)(?= |$|[;#])"
)

_WORD = rf"(?!vs\b|under [-0-9]|{_WITH}?(?:{_ANY_EDGE}))[^\W\d_]+(?:['’-][^\W\d_]+)*"
_LABEL = rf" ({_WORD}(?: {_WORD}){{0,2}})"
# Only added dice make words a label: `with my +1 sword` adds nothing, and a dash may be a pause.
FIRST_LABEL = re.compile(rf"{_LABEL}(?= ?\+ ?(?:(?:[0-9]+|{_STAT}) ?[-+] ?)*\(?{_DICE})")
LATER_LABEL = re.compile(
    rf"{_LABEL}(?= ?(?:$|[;#)]|[-+*/] ?{_TERM})| vs\b| under [-0-9]| {_WITH}?(?:{_ANY_EDGE}))"
)
LABEL_IN_BRACKETS = re.compile(rf"{_LABEL}(?= ?[-+*/,)])")

STOP = re.compile(r"(?<=[a-z])[.,:!](?= |$)")
"""Punctuation after a word of the roll, as in `with advantage, sneaking`."""
PAUSE = re.compile(
    rf" (?:-{{1,2}}|//) (?:(?![-+.]|{_TERM}|d\b)|(?={_STAT} (?:sav(?:e|ing)|check|test)\b))"
)
"""A dash that leads to words, and so takes nothing away."""
EMPHASIS = re.compile(
    rf" \*{{1,3}}(?=[^\W\d])(?:(?!{_TERM}|d\b)|(?={_STAT}[^*]*(?<! )\*(?! ?[-+]?{_TERM})))"
)
"""A star that opens *words*, and so multiplies nothing."""

MODIFIER = re.compile(
    rf"(?:[-+] ?|\b)(?:[0-9]*d(?:[0-9]+|%)|[0-9]+df\b)|\+ ?(?:[0-9]+|{_STAT})"
    rf"|(?<![0-9])[-*/] ?[0-9]+|(?<= )- ?{_STAT}$"
    r"|\b(?:x ?|plus |minus |times |k[hl]|[dp][hl])[0-9]+\b|!= ?[0-9]+"
    r"|\b(?:vs\.? ?(?:[ad]c ?)?[<>=]*|under) ?[0-9]+$"
)
"""What would have changed the result, had it not stood in a comment."""
MENTIONED_EDGE = re.compile(rf"(?<!\bno )(?<!without )\b(?:(?:adv|disadv)\b|dis$|{_LONG_EDGE})")
