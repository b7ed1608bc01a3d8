"""Who may attack whom, in every system. What an attack does is the system's to say."""

from bot.refusal import Refusal
from bot.rules.actions import Attack, Hit, Kind
from bot.rules.attacks.d20 import OldSchool
from bot.rules.effects import arts
from bot.rules.events import Remarked, Struck
from bot.rules.field import gear
from bot.rules.field.turns import spend_turn
from bot.rules.fight import Fight, Fighter
from bot.rules.referee import PLAIN, Referee, Stroke
from bot.rules.sheets.options import read_amount


def those_up(fight: Fight, names: list[str], doing: str) -> list[Fighter]:
    """A group, less those who are gone or not up. Refuses if that leaves nobody."""
    wanted = set(names)
    up = [f for f in fight.fighters.values() if f.name in wanted and f.status == "up"]
    if not up:
        fight.named(names[0]).require_up(doing)
    return up


def reaches(attacker: Fighter, target: Fighter) -> bool:
    return attacker.area == target.area or attacker.sheet.in_hand.reach == "ranged"


def attack(ref: Referee, action: Attack) -> None:
    target = ref.fight.named(action.target)
    attackers = [f for f in those_up(ref.fight, action.by, "attack") if f is not target]
    target.require_up("be attacked")
    if not attackers:
        raise Refusal(f"{target.name} cannot attack themselves. Choose another target.")
    if action.weapon:
        for attacker in attackers:
            gear.switch(attacker, action.weapon)
    if not any(reaches(attacker, target) for attacker in attackers):
        raise _out_of_reach(attackers[0], target)
    if action.sunder not in (None, "damage"):
        _require_iron_rain(ref, attackers)
    stroke = Stroke(action.bonus, action.position, action.sunder)
    for attacker in attackers:
        if target.status != "up":
            break
        if not reaches(attacker, target):
            ref.tell(Remarked("out-of-reach", attacker.name))
        elif attacker.status == "up":
            take_turn_attacking(ref, attacker, target, stroke)


def take_turn_attacking(
    ref: Referee, attacker: Fighter, target: Fighter, stroke: Stroke = PLAIN
) -> None:
    if not ref.fight.round:
        ref.system.begin_turn(ref, [attacker])
    spend_turn(ref, attacker)
    make_attack(ref, attacker, target, stroke)


def make_attack(ref: Referee, attacker: Fighter, target: Fighter, stroke: Stroke = PLAIN) -> None:
    if target.id not in attacker.engaged and attacker.sheet.in_hand.reach != "ranged":
        ref.engage(attacker, target)
    attacker.tally.attacks += 1
    ref.system.attack(ref, attacker, target, stroke)


def _out_of_reach(attacker: Fighter, target: Fighter) -> Refusal:
    arsenal = attacker.sheet.arsenal
    ranged = [name for name in gear.usable(attacker) if arsenal[name].reach == "ranged"]
    return Refusal(
        f"{target.name} is in {target.area}, out of reach of {attacker.name}'s "
        f"{attacker.sheet.weapon}. Use /move area:{target.area}"
        + (f", or attack with weapon:{ranged[0]}." if ranged else " first.")
    )


def _require_iron_rain(ref: Referee, attackers: list[Fighter]) -> None:
    if not isinstance(ref.system, OldSchool):
        raise Refusal(f"Iron Rain does not apply in {ref.fight.system}. Leave sunder out.")
    if not any(arts.knows(attacker, arts.IRON_RAIN) for attacker in attackers):
        raise Refusal(
            f"Sundering takes Iron Rain (arts:5), which {attackers[0].name} does not know. "
            "Leave sunder out."
        )


def hit(ref: Referee, action: Hit) -> None:
    by = ref.fight.named(action.by) if action.by else None
    damage = read_amount(action.damage) if action.damage else None
    if by:
        by.require_up("hit anyone")
        damage = damage and damage.with_stats(by.stats)
    elif damage is None:
        raise Refusal("A hit needs a source. Give by: for a fighter's weapon, or damage:.")
    elif damage.uses_stats:
        raise Refusal("A hazard has no stats. Give by:, or write the number instead.")
    for target in those_up(ref.fight, action.targets, "be hit"):
        if target.status == "up":
            weapon = by.sheet.weapon if by and not damage else None
            ref.tell(Struck(target.name, action.by, weapon))
            ref.system.hit(ref, by, target, damage, action.kind or _kind_of(by))


def _kind_of(by: Fighter | None) -> Kind:
    if by is None:
        return "other"
    return "unarmed" if by.sheet.in_hand.reach == "unarmed" else "weapon"
