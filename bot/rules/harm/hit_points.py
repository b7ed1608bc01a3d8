"""The `hp` harm model: hit points, with minions as their master's temporary hit points."""

from bot.rules.events import Damaged
from bot.rules.fight import Fight, Fighter
from bot.rules.harm.model import HarmModel
from bot.rules.moments import Blow
from bot.rules.questions import GUARD, standing_answer
from bot.rules.referee import Referee


class HitPoints(HarmModel):
    measure = "hp"
    reads = ("hp", "hd")
    house_rules = ("hitpoints",)

    def land(self, ref: Referee, blow: Blow, amount: int) -> list[Fighter]:
        hurt: list[Fighter] = []
        for fighter in _takers(ref, blow, amount):
            if amount:
                rolled_over = bool(hurt) and fighter.id == hurt[0].master
                amount = _take(ref, blow.source, fighter, amount, rolled_over=rolled_over)
                hurt.append(fighter)
        return hurt

    def is_hurt(self, fighter: Fighter) -> bool:
        return fighter.harm.hp > 0

    def endurance(self, fighter: Fighter) -> float:
        return fighter.sheet.hp - fighter.harm.hp

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        temporary = temporary_hit_points(fight, fighter)
        return {"hp": fighter.hp, "max_hp": fighter.sheet.hp, "temp_hp": temporary}


def guards(fight: Fight, master: Fighter) -> list[Fighter]:
    """Return the minions who can take blows for this master."""
    minions = [minion for minion in _minions(fight, master) if _shares_blows(minion)]
    return minions if _shares_blows(master) else []


def temporary_hit_points(fight: Fight, master: Fighter) -> int:
    return sum(minion.hp for minion in guards(fight, master))


def _minions(fight: Fight, master: Fighter) -> list[Fighter]:
    minions = fight.minions_beside(master)
    if minions and fight.system_of(master) == "hp":
        return [minion for minion in minions if fight.system_of(minion) == "hp"]
    return []


def _shares_blows(fighter: Fighter) -> bool:
    return fighter.can_act and standing_answer(fighter, "guard") != "self"


def _takers(ref: Referee, blow: Blow, damage: int) -> list[Fighter]:
    """Return who takes a blow, as the master says. What one cannot take goes on to the next."""
    target = blow.target
    master = ref.fight.master_of(target) or target
    if not blow.guarded or master.status != "up" or master.area != target.area:
        return [target]
    minions = _minions(ref.fight, master)
    if minions and ref.format_3:
        if not _shares_blows(master) or standing_answer(target, "guard") == "self":
            return [target]
        minions = [minion for minion in minions if minion is target or _shares_blows(minion)]
    if not minions:
        return [target]
    choices = ["master", *(minion.name for minion in minions), "minions"]
    choice = ref.ask(GUARD, master, choices, target.name, damage)
    if choice == "minions":
        return [*sorted(minions, key=lambda minion: minion is not target), master]
    return [*(minion for minion in minions if minion.name == choice), master]


def _take(
    ref: Referee, by: Fighter | None, fighter: Fighter, damage: int, *, rolled_over: bool
) -> int:
    """Take damage from a fighter's hit points, and return the damage that is left over."""
    had = fighter.sheet.hp - fighter.harm.hp
    taken = min(damage, had)
    fighter.harm.hp += taken
    ref.tell(Damaged(fighter.name, taken, had - taken, fighter.sheet.hp, rolled_over))
    if taken == had:
        ref.fell(fighter, by)
    return damage - taken
