"""Reads armor class, hit dice and saves as games write them, and what follows from them."""

import re
from bisect import bisect_left
from fractions import Fraction

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.sheets.amounts import MOST_DICE, average, dice_of_range, is_date
from bot.rules.sheets.sheet import Armor

LONGEST_VALUE = 400
LARGEST = 999
"""A larger number in another game's file is probably a date that a spreadsheet made."""

_N = r"([-+]? ?\d{1,9})(?:\.0+)?(?!\d|\.\d|d\d|,\d{3}|-$)"
_LEADING = re.compile(_N, re.A)
_BOTH_WAYS = re.compile(rf"{_N} ?\[ ?{_N} ?\]", re.A)
_ALTERNATIVE = re.compile(r"[ *]*(?:[-/,(]|or\b|to\b) ?(?:or )?[-+]?\d")
_ALWAYS_HIT = re.compile(r"always (?:be )?hit|no (?:hit|attack) roll|automatic", re.I)
_WORN = {"unarmo": 10, "leather": 12, "chain": 14, "mail": 14, "plate": 16}

_HP = r" ?(?:hps?|hit ?points?|h\.p\.?|points?)(?![a-z])"
_ROLLED = re.compile(r"(\d{1,9})? ?d(\d{1,3})(?: ?([-+]) ?(\d{1,4})(?![d\d]))?", re.I | re.A)
_POINTS = re.compile(rf"(\d{{1,4}})(?: ?(?:-|to) ?(\d{{1,4}}))?{_HP}", re.I | re.A)
_FRACTION = re.compile(r"1 ?/ ?([2-9])(?![\d/]| /)|(3/4|0?\.\d{1,3})|0(?![\d.])|< ?1", re.A)
_COUNTED = re.compile(
    r"(\d{1,9})(?:\.0+)?(?![\d.]\d|\d|d\b)\**"
    r"(?: ?([-+]) ?(\d{1,3}d\d{1,3}|\d{1,3}-\d{1,3}|\d{1,4}))?",
    re.A,
)
_STATED_HP = re.compile(
    rf"(?<![\dd-])(\d{{1,4}})(?: ?[/,] ?\d+| to \d+| or \d+)*{_HP}"
    r"|\bhp:? ?(\d{1,4})(?![\d-]|d\d)",
    re.I | re.A,
)
_STATED_BONUS = re.compile(r"\( ?([-+]\d\d?) ?\)", re.A)

_SAVES = (
    (14, 15, 16, 17, 18),
    (12, 13, 14, 15, 16),
    (10, 11, 12, 13, 14),
    (8, 9, 10, 10, 12),
    (6, 7, 8, 8, 10),
    (4, 5, 6, 5, 8),
    (2, 3, 4, 3, 6),
    (2, 2, 2, 2, 4),
    (2, 2, 2, 2, 2),
)
_ONE_SAVE = re.compile(r"(?:([a-z])[a-z/]* ?:? ?)?(\d\d?)(?!\d)[ ,/;]*", re.I | re.A)
_SAVES_AS = re.compile(
    r"(?:as )?(?:f|ftr|fighter|fighting.man|c|cl|cleric|t|th|thief|m|mu|m-u|magic.user|e|elf|d"
    r"|dw|dwarf|h|halfling|l|level|monster)[ :.-]{0,3}(\d\d?)(?!\d)",
    re.I | re.A,
)
_NORMAL_HUMAN = re.compile(r"(?:as )?(?:n[hm]\b|normal (?:hu)?man|0.level)", re.I)


class Number(Struct):
    value: int
    rest: str
    """The text after the number."""

    @property
    def first_of_several(self) -> bool:
        return _ALTERNATIVE.match(self.rest) is not None


def leading(text: str) -> Number | None:
    """Return the whole number that the text begins with, or None. A date is not a number."""
    dated = is_date(text) and not re.fullmatch(r"[\d/]{3,8}", text)
    found = None if dated else _LEADING.match(text)
    return Number(int(found[1].replace(" ", "")), text[found.end() :]) if found else None


