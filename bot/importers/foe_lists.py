"""Finds groups of foes, such as `2d4 Goblins and an Ogre`, in a list or in a table's result."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

from bot.importers.plurals import singular

IsKnown = Callable[[str], bool]

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(_UNITS.split(), 1)}
_NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_MULTIPLES = {"pair": 2, "couple": 2, "trio": 3, "dozen": 12, "score": 20, "hundred": 100}

_DICE = r"\d*d\d+!?(?: ?[-+x×*] ?\d+(?![\dd]))?|\d+ ?(?:[-–—]| to ) ?\d+"
_NUMBER_WORD = rf"(?:{'|'.join(_NUMBERS)})\b(?:[- ](?:{'|'.join(_UNITS.split()[:9])})\b)?"
_MULTIPLE = rf"(?:half[- ])?(?:a |{_NUMBER_WORD} )?(?:half[- ])?(?:{'|'.join(_MULTIPLES)})(?: of)?"
_BANDS = "pack|band|warband|group|gang|party|patrol|swarm|horde|flock|nest"
_BAND = rf"(?:(?:an? |the )(?:\w+ )?)?(?:{_BANDS}) of "
_COUNT = re.compile(
    rf"(?:{_BAND}|the )?(?:(?P<digits>{_DICE}|\d+)(?: \([^()]*d\d[^()]*\))?(?: ?[x×])?"
    rf"|(?P<words>{_MULTIPLE}|{_NUMBER_WORD}|an?|the|lone|another|their|its))"
    r" (?:lone |single |more )?",
    re.I,
)
_COUNT_AFTER = re.compile(
    rf" ?(?:[x×] ?({_DICE}|\d+)|\([x×]?({_DICE}|\d+)\)|: ({_DICE}|\d+)(?= ?[,;.\n]|$))", re.I
)

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_MOST_WORDS = 6
_LONGEST_PHRASE = 80
_LINKS = r"and|or|plus|with|led by|riding|ridden by|guarded by|accompanied by|mounted on"
_LINK = re.compile(rf"(?:{_LINKS}) ", re.I)
_MORE_WORDS = re.compile(rf" (?!(?:{_LINKS}|AC|HD)\b|x ?\d)[^\W\d]", re.I)
_BEGINS_CLAUSE = re.compile(rf"(?:^|[^\w\s] ?|\n|\b(?:{_LINKS}|(?:{_BANDS}) of) )$", re.I)
_ENDS_NAME = re.compile(
    rf" (?:{_LINKS}|of|in|on|at|by|from|under|near|who|that|which|is|are|armed|carrying)\b", re.I
)
_ONLY_LINKS = re.compile(rf"(?:[\W_]|\b(?!or\b)(?:{_LINKS})\b)*", re.I)

_LABEL = r"\b(?:AC|AAC|HD|HP|THAC0|ML|Att|ATK|Dmg|Dam|LV|armou?r|hit dice|hit points|wounds|morale)"
_HAS_STATS = re.compile(rf"{_LABEL}\b:? ?(?:class )?[-+\d]|\d ?(?:hp|HD)\b", re.I)
_BRACKET = re.compile(r"\s?\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
_BARE_STATS = re.compile(rf"(?: ?[:,.–—-])? (?={_LABEL}:? ?[-+\d])", re.I)
_NEXT_GROUP = re.compile(rf"(?:[;.]| (?:{_LINKS})) ", re.I)

# A result that names one of these beside a monster is about a thing, and not about a foe.
_THINGS = """dead slain corpse body carcass remain bone skull head tooth teeth pelt hide skin fur
    egg track footprint dropping statue statuette figurine idol carving painting mask helmet
    potion scroll room post lair den trap hole sound smell howl sign cloak boot shoe rail mural"""
_THING = rf"\b(?:{'|'.join(_THINGS.split())}|bodie)s?\b"
_NOT_PRESENT = re.compile(rf"(?:{_THING} of|\b(?:or|like|in|under|showing|depicting)) $", re.I)
# In `5 orcs hunt for their ogre king`, the ogre is only mentioned.
_MENTIONED = re.compile(r"(?<=\bfor )(?:the|its)|(?<=\bto )(?:the|its)", re.I)
_POSSESSIVE = re.compile(r"\w['’]s\b|s['’] \w")


class Foes(Struct):
    name: str
    """The name as it was written, which may be a plural."""
    count: str = ""
    """A number or dice. It is empty if the text gives none."""
    stats: str = ""
    left_out: str = ""
    """Further words about these foes, such as `with spears`, which no rule reads."""
    start: int = 0
    end: int = 0


def in_list(text: str, is_known: IsKnown) -> tuple[list[Foes], list[str]]:
    """Read a list of foes. Also return each piece of it that is neither a foe nor a link."""
    found = list(_scan(text, is_known, in_prose=False))
    starts, ends = [foes.start for foes in found], [foes.end for foes in found]
    gaps = (text[end:start] for end, start in zip([0, *ends], [*starts, None], strict=True))
    return found, [gap.strip(" ,;.") for gap in gaps if not _ONLY_LINKS.fullmatch(gap)]


def in_prose(text: str, is_known: IsKnown) -> list[Foes]:
    """Find the foes in a table's result: those with a known name, and those with a stat line."""
    return list(_scan(text, is_known, in_prose=True))


