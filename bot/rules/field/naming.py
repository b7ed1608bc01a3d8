"""Whom typed words mean: a fighter, a group, a range, a side, a player's PC, or a list of those."""

import hashlib
import re
from collections.abc import Sequence

from msgspec import Struct

from bot.refusal import Refusal
from bot.rules.fight import Fighter
from bot.rules.sheets.names import (
    UnknownName,
    find,
    fold,
    having_word,
    listed,
    matching,
    same_as,
    split_number,
    tidy,
)

_RANGE = re.compile(r"(?:(.*?\S) )?([0-9]{1,9})(?: ?(?:[-–—−]|to|\.\.) ?([0-9]{1,9}))?")
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_MOST_PARTS = 250


class Named(Struct):
    fighters: list[Fighter]
    """In the order typed."""
    grouped: list[str]
    """Those who were named only by their group, range or side."""

    @property
    def names(self) -> list[str]:
        """In order of joining."""
        return [fighter.name for fighter in sorted(self.fighters, key=lambda it: it.id)]


def name_hash(member: str) -> str:
    """Enough to know a member's name when it is typed, without storing it."""
    name = fold(tidy(member)).removeprefix("@")
    return hashlib.blake2s(name.encode(), digest_size=4).hexdigest() if name else ""


def one(typed: str, fighters: Sequence[Fighter]) -> Fighter:
    by_name = {fighter.name: fighter for fighter in fighters}
    try:
        return by_name[find(typed, list(by_name), "fighter", by_word=True)]
    except UnknownName:
        mention, name = _MENTION.fullmatch(typed.strip()), name_hash(typed)
        pcs = [it for it in fighters if it.owner]
        players = {int(mention[1])} if mention else {it.owner for it in pcs if it.player == name}
        pcs = [it for it in pcs if it.owner in players]
        if len(pcs) > 1:
            names = listed([it.name for it in pcs], "or")
            raise Refusal(f"That member has several PCs. Name {names}.") from None
        if mention and not pcs:
            raise UnknownName("That member has no PC here.") from None
        if not pcs:
            raise
        return pcs[0]


def several(typed: str, fighters: Sequence[Fighter], hidden: Sequence[Fighter] = ()) -> Named:
    """A group's or a side's name means its hidden members only if it has no others."""
    found: dict[int, Fighter] = {}
    singly, stem, everyone = set(), None, [*fighters, *hidden]
    for part in _parts(typed, everyone):
        members, stem, alone = _meant(part, everyone, stem)
        if not alone and not _RANGE.fullmatch(fold(part)):
            unseen = {it.id for it in hidden}
            members = [it for it in members if it.id not in unseen] or members
        found |= {member.id: member for member in members}
        singly |= {member.id for member in members if alone}
    return Named(list(found.values()), [it.name for it in found.values() if it.id not in singly])


def _parts(typed: str, fighters: list[Fighter]) -> list[str]:
    names = [fighter.name for fighter in fighters]
    if matching(typed, names) or same_as(typed, (fighter.side for fighter in fighters)):
        return [typed]
    # A name may itself have a comma in it.
    parts: list[str] = []
    for piece in filter(str.strip, typed.split(",")):
        if parts and "," in "".join(names) and same_as(f"{parts[-1]},{piece}", _stems(names)):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    if len(parts) > _MOST_PARTS:
        raise Refusal(f"A list has at most {_MOST_PARTS} names. Use a range, as in Orc 1-20.")
    return parts or [typed]


def _stems(names: list[str]) -> list[str]:
    return [*names, *(split_number(name)[0] for name in names)]


def _meant(
    typed: str, fighters: list[Fighter], last_stem: str | None
) -> tuple[list[Fighter], str | None, bool]:
    """Also returns the group that a bare number would go on with, and whether it was one name."""
    folded, by_name = fold(tidy(typed)), {fighter.name: fighter for fighter in fighters}
    stems = {name: fold(stem) for name in by_name for stem, n in [split_number(name)] if n}
    if whole := same_as(typed, by_name):
        return [by_name[whole]], stems.get(whole), True
    if members := [by_name[name] for name, stem in stems.items() if stem == folded]:
        return members, None, False
    if members := [fighter for fighter in fighters if fold(fighter.side) == folded]:
        return members, None, False
    span = _RANGE.fullmatch(folded)
    if span and (span[3] if span[1] else last_stem):
        stem = (
            find(span[1], list({*stems.values()}), "group", by_word=True) if span[1] else last_stem
        )
        low, high = sorted((int(span[2]), int(span[3] or span[2])))
        members = [
            by_name[name]
            for name in stems
            if stems[name] == stem and low <= split_number(name)[1] <= high
        ]
        if not members:
            raise UnknownName(f"Nobody in that group has a number in “{tidy(typed)[:40]}”.")
        return members, stem, not span[3]
    matches = matching(typed, list(by_name)) or having_word(typed, list(by_name))
    groups = {stems.get(name, "") for name in matches}
    if len(groups) == 1 and folded and folded in groups.pop():
        return [by_name[name] for name in matches], None, False
    fighter = one(typed, fighters)
    return [fighter], stems.get(fighter.name), True
