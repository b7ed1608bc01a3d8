"""`hp`: hit points, with minions as their master's temporary ones."""

from bot.dice import Amount
from bot.rules.actions import Kind
from bot.rules.attacks.d20 import OldSchool, roll_damage
from bot.rules.care import restore
from bot.rules.events import Damaged, Fell
from bot.rules.fight import Fight, Fighter
from bot.rules.referee import Referee


class HitPoints(OldSchool):
    name = "hp"
    summary = "hit points, with minions who take their master's blows"
    house_rules = ("initiative", "parting", "secrets")
    measure = "hp"

    def land(
        self, ref: Referee, by: Fighter | None, target: Fighter, damage: Amount, kind: Kind
    ) -> None:
        left = roll_damage(ref, by, target, damage, kind)
        if not left:
            return
        master = ref.fight.fighters[target.master] if target.master else target
        together = master.status == "up" and master.area == target.area
        minions = ref.fight.minions_beside(master) if together else []
        if minions:
            _guard(ref, by, target, master, minions, left)
        else:
            _take(ref, by, target, left)

    def admit(self, ref: Referee, fighter: Fighter) -> None:
        if not fighter.hp:
            fighter.status = "out"
            ref.tell(Fell(fighter.name))

    def heal(self, ref: Referee, target: Fighter, amount: Amount | None) -> None:
        restore(ref, target, "hp", amount)
        if target.hp:
            ref.raise_up(target)

    def endurance(self, fighter: Fighter) -> int:
        return fighter.sheet.hp - fighter.harm.hp

    def facts(self, fight: Fight, fighter: Fighter) -> dict[str, object]:
        temporary = temporary_hit_points(fight, fighter)
        return {"hp": fighter.hp, "max_hp": fighter.sheet.hp, "temp_hp": temporary}


def temporary_hit_points(fight: Fight, master: Fighter) -> int:
    return sum(minion.hp for minion in fight.minions_beside(master))


def _guard(
    ref: Referee,
    by: Fighter | None,
    target: Fighter,
    master: Fighter,
    minions: list[Fighter],
    damage: int,
) -> None:
    choices = ["master", *(minion.name for minion in minions), "minions"]
    choice = ref.ask("guard", master, choices, target.name, damage)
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
    """Returns the damage beyond what the fighter had."""
    had = fighter.hp
    taken = damage if damage < had else had
    fighter.harm.hp += taken
    ref.tell(Damaged(fighter.name, taken, had - taken, fighter.sheet.hp, rolled_over))
    if taken == had:
        ref.fell(fighter, by)
    return damage - taken
