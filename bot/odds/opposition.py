"""One kind of foe, and the actions that change how many of them are in a fight."""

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
    """The fight, without its hidden fighters and without any open question."""
    party: str
    """The side whose chance is wanted."""
    recruit: Enlist
    present: list[str] = []
    """The names of the members of the group who are already up."""

    @property
    def name(self) -> str:
        return self.recruit.character.name

    @property
    def most(self) -> int:
        return len(self.present) + min(MOST_AT_ONCE, MOST_FIGHTERS - len(self.fight.fighters))

    @property
    def has_company(self) -> bool:
        """Whether other foes are up besides those of this kind."""
        return any(
            fighter.status == "up" and fighter.side != self.party
            for fighter in self.fight.fighters.values()
            if fighter.name not in self.present
        )

    def change(self, count: int) -> Enlist | Remove | None:
        more = count - len(self.present)
        if more <= 0:
            return Remove(self.present[count:]) if more else None
        recruit, names = replace(self.recruit, count=more), self.fight.names
        numbered = any(stem_of(name) == fold(self.name) != fold(name) for name in names)
        if more == 1 and same_as(self.name, names) and not numbered:
            # A single newcomer would get no number, and the plain name is already taken.
            recruit.character = replace(recruit.character, name=f"{self.name} 2")
        return recruit

    def with_count(self, count: int, dice: DiceSource) -> Fight:
        change = self.change(count)
        return engine.act(self.fight, change, dice)[0] if change else self.fight


def stem_of(name: str) -> str:
    return fold(split_number(name)[0])


def of_entry(fight: Fight, entry: Character) -> Opposition:
    """Return the opposition for a bestiary entry that is not in the fight yet."""
    fight = as_seen(fight)
    return _checked(Opposition(fight, _party(fight), Enlist(entry)), "foes")


def of_group(fight: Fight, typed: str) -> Opposition:
    """Return the opposition for a group in the fight. New members are unhurt copies of its last."""
    fight = as_seen(fight)
    members = _group(typed, list(fight.fighters.values()))
    up = [fighter for fighter in members if fighter.status == "up"]
    model = (up or members)[-1]
    if any(fighter.owner is not None for fighter in members):
        raise Refusal(f"{model.name} is a PC. Name a group of foes, or a bestiary entry.")
    weapon = next(iter([*model.dropped, *model.harm.weapons]), model.sheet.weapon)
    character = Character(split_number(model.name)[0], replace(model.sheet, weapon=weapon))
    character.standing_answers = model.standing_answers
    master = fight.master_of(model)
    recruit = Enlist(character, 1, model.side, model.area, master.name if master else None)
    return _checked(
        Opposition(fight, _party(fight), recruit, [fighter.name for fighter in up]), model.side
    )


def _group(typed: str, fighters: Sequence[Fighter]) -> list[Fighter]:
    stems = {
        stem_of(fighter.name): fighter.name for fighter in naming.several(typed, fighters).fighters
    }
    if len(stems) > 1:
        kinds = listed([split_number(name)[0] for name in stems.values()], "or")
        raise Refusal(f"That is more than one kind of fighter. Name {kinds}.")
    return [fighter for fighter in fighters if stem_of(fighter.name) in stems]


def as_seen(fight: Fight) -> Fight:
    """Return a copy to which foes can be added, with no hidden fighters and no question."""
    rules = fight.rules.but(PACES["live"])
    fight = replace(fight, hidden={}, pending=None, between=False, rules=rules).copy()
    for fighter in fight.fighters.values():
        fighter.master = fighter.master if fight.master_of(fighter) else None
    return fight


def _party(fight: Fight) -> str:
    up = [fighter for fighter in fight.fighters.values() if fighter.status == "up"]
    sides = [fighter.side for fighter in up if fighter.owner is not None]
    sides = sides or [fighter.side for fighter in up if fighter.side == "party"]
    if not sides:
        raise Refusal("No PC is up, so there is no party to weigh them against. Use /join first.")
    return max(sides, key=sides.count)


def _checked(foes: Opposition, side: str) -> Opposition:
    if fold(side) == fold(foes.party):
        raise Refusal(f"{foes.name} would be on the party's own side, {side}. Name a foe.")
    if not foes.most:
        raise Refusal(f"A fight holds at most {MOST_FIGHTERS} fighters, and this one is full.")
    return foes