def with_stat_lines(text: str, is_known: IsKnown) -> Iterator[Foes]:
    """Yield each stat line of a text once for every run of words before it that may be its name."""
    for word in _WORD.finditer(text):
        if (foes := _group(text, word.start(), is_known, in_prose=True)) and foes.stats:
            yield foes


def _scan(text: str, is_known: IsKnown, *, in_prose: bool) -> Iterator[Foes]:
    at = 0
    while word := _WORD.search(text, at):
        start, at = word.span()
        before = text[max(0, start - 30) : start]
        count, foes = _COUNT.match(text, start), None
        if link := _LINK.match(text, start):
            at = link.end()
            continue
        if count and is_known(text[start : _longest_known(text, start, is_known)]):
            count = None
        if count:
            at, alone = count.end(), count[0].lower() in ("a ", "an ")
            foes = _group(text, at, is_known, in_prose=in_prose, alone=alone)
        elif _BEGINS_CLAUSE.search(before):
            foes = _group(text, start, is_known, in_prose=in_prose, counted=False)
        if not foes:
            continue
        if count and not (foes.count and _number(count) == "1"):
            foes.count = _number(count)
        foes.start, at = start, foes.end
        if not (in_prose and (_NOT_PRESENT.search(before) or _MENTIONED.match(text, start))):
            yield foes


