"""Checks names, and finds the name that someone meant by what they typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from bot.refusal import Refusal

LONGEST_NAME = 40
LONGEST_COMMENT = 200
RESERVED_NAMES = ("master", "minions", "no")
"""Some questions offer these answers beside fighters' names, so no fighter may have one."""
BESIDE = " · "
"""Separates a name from its details in a suggestion. Discord may send back the whole label."""

# This maps each kind of apostrophe to ', and removes strokes that Unicode does not call accents.
_ALIKE = str.maketrans("’‘ʼ`´′ʻøłđħı", "'''''''oldhi")
_ACCENTS = re.compile("[\u0300-\u036f\u200c\u200d\ufe0e\ufe0f]")
_NUMBERED = re.compile(r"(.+) ([0-9]{1,9})")
# `tidy` keeps these two invisible characters, because emoji and several scripts need them.
_JOINERS = "\u200c\u200d"
# These letters and symbols are invisible.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159"


class UnknownName(Refusal):
    """No name equals the typed text, or begins with it."""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return a name in the form for comparing: lower case, no accents, and plain apostrophes."""
    plain = unicodedata.normalize("NFKD", name.translate(_ALIKE)).casefold()
    return " ".join(_ACCENTS.sub("", plain).translate(_ALIKE).split())


def tidy(text: str) -> str:
    """Return the text as one line, with single spaces and no invisible characters."""
    visible = (
        letter
        for letter in unicodedata.normalize("NFC", text)
        if letter.isspace()
        or letter in _JOINERS
        or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(visible).split())


def checked(text: str, what: str = "A name", longest: int = LONGEST_NAME) -> str:
    """Tidy the text, and refuse it if it is blank or too long. A refusal begins with `what`."""
    text = tidy(text)
    if not any(map(_is_seen, text)):
        raise Refusal(f"{what} cannot be blank. Type at least one character.")
    if len(text) > longest:
        raise Refusal(
            f"{what} has at most {longest} characters, and that one has {len(text)}. Shorten it."
        )
    return text


def _is_seen(letter: str) -> bool:
    return unicodedata.category(letter)[0] not in "CMZ" and letter not in _BLANKS


def fighters_name(typed: str) -> str:
    name = checked(typed)
    if fold(name) in RESERVED_NAMES:
        raise Refusal(
            f"“{name}” is an answer to some questions, so it cannot be a name. Add to it."
        )
    return name


def same_as(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that `typed` spells in full, apart from case and accents, or None."""
    folded = fold(tidy(typed))
    return next((name for name in names if fold(name) == folded), None)


def split_number(name: str) -> tuple[str, int]:
    """Split `Orc 2` into `Orc` and 2. A name without a number gets the number 0."""
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, 0)


def find(typed: str, names: Sequence[str], what: str, *, by_word: bool = False) -> str:
    """Return the one name that `typed` spells or begins, or refuse with advice.

    A refusal calls the thing `what`. With `by_word`, a whole word of a name is also enough.
    """
    matches = matching(typed, names) or (having_word(typed, names) if by_word else [])
    if len(matches) == 1:
        return matches[0]
    shown = tidy(typed)[:LONGEST_NAME]
    if matches:
        raise Refusal(f"“{shown}” could be {listed(matches, 'or')}. Type more of the name.")
    if near := near_misses(shown, names):
        advice = f"Did you mean {listed(near, 'or')}?"
    else:
        advice = f"Choose from {listed(names, 'or')}." if names else "There are none yet."
    raise UnknownName(f"There is no {what} called “{shown}”. {advice}")


def near_misses(typed: str, names: Sequence[str], cutoff: int = 70) -> list[str]:
    """Return up to three names that are spelled almost like `typed`, or share a part with it."""
    for scorer in (fuzz.ratio, fuzz.WRatio):
        if near := process.extract(
            typed, names, scorer=scorer, processor=fold, score_cutoff=cutoff
        ):
            return [name for name, score, _ in near[:3] if score >= near[0][1] - 5]
    return []


def matching(typed: str, names: Sequence[str]) -> list[str]:
    """Return the name that `typed` spells in full, or else all names that begin with it."""
    if typed in names:
        return [typed]
    if whole := same_as(typed, names):
        return [whole]
    if BESIDE in typed:
        return matching(typed.rpartition(BESIDE)[0], names)
    folded = fold(tidy(typed))
    # After Rat 1 has left the fight, `Rat 1` must not be taken as the start of `Rat 10`.
    whole_number = split_number(folded)[1]
    return [
        name
        for name in names
        if folded and fold(name).startswith(folded) and not (whole_number and split_number(name)[1])
    ]


def having_word(typed: str, names: Sequence[str]) -> list[str]:
    """Return the names that contain these words, as Brother Ox does `Ox`. A number finds none."""
    words = fold(tidy(typed))
    return [] if words.isdigit() else [name for name in names if f" {words} " in f" {fold(name)} "]


def listed(words: Sequence[str], last: str = "and", most: int = 8) -> str:
    """Join words as in "a, b and c". A list longer than `most` ends with "and 3 more"."""
    if len(words) > most:
        return f"{', '.join(words[: most - 1])} {last} {len(words) - most + 1} more"
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
