"""Matches the words of a sheet's `immune` and `resists` lists against what hits the fighter."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from bot.dice import Amount, parse_amount
from bot.dice.tree import Dice, Label, Roll
from bot.rules.sheets.amounts import average
from bot.rules.sheets.names import fold
from bot.rules.sheets.sheet import Sheet
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon, singulars

_FORMS = {
    "sleep": "asleep sleeping",
    "charm": "charmed charming",
    "paralysis": "paralyse paralysed paralyses paralysing paralysation paralyze paralyzed "
    "paralyzes paralyzing paralyzation",
    "poison": "poisoned poisoning poisonous venom venomous",
    "petrification": "petrify petrified petrifies petrifying petrifaction",
    "stun": "stunned stunning",
    "blind": "blinded blinding blindness",
    "deaf": "deafened deafness",
    "fear": "afraid fright frightened",
    "entangle": "entangled entangling entanglement",
    "disease": "diseased",
    "curse": "cursed",
    "confusion": "confuse confused",
    "exhaustion": "exhausted",
    "bleed": "bleeding",
    "burn": "burning burned",
    "lightning": "electric electrical electricity",
}
_PLAIN = {form: word for word, forms in _FORMS.items() for form in forms.split()}
_UNDEAD = ("sleep", "charm", "paralysis", "poison")
_FILLERS = re.compile(r"^(?:all|any|to) | (?:damage|attacks?|weapons?|spells?|effects?)$")
_QUALIFIED = re.compile(
    r"\b(?:non ?-?\w+|normal|mundane|ordinary|unenchanted|except|unless|not|only|but|from|that"
    r"|while|when|if|by|without)\b|\("
)
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_REACHES = {
    "melee": ("melee", "weapon"),
    "ranged": ("ranged", "weapon"),
    "unarmed": ("melee", "unarmed"),
}


class Protection(Struct, frozen=True):
    how: Literal["immune", "resists"]
    word: str


def protection(sheet: Sheet, *names: str) -> Protection | None:
    """Return what protects a sheet from something that has these names and labels, or None."""
    for word in _unqualified(sheet.immune):
        if any(_covers(word, name) for name in names):
            return Protection("immune", word)
    for word in _unqualified(sheet.resists):
        if any(_covers(word, name) for name in names):
            return Protection("resists", word)
    return None


def is_immune(sheet: Sheet, *names: str) -> bool:
    found = protection(sheet, *names)
    return found is not None and found.how == "immune"


def share(sheet: Sheet, damage: str, *names: str) -> float:
    """Estimate the share of this damage that gets through, from 0 to 1."""
    if not (sheet.immune or sheet.resists):
        return 1
    whole = through = 0.0
    for part, label in parts_of("0" if damage == NO_DAMAGE else damage):
        size, found = max(average(part.text), 0.01), protection(sheet, label, *names)
        whole += size
        through += size if found is None else size / 2 if found.how == "resists" else 0
    return through / whole


def names_of(weapon: Weapon) -> tuple[str, ...]:
    """Return the words by which an immunity can mean this weapon."""
    return weapon.name, *_REACHES[weapon.reach]


def qualified(words: Sequence[str]) -> list[str]:
    """Return the words that only a GM can judge, such as "nonmagical weapons"."""
    found = [word for word in words if _QUALIFIED.search(fold(word))]
    # In "piercing and slashing from nonmagical attacks", the limit holds for both kinds.
    if any(fold(word).startswith(_PHYSICAL) for word in found):
        return [word for word in words if word in found or fold(word) in _PHYSICAL]
    return found


def is_about_weapons(word: str) -> bool:
    return fold(word).startswith(_PHYSICAL) or bool(re.search("weapon|attack", fold(word)))


def _unqualified(words: Sequence[str]) -> list[str]:
    notes = qualified(words)
    meant = (_UNDEAD if fold(word) == "undead" else [word] for word in words if word not in notes)
    return [word for several in meant for word in several]


def plain_word(word: str) -> str:
    """Return the usual form of a word, so that `asleep` gives `sleep`."""
    return _PLAIN.get(fold(word), fold(word))


@lru_cache(maxsize=4096)
def _covers(word: str, name: str) -> bool:
    """Return whether a word or phrase of a list stands whole in a name."""
    wanted, held = _forms(_FILLERS.sub("", fold(word))), _forms(name)
    starts = range(len(held) - len(wanted) + 1) if wanted else ()
    return any(all(map(set.intersection, wanted, held[start:])) for start in starts)


def _forms(text: str) -> list[set[str]]:
    return [set(map(plain_word, singulars(word))) for word in re.findall(r"[^\W_]+", fold(text))]


@lru_cache(maxsize=512)
def parts_of(damage: str) -> tuple[tuple[Amount, str], ...]:
    """Split damage into the parts that are added up, each with its label.

    Dice begin a new part. A number belongs to the part before it, unless both have a label. The
    comment is the last part's label, because `1d8 + 1d6 fire` is stored as `1d8 + 1d6 # fire`.
    """
    (roll,) = parse_amount(damage).command.rolls
    terms, depth = [Roll(0, [])], 0
    for piece in roll.pieces:
        if piece == " + " and not depth:
            terms.append(Roll(0, []))
            continue
        if isinstance(piece, str):
            depth += piece.count("(") - piece.count(")")
        terms[-1].pieces.append(piece)
    parts: list[tuple[str, str]] = []
    for term in terms:
        label = " ".join(piece.text for piece in term.pieces if isinstance(piece, Label))
        has_dice = any(isinstance(piece, Dice) for piece in term.pieces)
        if parts and not has_dice and not (label and parts[-1][1]):
            parts[-1] = f"{parts[-1][0]} + {term.spell()}", label or parts[-1][1]
        else:
            parts.append((term.spell(), label))
    parts[-1] = parts[-1][0], f"{parts[-1][1]} {roll.comment}".strip()
    return tuple((parse_amount(text), label) for text, label in parts)
