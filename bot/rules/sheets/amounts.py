"""Reads damage and healing as books write them: dice, ranges such as 2-8, and "by weapon"."""

import re
from functools import lru_cache

from bot.dice import STATS, Amount, SeededDice, parse_amount, refuse_hidden_modifier
from bot.dice.bounds import bounds
from bot.refusal import Refusal
from bot.rules.sheets.weapons import NO_DAMAGE, Size

MOST_DICE = 100

_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20, 100)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust)?"
_DATE = re.compile(
    r"\d\d?([-/.])\d\d?\1(?:\d{4}|1[3-9]|[2-9]\d)(?: [\d:]+)?|\d{4}([-/.])\d\d?\2\d\d?(?:[ t].*)?"
    rf"|\d\d?[-. /]+{_MONTH}\.?(?:[-. /]+\d+)?|{_MONTH}[-. /]+\d+(?:[-., /]+\d+)?|0\d[-/.]\d\d"
    r"|(?:1/(?:[2-9]|1\d|20)|2/(?:[3-9]|[12]\d)|3/(?:[4-9]|[12]\d|30)|[4-6]/[12]\d)",
    re.I | re.A,
)
_SPAN = r"([0-9]{1,4})%s([0-9]{1,4})(?![0-9]|d[0-9%%f])"
_FIRST_RANGE = re.compile(r"^\(?" + _SPAN % r"(?: ?[-–—−‑] ?| to )", re.I)
# After dice, a range needs a space before it. So 1d6+1-2 is a sum, but 1d6 + 1-4 adds a range.
_LATER_RANGE = re.compile(r"(?<=\+ )" + _SPAN % "[-–—−‑]", re.I)
_ADDED_RANGE = re.compile(r"(?<=\+)" + _SPAN % "[-–—−‑]", re.I)
_BY_WEAPON = r"(?:(?:by|as|per) )?weapon(?: type)?"
_OR_BY_WEAPON = re.compile(rf"(?<=\S),? or {_BY_WEAPON}(?: ?[-+] ?\d+)?$", re.I)
_WEAPON = re.compile(rf"^{_BY_WEAPON}\b", re.I)
_SO_MANY_DICE = re.compile(r"(?<![\w-])([0-9]{1,3}) (?:dice|die)\b", re.I)
_RIDER = re.compile(rf" ?(?:\+|\bplus\b) ?(?!(?:{'|'.join(STATS)}|df)\b)([^\W\d_][^\d+#]+)$", re.I)
_SEVERAL = re.compile(r"/ ?[0-9]*d[0-9]|/ ?[0-9]+[-–][0-9]|/[^/]+/|/ ?1 ?$", re.I)


def read_amount(text: str) -> Amount:
    """Read damage or healing that someone typed. For stored text, use `parse_amount` instead."""
    dice, mark, comment = " ".join(text.split()).rstrip("; ").partition("#")
    dice = dice.strip()
    if is_date(dice):
        raise Refusal(
            f"“{dice[:40]}” looks like a date, which a spreadsheet may have made of a range such "
            "as 1-6. Write it as dice, such as 1d6."
        )
    if lists_attacks(dice):
        raise Refusal(
            f"“{dice[:40]}” is the damage of several attacks. Give one roll here, such as 1d8."
        )
    dice, rider = split_rider(_as_dice(dice))
    words = " ".join(filter(None, [rider, comment.strip()]))
    amount = parse_amount(f"{dice} # {words}" if words else dice + mark)
    refuse_hidden_modifier(amount.command)
    require_rollable(amount)
    return amount


def read_hit_dice(text: str) -> str:
    """Return the dice that roll hit points, spelled like `4d8+1`."""
    amount = read_amount(text)
    if amount.uses_stats:
        raise Refusal("Hit dice take no stat. Write the number instead.")
    return amount.command.rolls[0].spell().replace(" ", "")


def require_rollable(amount: Amount) -> None:
    """Refuse an amount that fails to roll, or has more dice than the log should store."""
    if sum(dice.count for dice in amount.command.rolls[0].dice) > MOST_DICE:
        raise Refusal(f"Damage and healing roll at most {MOST_DICE} dice. Use fewer.")
    # This test roll finds a division by 0 now, and not in the middle of someone's attack.
    amount.with_stats(dict.fromkeys(STATS, 1)).total(SeededDice(0))


def _as_dice(text: str) -> str:
    return _without_ranges(_WEAPON.sub("1d6", _OR_BY_WEAPON.sub("", six_sided(text))))


def six_sided(text: str) -> str:
    """Turn `2 dice` into `2d6`, because the oldest books use only six-sided dice."""
    return _SO_MANY_DICE.sub(r"\1d6", text)


def was_reworded(text: str) -> bool:
    """Return whether `read_amount` turns a range or "by weapon" in this text into dice."""
    dice = text.partition("#")[0].strip()
    return _as_dice(dice) != dice


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def lists_attacks(text: str) -> bool:
    """Return whether slashes separate attacks, as in `1d4/1d4/1d8`. In `1d6/2` one divides."""
    return _SEVERAL.search(text.partition("#")[0][:500]) is not None


def split_rider(text: str) -> tuple[str, str]:
    """Split the dice from an added effect, so `1d6 + poison` gives `1d6` and `poison`."""
    rider = None if "#" in text else _RIDER.search(text[:501])
    return (text[: rider.start()], rider[1]) if rider and rider.start() else (text, "")


def dice_of_range(low: int, high: int) -> str | None:
    if not 0 < low < high:
        return None
    if low == 1 or (high % low == 0 and high // low in _USUAL_DICE):
        return f"{low}d{high // low}"
    return f"1d{high - low + 1}+{low - 1}"


def _without_ranges(text: str) -> str:
    def dice(span: re.Match[str]) -> str:
        rolled = dice_of_range(int(span[1]), int(span[2]))
        if rolled is None:
            return span[0]
        if "+" in rolled and re.match(r" ?[*/×]", span.string[span.end() :]):
            rolled = f"({rolled})"
        return f"({rolled}" if span[0].startswith("(") else rolled

    later = _LATER_RANGE if re.search(r"d[0-9]", text, re.I) else _ADDED_RANGE
    return later.sub(dice, _LATER_RANGE.sub(dice, _FIRST_RANGE.sub(dice, text)))


@lru_cache(maxsize=1024)
def extremes(damage: str) -> tuple[int, int]:
    """Return the lowest and the highest result, with every stat counted as 0."""
    if damage == NO_DAMAGE:
        return 0, 0
    return bounds(parse_amount(damage).with_stats(dict.fromkeys(STATS, 0)).command.rolls[0].root)


def average(damage: str) -> float:
    return sum(extremes(damage)) / 2


def size_by(damage: str) -> Size:
    most = extremes(damage)[1]
    return "raw" if most <= 2 else "serious" if most <= 9 else "big"
