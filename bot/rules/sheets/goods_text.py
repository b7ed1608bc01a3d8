"""Reads a typed list of coins and gear, such as `35 gp, 3 torches, silver ring, 2d6x10 sp`."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from bot.refusal import Refusal
from bot.rules.sheets.fields import Kind
from bot.rules.sheets.goods import Goods, Pack, add, kind_of
from bot.rules.sheets.names import checked, fold, tidy

LONGEST_ITEM = 80

_METALS = {"g": "gp", "s": "sp", "c": "cp"}
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT_WORDS = {"a": 1, "an": 1, "a dozen": 12} | {word: n for n, word in enumerate(_WORDS, 1)}
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12}"
_DICE = r"[0-9]*d[0-9]+(?: ?[-+x×*] ?(?:[0-9]*d[0-9]+|[0-9]+(?:,[0-9]{3})*))*"
_COIN = r"(?:[gsc]\.?p\.?s?|(?:gold|silver|copper)s?(?: (?:pieces?|coins?))?)"
_LEADING_COINS = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<coins>(?:{_DICE}|{_NUMBER}) ?{_COIN})"
    r"(?:$| (?:and|&|plus) (?!gold|silver|copper)| \+ (?![0-9])| (?=[0-9])| ?(?=[-+] ?[0-9]))",
    re.I,
)
# A name such as `gp 30`, `35 gp each` or `10 gp to Wen` was meant as money, and is no item.
_MEANT_AS_COINS = re.compile(
    rf"(?:[\W\d]|k\b|half|some|all|my|the)*{_COIN}(?:[\W\d]*| (?:\(|each|from |to |for ).*)", re.I
)
# A comma separates two items, unless it is inside brackets or inside a number such as 1,200.
_BETWEEN_ITEMS = re.compile(
    r"(?:;|(?<![0-9]),|,(?![0-9]{3}(?![0-9]))| (?:and|&) (?=[-+]?[0-9]|an? ))(?![^()]*\))", re.I
)
# The number in `50 ft rope` or in `100 gp gem` describes the item, and does not count it.
_MEASURED = re.compile(
    rf"(?:{_NUMBER})(?:[-'’′\"]|(?:st|nd|rd|th)\b| ?(?:ft|feet|foot|m|lbs?|oz|[gsc]p)\b\.? \S)",
    re.I,
)
_COUNT_FIRST = re.compile(
    rf"({_DICE}|{_NUMBER})(?: \({_DICE}\))?(?: ?[x×] | |(?={_COIN}$))(.+)"
    rf"|(a dozen|{'|'.join(_COUNT_WORDS)}) (?!hand)(.+)",
    re.I,
)
_COUNT_LAST = re.compile(rf"(.+?) (?:\(?[x×] ?|\((?=[0-9]+\)))({_NUMBER})\)?", re.I)
# `+1 sword` is a magic sword, while `+1 torch` and `+2 arrows` add to what is there.
_ENCHANTED = re.compile(
    r"\+[1-5] .*(?:sword|dagger|axe|mace|hammer|spear|staff|bow|shield|mail|armou?r|leather)", re.I
)

Roller = Callable[[str], int]
"""Rolls dice such as `2d6*10`, and returns their total."""


def read_goods(text: str, roll: Roller | None = None) -> Goods:
    """Read a list. Without `roll`, an item that is counted by dice is refused."""
    text = re.sub("[−–—]", "-", tidy(text.replace("\n", ";")))
    parts = (part.strip(" .").removeprefix("and ") for part in _BETWEEN_ITEMS.split(text))
    entries = [entry for part in parts for entry in _without_commas(part)]
    if not entries:
        raise Refusal("The list is empty. Write it as in 35 gp, 3 torches, silver ring.")
    return goods_of(_read_entry(entry, roll) for entry in entries)


def _without_commas(text: str) -> Iterator[str]:
    """Separate coins from what follows them, as in `3 gp 5 sp` or `10 gp and rope`."""
    sign = ""
    while match := _LEADING_COINS.match(text):
        # In `-3 gp 5 sp`, the minus is for the whole price.
        sign = match["sign"] or sign
        yield sign + match["coins"]
        text = text[match.end() :]
    if text:
        yield text


def goods_of(counts: Iterable[tuple[str, int]]) -> Goods:
    """Add up names with their counts. The name of a coin counts as that coin."""
    goods, names = Goods(), dict[str, str]()
    for name, count in counts:
        if re.fullmatch(_COIN, name, re.I):
            totals, name = goods.coins, _METALS[fold(name)[0]]
        else:
            name = checked(name, "An item's name", LONGEST_ITEM)
            totals, name = goods.items, names.setdefault(kind_of(name), name)
        totals[name] = totals.get(name, 0) + count
        if not totals[name]:
            del totals[name]
    return goods


def _read_entry(entry: str, roll: Roller | None) -> tuple[str, int]:
    if _ENCHANTED.fullmatch(entry):
        return entry, 1
    sign = -1 if entry.startswith("-") else 1
    text = re.sub(r"^[-+] ?", "", entry)
    amount, name = "1", text
    if match := _COUNT_LAST.fullmatch(text):
        name, amount = match[1], match[2]
    if not _MEASURED.match(text) and (match := _COUNT_FIRST.fullmatch(text)):
        amount, name = match[1] or str(_COUNT_WORDS[match[3].lower()]), match[2] or match[4]
    no_name = re.fullmatch(rf"{_DICE}|[-+0-9., ]*", name, re.I)
    is_coin = name != text and re.fullmatch(_COIN, name, re.I)
    broken_number = re.match(r"[-+]|[0-9]*[./][0-9]", name)
    if no_name or broken_number or (_MEANT_AS_COINS.fullmatch(name) and not is_coin):
        raise Refusal(
            f"I cannot read “{entry[:LONGEST_ITEM]}”. Give a whole number and then a name, as in "
            "35 gp or 3 torches."
        )
    amount = re.sub("[x×]", "*", amount.lower().replace(",", ""))
    if amount.isdigit():
        return name, sign * int(amount)
    if roll is None:
        raise Refusal(f"“{entry[:LONGEST_ITEM]}” has dice. Give a number, or roll it with /gear.")
    return name, sign * max(0, roll(amount))


def gear_text(counts: Iterable[tuple[str, int]]) -> str:
    """Return the value of `Sheet.gear` for these names and counts."""
    return _as_gear(goods_of(counts))


def _as_gear(goods: Goods) -> str:
    if goods.coins:
        raise Refusal("Coins are not gear. Give them as gp, sp or cp, or add them with /gear.")
    add(pack := Pack(), goods, "A sheet")
    return pack.gear


class GearList(Kind, frozen=True):
    """The kind of the field `gear`. A file holds it as `["3 torches", "1 silver ring"]`."""

    has_items = True

    def read(self, text: str, name: str) -> str:
        with suppress(ValueError, RecursionError):
            if isinstance(entries := json.loads(text), list):
                return gear_text(_exported_entry(tidy(str(entry))) for entry in entries)
        return "" if fold(text) in ("", "none") else _as_gear(read_goods(text))

    def write(self, value: str) -> list[str]:
        return value.splitlines()

    def show(self, value: str) -> str:
        return ", ".join(value.splitlines())


def _exported_entry(entry: str) -> tuple[str, int]:
    match = re.fullmatch(r"([0-9]{1,9}) (.+)", entry)
    return (match[2], int(match[1])) if match else _read_entry(entry, None)
