"""Reads riders. A rider is what an attack brings besides its damage, such as poison."""

import re
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.sheets.ability import Save
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.immunities import plain_word
from bot.rules.sheets.names import fold


class Rider(Struct, frozen=True):
    name: str
    text: str
    """The rider as it was written, with its own terms."""
    save: Save | None = None
    """The save against it, or None if the rider is only named."""
    bonus: int = 0
    damage: str | None = None
    condition: str | None = None
    """What a failed save brings. With neither this nor `damage`, the target is taken out."""
    turns: str | None = None


_USUAL = {
    "poison": Rider("", "", "death"),
    "paralysis": Rider("", "", "paralysis", condition="paralysed"),
    "petrification": Rider("", "", "paralysis", condition="petrified"),
}
_BETWEEN_RIDERS = re.compile(r"(?:[,;&]|\+(?! ?\d)|\band\b)(?![^(]*\))")
_DICE = r"\d*d\d+(?: ?[-+] ?\d+)?|\d+(?:[-–]\d+)?"
_TERM = re.compile(
    r"(?:save (?:at |with )?)?(?P<bonus>[-+]\d\d?)(?: (?:to|on) (?:the )?save| save)?"
    rf"|(?:save )?(?:for )?(?P<turns>{_DICE}) rounds?"
    rf"|(?:save )?or (?:take )?(?P<damage>{_DICE})(?: damage| hp)?"
    r"|(?:save )?or (?P<death>die|death)|save"
)


@lru_cache(maxsize=256)
def riders_in(text: str) -> tuple[Rider, ...]:
    """Return the riders in a text such as `poison (save +2, or 1d6) and disease`."""
    return tuple(_rider(part.strip()) for part in _BETWEEN_RIDERS.split(text) if part.strip())


def _rider(text: str) -> Rider:
    name, _, terms = (part.strip() for part in text.partition("("))
    only_named = Rider(name or text, text)
    if usual := _USUAL.get(plain_word(name)):
        with suppress(Refusal):
            rider = replace(usual, name=name, text=text)
            return _with_terms(rider, fold(terms).removesuffix(")")) or only_named
    return only_named


def _with_terms(rider: Rider, terms: str) -> Rider | None:
    """Return the rider with its own terms, or None unless every one of them is understood."""
    for written in filter(None, re.split(r" ?[,;] ?| (?=or )", re.sub("[−–]", "-", terms))):
        term = _TERM.fullmatch(written)
        if not term or (term["turns"] and not rider.condition):
            return None
        if (term["damage"] or term["death"]) and rider.condition:
            return None
        if term["bonus"]:
            rider = replace(rider, bonus=int(term["bonus"]))
        elif term["turns"]:
            rider = replace(rider, turns=read_amount(term["turns"]).text)
        elif term["damage"]:
            rider = replace(rider, damage=read_amount(term["damage"]).text)
    return rider
