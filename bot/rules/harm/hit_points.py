"""The `hp` harm model: hit points, with minions as their master's temporary hit points."""

from bot.rules.events import Damaged
from bot.rules.fight import Fight, Fighter
from bot.rules.harm.model import HarmModel
from bot.rules.moments import Blow
from bot.rules.questions import GUARD
from bot.rules.referee import Referee


class HitPoints(HarmModel):
    measure = "hp"
    reads = ("hp", "hd")
    house_rules = ("hitpoints",)

    def land(self, ref: Referee, blow: Blow, amount: int) -> None:
        fight, target = ref.fight, blow.target
        if blow.guarded:
            master = fight.master_of(target) or target
            together = master.status == "up" and master.area == target.area
            if together and (minions := guards(fight, master)):
                _guard(ref, blow.source, target, master, minions, amount)
                return
        _take(ref, blow.source, target, amount)

    def is_hurt(self, fighter: Fighter) -> bool:
        return fighter.harm.hp > 0

    def endurance(self, fighter: Fighter) -> float:
        return fighter.sheet.hp - fighter.harm.hp

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        temporary = temporary_hit_points(fight, fighter)
        return {"hp": fighter.hp, "max_hp": fighter.sheet.hp, "temp_hp": temporary}


def guards(fight: Fight, master: Fighter) -> list[Fighter]:
    """Return the minions who can take blows for this master."""
    minions = fight.minions_beside(master)
    if minions and fight.system_of(master) == "hp":
        return [minion for minion in minions if fight.system_of(minion) == "hp"]
    return []


def temporary_hit_points(fight: Fight, master: Fighter) -> int:
    return sum(minion.hp for minion in guards(fight, master))


def _guard(
    ref: Referee,
    by: Fighter | None,
    target: Fighter,
    master: Fighter,
    minions: list[Fighter],
    damage: int,
) -> None:
    """Ask the master who takes the damage, and deal it.

    What minions cannot take hits the master.
    """
    choices = ["master", *(minion.name for minion in minions), "minions"]
    choice = ref.ask(GUARD, master, choices, target.name, damage)
    if choice == "minions":
        shields = sorted(minions, key=lambda minion: minion is not target)
    else:
        shields = [minion for minion in minions if minion.name == choice]
    for minion in shields:
        damage = _take(ref, by, minion, damage)
        if not damage:
            return
    _take(ref, by, master, damage, rolled_over=bool(shields))


def _take(
    ref: Referee, by: Fighter | None, fighter: Fighter, damage: int, *, rolled_over: bool = False
) -> int:
    """Take damage from a fighter's hit points, and return the damage that is left over."""
    had = fighter.sheet.hp - fighter.harm.hp
    taken = min(damage, had)
    fighter.harm.hp += taken
    ref.tell(Damaged(fighter.name, taken, had - taken, fighter.sheet.hp, rolled_over))
    if taken == had:
        ref.fell(fighter, by)
    return damage - taken