def unreadable(text: str, what: str, example: str) -> Refusal:
    dated = is_date(text) or re.fullmatch(r"\d{5}(?:\.0)?", text)
    cause = " It looks like a date, which a spreadsheet may have made of it." if dated else ""
    return Refusal(f"“{text[:40]}” will not do for {what}.{cause} Write it as {example}.")


class ArmorClass(Struct):
    number: Number
    settled: bool = False
    """True if the number is known to ascend, whatever the other fields say."""


def worn(text: str) -> int | None:
    """Return the armor class of words such as `as plate and shield`, or None."""
    found = re.match(rf"(?:as |like )?({'|'.join(_WORN)})", text, re.I)
    if found is None:
        return None
    has_shield = re.search(r"(?<!no )(?<!without )shield", text, re.I)
    return _WORN[found[1].lower()] + (1 if has_shield else 0)


def armor_class(text: str) -> ArmorClass:
    found = None
    if both := _BOTH_WAYS.match(text):
        larger = max(int(side.replace(" ", "")) for side in both.groups())
        found = ArmorClass(Number(larger, text[both.end() :]), settled=True)
    elif number := leading(text.removeprefix("[").replace("]", "", text.startswith("["))):
        found = ArmorClass(number, settled=text.startswith("["))
    elif ac := worn(text):
        found = ArmorClass(Number(ac, text), settled=True)
    elif _ALWAYS_HIT.search(text):
        found = ArmorClass(Number(0, text), settled=True)
    if found is None or abs(found.number.value) > 80:
        raise unreadable(text, "armor class", "14, or 5 [14]")
    return found


