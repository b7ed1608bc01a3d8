"""Changes to saved sheets and to a party's pack, such as gear, XP, an edit or a death.

Several fights and parties can reach one sheet, so no patch can take such a change back. A `Change`
holds only the difference, and an undo applies the opposite difference to whatever is there then.
"""

from copy import deepcopy
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.fight import Fighter
from bot.rules.sheets import goods
from bot.rules.sheets.goods import COINS, Goods
from bot.rules.sheets.sheet import MOST_XP, Character, Sheet

WEALTH = {"gp": 0, "sp": 0, "cp": 0, "gear": "", "xp": 0}
"""The fields that are changed by amounts, each with its empty value."""


class Account(Struct, frozen=True, array_like=True):
    """A saved sheet by its id, or a party's pack by the party's id."""

    kind: Literal["sheet", "pack"]
    id: int


class Change(Struct, omit_defaults=True, forbid_unknown_fields=True):
    account: Account
    name: str
    """What a message calls the account."""
    goods: Goods = field(default_factory=Goods)
    xp: int = 0
    before: Character | None = None
    after: Character | None = None
    """For an edit, the character before and after it, without coins, gear or XP."""
    owner: int | None = None
    """The player of an edited character."""
    partner: Account | None = None
    """The other end of a move. If either end has been deleted, neither end changes."""

    def __bool__(self) -> bool:
        return bool(self.goods or self.xp or self.before != self.after)

    def reversed(self) -> "Change":
        return replace(self, goods=-self.goods, xp=-self.xp, before=self.after, after=self.before)


def opposite(changes: list[Change]) -> list[Change]:
    return [change.reversed() for change in reversed(changes)]


def edited(sheet_id: int, before: Character, after: Character, owner: int | None) -> Change:
    """Return the change that turns a saved character from `before` into `after`."""
    old, new = before.sheet, after.sheet
    coins = {coin: count for coin in COINS if (count := getattr(new, coin) - getattr(old, coin))}
    difference = Goods(coins, {} if old.gear == new.gear else _gear_difference(old, new))
    change = Change(Account("sheet", sheet_id), after.name, difference, new.xp - old.xp)
    if (first := without_wealth(before)) != (second := without_wealth(after)):
        change.before, change.after, change.owner = first, second, owner
    return change


def death(fighter: Fighter, dead: bool = True) -> Change:
    """Return the change that marks the saved character behind a fighter as dead, or as alive."""
    assert fighter.origin
    before, after = (Character(fighter.name, Sheet(dead=value)) for value in (not dead, dead))
    return edited(fighter.origin.id, before, after, fighter.owner)


def _gear_difference(old: Sheet, new: Sheet) -> dict[str, int]:
    had, has = goods.items_of(old), goods.items_of(new)
    counts = {name: has.get(name, 0) - had.get(name, 0) for name in had | has}
    return {name: count for name, count in counts.items() if count}


def without_wealth(character: Character) -> Character:
    sheet = replace(character.sheet, **WEALTH)
    return deepcopy(Character(character.name, sheet, character.harm))


def add_xp(sheet: Sheet, xp: int, name: str) -> None:
    if sheet.xp + xp < 0:
        raise Refusal(f"{name} has {sheet.xp:,} XP, and cannot lose {-xp:,}. Nothing changed.")
    if sheet.xp + xp > MOST_XP:
        raise Refusal(f"{name} can have at most {MOST_XP:,} XP, so nothing changed.")
    sheet.xp += xp
