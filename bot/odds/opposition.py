"""A kind of foe, and the change that brings their number in a fight to any count."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules import engine
from bot.rules.actions import Enlist, Remove
from bot.rules.field import naming
from bot.rules.field.roster import MOST_AT_ONCE, MOST_FIGHTERS
from bot.rules.fight import Fight, Fighter
from bot.rules.house_rules import PACES
from bot.rules.sheets.names import fold, listed, same_as, split_number
from bot.rules.sheets.sheet import Character


class Opposition(Struct):
    fight: Fight
    """With nobody hidden, and no question open."""
    party: str
    """The side whose chance is wanted."""
    recruit: Enlist
    present: list[str] = []
    """Those of the group who are up already."""

    @property
    def name(self) -> str:
        return self.recruit.character.name

    @property
    def most(self) -> int:
        return len(self.present) + min(MOST_AT_ONCE, MOST_FIGHTERS - len(self.fight.fighters))

    @property
    def rolls_hit_points(self) -> bool:
        fight, character = self.fight, self.recruit.character
        rolled = fight.rules.hitpoints == "roll" and fight.system_of(character) == "hp"
        return rolled and bool(character.sheet.hit_dice)

    def change(self, count: int) -> Enlist | Remove | None:
        more = count - len(self.present)
        if more <= 0:
            return Remove(self.present[count:]) if more else None
        recruit, names = replace(self.recruit, count=more), self.fight.names
        numbered = any(stem_of(it) == fold(self.name) != fold(it) for it in names)
        if more == 1 and same_as(self.name, names) and not numbered:
            # One alone is given no number, and that name is taken.
            recruit.character = replace(recruit.character, name=f"{self.name} 2")
        return recruit

    def with_count(self, count: int, dice: DiceSource) -> Fight:
        change = self.change(count)
        return engine.act(self.fight, change, dice)[0] if change else self.fight


def stem_of(name: str) -> str:
    return fold(split_number(name)[0])


def of_entry(fight: Fight, entry: Character) -> Opposition:
    """For a bestiary entry, of which the fight has none."""
    fight = _as_seen(fight)
    return _checked(Opposition(fight, _party(fight), Enlist(entry)), "foes")


def of_group(fight: Fight, typed: str) -> Opposition:
    """Newcomers are unhurt copies of the group's last member, and stand where that one does."""
    fight = _as_seen(fight)
    members = _group(typed, list(fight.fighters.values()))
    up = [it for it in members if it.status == "up"]
    model = (up or members)[-1]
    if any(it.owner is not None for it in members):
        raise Refusal(f"{model.name} is a PC. Name a group of foes, or a bestiary entry.")
    weapon = next(iter([*model.dropped, *model.harm.weapons]), model.sheet.weapon)
    character = Character(split_number(model.name)[0], replace(model.sheet, weapon=weapon))
    character.standing_answers = model.standing_answers
    master = fight.master_of(model)
    recruit = Enlist(character, 1, model.side, model.area, master.name if master else None)
    return _checked(Opposition(fight, _party(fight), recruit, [it.name for it in up]), model.side)


def _group(typed: str, fighters: Sequence[Fighter]) -> list[Fighter]:
    stems = {stem_of(it.name): it.name for it in naming.several(typed, fighters).fighters}
    if len(stems) > 1:
        kinds = listed([split_number(name)[0] for name in stems.values()], "or")
        raise Refusal(f"That is more than one kind of fighter. Name {kinds}.")
    return [it for it in fighters if stem_of(it.name) in stems]


def _as_seen(fight: Fight) -> Fight:
    rules = fight.rules.but(PACES["live"])
    fight = replace(fight, hidden={}, pending=None, between=False, rules=rules).copy()
    for fighter in fight.fighters.values():
        fighter.master = fighter.master if fight.master_of(fighter) else None
    return fight


def _party(fight: Fight) -> str:
    up = [it for it in fight.fighters.values() if it.status == "up"]
    sides = [it.side for it in up if it.owner is not None]
    sides = sides or [it.side for it in up if it.side == "party"]
    if not sides:
        raise Refusal("No PC is up, so there is no party to weigh them against. Use /join first.")
    return max(sides, key=sides.count)


def _checked(foes: Opposition, side: str) -> Opposition:
    if fold(side) == fold(foes.party):
        raise Refusal(f"{foes.name} would be on the party's own side, {side}. Name a foe.")
    if not foes.most:
        raise Refusal(f"A fight holds at most {MOST_FIGHTERS} fighters, and this one is full.")
    return foes
