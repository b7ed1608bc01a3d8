"""These patterns say where plain words may stand in a roll, and which words have a meaning."""

import re

from bot.dice.tree import STATS

_STAT = rf"(?:{'|'.join(STATS)})\b"
_DICE = r"[0-9]*d(?:[0-9%]|f\b)"
_TERM = rf"(?:[0-9(]|{_DICE}|{_STAT})"
_LONG_ADVANTAGE = r"(?:dis)?advantage(?![\w'’])(?! of\b)"
_ANY_ADVANTAGE = rf"(?:adv|dis|disadv)(?![\w'’])|{_LONG_ADVANTAGE}"
_WITH = r"(?:with |at (?:an? )?|w/ ?)"

ADVANTAGE = re.compile(rf"(?:,? {_WITH}| )?({_ANY_ADVANTAGE})| \({_WITH}?({_ANY_ADVANTAGE})\)")
"""This matches a word for advantage or disadvantage after a term."""
CLOSING_ADVANTAGE = re.compile(
    rf"(?:(?:^| ){_WITH}({_ANY_ADVANTAGE})|\({_WITH}?({_ANY_ADVANTAGE})\))[.!]?$"
)
"""This matches such a word at the end of a comment, as in `stealth with advantage`."""
TARGET = re.compile(
    r" ?(?:vs\.? ?(?:[ad]c ?)?(<=?|>=?|under)?|(?:roll )?(under)) ?(-?[0-9]+)(?= |$|[;#])"
)
_SCORE = rf"(?:{_STAT}|(?:strength|dexterity|constitution|intelligence|wisdom|charisma)\b)"
SCORE_TARGET = re.compile(
    rf" ?(?:vs\.? ?<=|(?:vs\.? |roll )?under) ?({_SCORE})(?: ?([-+]) ?([0-9]+))?(?= |$|[;#])"
)
"""This matches a target that is a character's score, as in `d20 under dex` or `under dex-2`."""
CHANCE = re.compile(
    rf" ?([0-9]+)(?:-?in[- ]?([0-9]+)(?![0-9a-z])| ?%(?= ?(?:$|[;#])| (?![-+]|{_TERM})))"
)
"""This matches `2-in-6` and `35%`. If a term follows the `%`, it is the remainder instead."""

_UNDER = rf"under (?:[-0-9]|{_SCORE})"
_WORD = rf"(?!vs\b|{_UNDER}|{_WITH}?(?:{_ANY_ADVANTAGE}))[^\W\d_]+(?:['’-][^\W\d_]+)*"
_LABEL = rf" ({_WORD}(?: {_WORD}){{0,2}})"
# The first words count as a label only if more dice are added after them, as in `1d8 fire + 1d6`.
# Otherwise they begin a comment, as in `1d8 with my +1 sword`.
FIRST_LABEL = re.compile(rf"{_LABEL}(?= ?\+ ?(?:(?:[0-9]+|{_STAT}) ?[-+] ?)*\(?{_DICE})")
LATER_LABEL = re.compile(
    rf"{_LABEL}(?= ?(?:$|[;#)]|[-+*/] ?{_TERM})| vs\b| {_UNDER}| {_WITH}?(?:{_ANY_ADVANTAGE}))"
)
LABEL_IN_BRACKETS = re.compile(rf"{_LABEL}(?= ?[-+*/,)])")

STOP = re.compile(r"(?<=[a-z])[.,:!](?= |$)")
"""This matches punctuation after a word of the roll, as in `with advantage, sneaking`."""
PAUSE = re.compile(
    rf" (?:-{{1,2}}|//) (?:(?![-+.]|{_TERM}|d\b)|(?={_STAT} (?:sav(?:e|ing)|check|test)\b))"
)
"""This matches a dash that is followed by words, and so is not a minus sign."""
EMPHASIS = re.compile(
    rf" \*{{1,3}}(?=[^\W\d])(?:(?!{_TERM}|d\b)|(?={_STAT}[^*]*(?<! )\*(?! ?[-+]?{_TERM})))"
)
"""This matches a star that begins *emphasis*, and so is not a multiplication sign."""

MODIFIER = re.compile(
    rf"(?:[-+] ?|\b)(?:[0-9]*d(?:[0-9]+|%)|[0-9]+df\b)|\+ ?(?:[0-9]+|{_STAT})"
    rf"|(?<![0-9])[-*/] ?[0-9]+|(?<= )- ?{_STAT}$"
    r"|\b(?:x ?|plus |minus |times |k[hl]|[dp][hl])[0-9]+\b|!= ?[0-9]+"
    r"|\b(?:vs\.? ?(?:[ad]c ?)?[<>=]*|under) ?[0-9]+$"
)
"""This matches text in a comment that would have changed the result outside the comment."""
MENTIONED_ADVANTAGE = re.compile(
    rf"(?<!\bno )(?<!without )\b(?:(?:adv|disadv)\b|dis$|{_LONG_ADVANTAGE})"
)