class HitDice(Struct):
    count: int
    """The number of hit dice, or 0 for less than one."""
    dice: str
    """The dice to roll, or an empty string if the hit points are fixed."""
    hp: int
    plus: bool = False
    rest: str = ""
    several: bool = False
    stated_hp: int | None = None
    stated_bonus: int | None = None

    @property
    def to_hit(self) -> int:
        count = self.count + self.plus
        return max(count - 1, 0) if count < 8 else min(7 + (count - 8) // 2, 14)

    @property
    def hit_die(self) -> int:
        return (4, 6, 8, 10, 12, 20)[bisect_left((0, 1, 3, 6, 9), self.count)]

    @property
    def wounds(self) -> int:
        return 1 + bisect_left((2, 5, 9), self.count)


def hit_dice(text: str) -> HitDice:
    dated = is_date(text) and not re.fullmatch(r"1/[2-8]|3/4|\d\d?/\d\d?/\d\d", text)
    found = None if dated else _hit_dice(text)
    if found is None or found.hp > 9999:
        raise unreadable(text, "hit dice", "4, 3+1, 1/2 or 2d8+2")
    found.several = re.match(r"[ *]*(?:[-/,]|or\b|to\b|\((?=\d+\**\))) ?\d", found.rest) is not None
    if stated := _STATED_HP.search(found.rest):
        found.stated_hp = int(stated[1] or stated[2])
        if re.match(r" ?(?:per|/) ?(?:hd|die|hit die|head)", found.rest[stated.end() :], re.I):
            found.stated_hp *= max(found.count, 1)
        found.several &= stated.start() > 2
    if bonus := _STATED_BONUS.search(found.rest):
        found.stated_bonus = int(bonus[1])
    return found


def _hit_dice(text: str) -> HitDice | None:
    def rolling(count: int, dice: str, end: int, plus: bool = False) -> HitDice:
        return HitDice(count, dice, max(1, int(average(dice))), plus, text[end:])

    if found := _ROLLED.match(text):
        count, sides = int(found[1] or 1), int(found[2])
        if not (0 < count <= MOST_DICE and sides):
            return None
        dice = f"{count}d{sides}{found[3] or ''}{found[4] or ''}"
        count = 0 if count == 1 and sides < 6 else count
        return rolling(count, dice, found.end(), found[3] == "+" and count > 0)
    if (found := _POINTS.match(text)) and int(found[1]):
        low, high = int(found[1]), int(found[2] or 0)
        points = dice_of_range(low, high) or str(low)
        # Hit points count as the number of d8 that would give them on average.
        count = 0 if max(low, high) < 8 else max(1, round(average(points) / 4.5))
        read = rolling(min(count, MOST_DICE), points, found.end())
        read.dice = points if "d" in points else ""
        return read
    if found := _FRACTION.match(text):
        part = Fraction(1, int(found[1])) if found[1] else Fraction(found[2] or "1/2")
        if part < Fraction(1, 2):
            return HitDice(0, "", 1, rest=text[found.end() :])
        return rolling(0, "1d4" if part == Fraction(1, 2) else "1d6", found.end())
    if not (found := _COUNTED.match(text)) or not 0 < int(found[1]) <= MOST_DICE:
        return None
    count, sign, extra = int(found[1]), found[2] or "", found[3] or ""
    if sign == "-" and not (extra.isdigit() and int(extra) <= count):
        return rolling(count, f"{count}d8", found.end(1))
    if "-" in extra:
        low, high = map(int, extra.split("-"))
        extra = dice_of_range(low, high) or str(low)
    return rolling(count, f"{count}d8{sign}{extra}", found.end(), sign == "+")


def hit_point_list(text: str) -> list[int]:
    """Return the numbers of a list such as `8, 8 and 7`, or [] if the text is not such a list."""
    found = re.match(r"[1-9]\d{0,3}(?:(?:,? and |, ?)[1-9]\d{0,3}(?![-\d']|d\d))+", text)
    return [int(number) for number in re.findall(r"\d+", found[0])] if found else []


def saves_by_level(level: int) -> tuple[int, ...]:
    return _SAVES[min((level + 2) // 3, len(_SAVES) - 1)]


def saves(text: str, *, level: bool) -> tuple[int, ...] | None:
    """Return the five saves, or None. With `level`, a plain number is the level to save as."""
    run: list[tuple[str, int]] = []
    at = 0
    while len(run) < 5 and (one := _ONE_SAVE.match(text, at)):
        run.append(((one[1] or "").lower(), int(one[2])))
        at = one.end()
    initials = "".join(letter for letter, _ in run)
    if sorted(initials) == sorted("dwpbs"):
        return tuple(dict(run)[letter] for letter in "dwpbs")
    # Dolmenwood's doom, ray, hold, blast and spell stand in the same order.
    if len(run) == 5 and initials in ("", "drhbs"):
        return tuple(number for _, number in run)
    if len(set(initials)) > 2:
        return None
    if found := _SAVES_AS.match(text):
        return saves_by_level(int(found[1]))
    if _NORMAL_HUMAN.match(text):
        return saves_by_level(0)
    number = leading(text)
    if number is None or not 0 <= number.value <= 99 or text[0] in "+-":
        return None
    by_level = level or re.match(r"(?:st|nd|rd|th)\b", number.rest)
    return saves_by_level(number.value) if by_level else (number.value,) * 5


def armor_by(ac: int) -> Armor:
    return "none" if ac <= 11 else "light" if ac <= 13 else "heavy" if ac <= 16 else "trollskin"


def are_scores(texts: list[str]) -> bool:
    """Tell whether these stats are clearly scores such as 13, and not modifiers such as +1."""
    numbers = [number.value for number in map(leading, texts) if number]
    unsigned = not any(text.startswith(("+", "-")) for text in texts)
    in_range = bool(numbers) and all(3 <= number <= 30 for number in numbers)
    return unsigned and in_range and sum(numbers) > 6 * len(numbers)


def modifier_of(score: int) -> int:
    return bisect_left((3, 5, 8, 12, 15, 17), score) - 3