def _number(count: re.Match[str]) -> str:
    if count["digits"]:
        return count["digits"]
    words = re.findall(r"\w+", count["words"].lower())
    if words[0] in ("the", "their", "its"):
        return ""
    number = sum(_NUMBERS.get(word, 0) for word in words) or 1
    number *= max(_MULTIPLES.get(word, 1) for word in words)
    return str(number // 2 if "half" in words else number)


def _group(
    text: str,
    start: int,
    is_known: IsKnown,
    *,
    in_prose: bool,
    counted: bool = True,
    alone: bool = False,
) -> Foes | None:
    """Read the name at `start`, and the words, count and stat line that follow it.

    `counted` says that a count came before the name, and `alone` that it was `a` or `an`.
    """
    known_end = _longest_known(text, start, is_known)
    end = _phrase_end(text, start, known_end)
    link = _ENDS_NAME.search(text, known_end, end)
    name_end = link.start() if link else end
    if counted and singular(text[start:known_end]) != text[start:known_end]:
        name_end = known_end
    foes = Foes(text[start:name_end], end=end)
    if not _ONLY_LINKS.fullmatch(text[name_end:end]):
        foes.left_out = text[name_end:end].strip()
    _read_details(text, foes, is_known)
    if not re.search(r"[^\W\d]", foes.name) or _ONLY_LINKS.fullmatch(foes.name):
        return None
    if not in_prose or foes.stats:
        return foes
    if _POSSESSIVE.search(text, max(start, known_end - 3), known_end + 3):
        return None
    if is_known(foes.name):
        return foes
    is_band = re.search(rf" (?:{_BANDS})$", foes.name, re.I)
    if (counted or is_band) and (name := _known_part(foes.name, is_known, alone)):
        foes.name = name
        return foes
    return None


def _longest_known(text: str, start: int, is_known: IsKnown) -> int:
    """Return the end of the longest known name that begins at `start`, or else `start`."""
    words = list(_WORD.finditer(text, start, start + _LONGEST_PHRASE))[:_MOST_WORDS]
    ends = (word.end() + text.startswith(")", word.end()) for word in reversed(words))
    for end in ends:
        # `Rat, Giant` is one name, but `rat, giant spider` is two.
        splits_name = "," in text[start:end] and _MORE_WORDS.match(text, end)
        if not splits_name and is_known(text[start:end]):
            return end
    return start


def _phrase_end(text: str, start: int, known_end: int) -> int:
    """Return where the words about one group end: at punctuation, a count, `and` or a stat."""
    end = known_end
    while word := _WORD.match(text, end + (end > start and text.startswith(" ", end))):
        follows = _COUNT_AFTER.match(text, end) or _BARE_STATS.match(text, end)
        is_next = word[0].lower() in ("and", "or", "plus") or _COUNT.match(text, word.start())
        if end > start and (follows or is_next or end > start + _LONGEST_PHRASE):
            break
        end = word.end()
    return end


def _read_details(text: str, foes: Foes, is_known: IsKnown) -> None:
    """Read what may follow a name: a count, brackets, and a stat line without brackets."""
    if count := _COUNT_AFTER.match(text, foes.end):
        foes.count, foes.end = count[1] or count[2] or count[3], count.end()
    bracket = _BRACKET.match(text, foes.end)
    if bracket and _HAS_STATS.search(bracket[1]):
        foes.stats, foes.end = bracket[1], bracket.end()
    elif bare := _BARE_STATS.match(text, foes.end):
        line = text[bare.end() :].partition("\n")[0]
        cuts = (cut for cut in _NEXT_GROUP.finditer(line) if _is_group(line, cut.end(), is_known))
        foes.stats = line[: next((cut.start() for cut in cuts), None)]
        foes.end = bare.end() + len(foes.stats)
    elif bracket and not _is_group(bracket[1], 0, is_known):
        foes.left_out, foes.end = f"{foes.left_out} {bracket[1]}".strip(), bracket.end()


def _is_group(text: str, start: int, is_known: IsKnown) -> bool:
    """Say whether a count begins here, followed by a known name or a name with a stat line."""
    if not (count := _COUNT.match(text, start)):
        return False
    known_end = _longest_known(text, count.end(), is_known)
    end = _phrase_end(text, count.end(), known_end)
    has_line = text.startswith((":", " ("), end) and _HAS_STATS.match(text, end + 2)
    return known_end > count.end() or bool(has_line)


def _known_part(phrase: str, is_known: IsKnown, alone: bool) -> str | None:
    """Find `wolves` in `hungry gray wolves howling`, but nothing in `wolf pelts`."""
    words = phrase.split()
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        for first in reversed(range(min(len(words) - size, 3) + 1)):
            name, after = " ".join(words[first : first + size]), words[first + size :][:1]
            # In `a basilisk guards its nest`, what looks like a plural is a verb.
            if is_known(name) and not (alone and singular(name) != name):
                # After a plural, the next word is a verb. After a singular, it may be the noun.
                beside = words[:first] + (after if singular(name) == name else [])
                return None if re.search(_THING, " ".join(beside), re.I) else name
    return None
