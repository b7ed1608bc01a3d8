"""Read what follows dice: `kh3`, `!`, `ro<=2`, `min2`, `>=4`."""

import re

from bot.dice.scanner import Scanner
from bot.dice.tree import Dice, Faces, Selection

_FACES = r"(?: ?(<=|>=|==?|<|>) ?(-?[0-9]+)|([0-9]+))"
# A modifier without a number must end its word, or `keep going` and `eek` would be modifiers.
_WORD_ENDS = r"(?![^\W\d]|['’])"
_SELECT = re.compile(rf"( ?)(?:(k[hl]?|[dp][hl])(?:([0-9]+)|{_WORD_ENDS})|d([0-9]+))")
# A bare `d` is no drop here, since `(1d4)d6` looks like a rolled number of dice.
_SELECT_MEMBERS = re.compile(rf" ?(k[hl]?|[dp][hl])(?:([0-9]+)|{_WORD_ENDS})")
_UNEQUAL = re.compile(r" !=|!= ")
_REROLL = re.compile(rf" ?(rr|ro|r){_FACES}")
_EXPLODE = re.compile(rf"(?: ?[!e]{_FACES}|!(?!!)|e{_WORD_ENDS}| [!e](?= ?(?:$|[-+*/);#[])))")
_EXPLODE_THEN_MODIFIER = re.compile(r" !(?= ?(?:[kdp][hl]?|r[ro]?|mi|min|ma|max)[0-9]+\b)")
_CLAMP = re.compile(r" ?(min|mi|max|ma)(-?[0-9]+)")
_COUNT = re.compile(r" ?(<=|>=|==?|<|>) ?(-?[0-9]+)")

_REAL_DICE = {4, 6, 8, 10, 12, 20, 100}


def read_modifiers(scanner: Scanner, dice: Dice) -> None:
    start = scanner.at
    while not scanner.done and _read_one(scanner, dice):
        pass
    if found := scanner.take(_COUNT):
        dice.counted = Faces(found[1].replace("==", "="), int(found[2]))
    if dice.floor is not None and dice.ceiling is not None and dice.floor > dice.ceiling:
        raise scanner.error("The floor is above the ceiling. Swap min and max.", start)
    if (dice.reroll or dice.explode) and not _can_end(dice):
        raise scanner.error(
            "That roll would never end: every face is rerolled or explodes. Name fewer faces.",
            start,
        )
    dice.spell()


def read_selections(scanner: Scanner) -> tuple[Selection, ...]:
    """Read the keep and drop modifiers that follow a closing bracket."""
    selections = []
    while found := scanner.take(_SELECT_MEMBERS):
        selections.append(_selection(found[1], found[2]))
    return tuple(selections)


def _selection(name: str, number: str | None) -> Selection:
    return Selection(name[0] == "k", name[-1] != "l", int(number or 1))


def _read_one(scanner: Scanner, dice: Dice) -> bool:
    start = scanner.at
    if found := scanner.take(_SELECT):
        space, name, number, bare_drop = found.groups()
        if bare_drop and (int(bare_drop) >= dice.count or (space and int(bare_drop) in _REAL_DICE)):
            raise scanner.error(
                f"Write +d{bare_drop} to add a die, or dl{bare_drop} to drop the lowest.", start
            )
        dice.selections += (_selection(name or "dl", number or bare_drop),)
    elif scanner.peek(_UNEQUAL):
        return False
    elif found := scanner.take(_REROLL):
        if dice.reroll and dice.reroll_once != (found[1] == "ro"):
            raise scanner.error("Use r or ro on one set of dice, not both.", start)
        dice.reroll_once = found[1] == "ro"
        dice.reroll += (_faces(*found.groups()[1:]),)
    elif found := scanner.take(_EXPLODE) or scanner.take(_EXPLODE_THEN_MODIFIER):
        named = found.groups()
        dice.explode += (_faces(*named) if any(named) else Faces("=", dice.faces[-1]),)
    elif found := scanner.take(_CLAMP):
        limit = "floor" if found[1].startswith("mi") else "ceiling"
        if getattr(dice, limit) is not None:
            raise scanner.error(f"These dice already have a {limit}. Keep one.", start)
        setattr(dice, limit, int(found[2]))
    return found is not None


def _faces(comparison: str | None, number: str | None, bare: str | None) -> Faces:
    return Faces((comparison or "=").replace("==", "="), int(number or bare or 0))


def _can_end(dice: Dice) -> bool:
    """Tell whether some face is neither rerolled nor exploded, so that the roll can end."""
    # A die may have a million sides. It is enough to try its two ends, and the faces at and
    # next to each number in a comparison.
    faces = dice.faces
    edges = [named.number + step for named in dice.reroll + dice.explode for step in (-1, 0, 1)]
    return any(
        face in faces and not dice.explodes(face) and (dice.reroll_once or not dice.rerolls(face))
        for face in (faces[0], faces[-1], *edges)
    )
