"""Finds the fighters whom typed text means: a name, group, range, side, player or a list."""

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
    """The fighters, in the order in which they were typed."""
    grouped: list[str]
    """The names of the fighters who were chosen only by their group, range or side."""

    @property
    def names(self) -> list[str]:
        """The fighters' names, in the order in which they joined."""
        return [fighter.name for fighter in sorted(self.fighters, key=lambda fighter: fighter.id)]


def name_hash(member: str) -> str:
    """Return a short hash of a member's name, so that it can be matched without storing it."""
    name = fold(tidy(member)).removeprefix("@")
    return hashlib.blake2s(name.encode(), digest_size=4).hexdigest() if name else ""


def one(typed: str, fighters: Sequence[Fighter]) -> Fighter:
    """Return the one fighter whom the text means, by their own name or by their player's."""
    by_name = {fighter.name: fighter for fighter in fighters}
    try:
        return by_name[find(typed, list(by_name), "fighter", by_word=True)]
    except UnknownName:
        mention, name = _MENTION.fullmatch(typed.strip()), name_hash(typed)
        pcs = [fighter for fighter in fighters if fighter.owner]
        players = (
            {int(mention[1])}
            if mention
            else {fighter.owner for fighter in pcs if fighter.player == name}
        )
        pcs = [fighter for fighter in pcs if fighter.owner in players]
        if len(pcs) > 1:
            names = listed([fighter.name for fighter in pcs], "or")
            raise Refusal(f"That member has several PCs. Name {names}.") from None
        if mention and not pcs:
            raise UnknownName("That member has no PC here.") from None
        if not pcs:
            raise
        return pcs[0]


def several(typed: str, fighters: Sequence[Fighter], hidden: Sequence[Fighter] = ()) -> Named:
    """Return all the fighters whom the text means.

    The name of a group or a side includes hidden members only if it has no visible ones.
    """
    found: dict[int, Fighter] = {}
    singly, stem, everyone = set(), None, [*fighters, *hidden]
    for part in _parts(typed, everyone):
        members, stem, alone = _meant(part, everyone, stem)
        if not alone and not _RANGE.fullmatch(fold(part)):
            unseen = {fighter.id for fighter in hidden}
            members = [fighter for fighter in members if fighter.id not in unseen] or members
        found |= {member.id: member for member in members}
        singly |= {member.id for member in members if alone}
    return Named(
        list(found.values()),
        [fighter.name for fighter in found.values() if fighter.id not in singly],
    )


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
    """Return the fighters whom one item of a list means, and two more values.

    The second value is the group that a bare number would continue, as in `Orc 1, 3`. The third
    says whether the item named a single fighter directly.
    """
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
