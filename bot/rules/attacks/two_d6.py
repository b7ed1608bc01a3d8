"""The 2d6 attack of an `armor` fight, with its costs and its striking back."""

from bot.dice import parse_amount
from bot.rules.attacks import blows, totals
from bot.rules.events import Advantage, LeftToGm, Remarked, Struck, Swung
from bot.rules.fight import Fighter
from bot.rules.harm import harm_model_of
from bot.rules.harm.armor import band
from bot.rules.moments import Blow, Stroke
from bot.rules.questions import BLOW, BLOWS, COST, CRITICAL
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon

__all__ = ["attack", "band", "modifiers"]

_PICKS = {"critical": 3, "success": 2, "partial": 1}
_EDGES = {"advantage": parse_amount("3d6kh2"), "disadvantage": parse_amount("3d6kl2")}


def modifiers(attacker: Fighter, weapon: Weapon) -> tuple[str, int, int]:
    """Return the name of the stat that is added, its value, and what conditions add."""
    stat = totals.stat_of(weapon)
    return stat, attacker.stat(stat), attacker.attack_modifier


def attack(
    ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon, stroke: Stroke
) -> None:
    stat, strength, hindrance = modifiers(attacker, weapon)
    edge = _EDGES.get(stroke.roll or "")
    roll = ref.roll_amount(edge, attacker) if edge else ref.roll(6, 2, attacker)
    total = roll.total + strength + weapon.proficient + stroke.bonus + hindrance
    result = band(total)
    added = [(stat, strength), ("proficient", +weapon.proficient), ("bonus", stroke.bonus)]
    if hindrance:
        added.append(("conditions", hindrance))
    ref.tell(Swung(attacker.name, target.name, weapon.name, roll, added, total, result))
    if result == "miss":
        if held := _to_strike_back_with(ref, attacker, target, weapon):
            _strike_back(ref, attacker, target, held)
        for listener in ref.listeners.attack_missed:
            listener(ref, attacker, target, weapon)
        return
    attacker.tally.hits += 1
    blow = Blow(attacker, target, blows.kind_of(weapon), weapon, True, "wounds", stroke.position)
    blow.change = stroke.damage
    # This is read before the blow, because a sleeper whom it wakes does not strike back.
    alert = target.can_act
    move = _choose_the_blow if ref.fight.rules.blow == "choose" else _follow_the_table
    if move(ref, attacker, blow, weapon, result):
        if not alert:
            ref.tell(Remarked("no-strike-back", target.name))
        elif (held := _to_strike_back_with(ref, attacker, target, weapon)) and ref.ask(
            COST, attacker, ["hit", "other"], target.name
        ) == "hit":
            _strike_back(ref, attacker, target, held)


def _follow_the_table(
    ref: Referee, attacker: Fighter, blow: Blow, weapon: Weapon, result: str
) -> bool:
    """Play a hit by the usual table of results. Return whether the attacker pays a cost."""
    extra = None
    if result == "critical":
        harms = _harms(ref, weapon, blow.target, blow.position)
        choices = ["wound", "advantage"] if harms else ["advantage"]
        extra = ref.ask(CRITICAL, attacker, choices, blow.target.name)
        blow.extra_wound = extra == "wound"
    if result != "partial" or ref.fight.rules.partial == "damage":
        blows.strike(ref, blow, weapon)
    if extra == "advantage":
        ref.tell(Advantage(attacker.name))
    return result == "partial"


def _choose_the_blow(
    ref: Referee, attacker: Fighter, blow: Blow, weapon: Weapon, result: str
) -> bool:
    """Play a hit under `blow:choose`. Return whether the attacker pays a cost."""
    count = _PICKS[result]
    picks = ref.ask(BLOW, attacker, BLOWS[count], blow.target.name, count).split("+")
    if "damage" in picks:
        blow.pierce = "half" if "pierce" in picks else "none"
        blows.strike(ref, blow, weapon)
    if "advantage" in picks:
        ref.tell(Advantage(attacker.name))
    return "safe" not in picks


def _harms(ref: Referee, weapon: Weapon, target: Fighter, position: bool = False) -> bool:
    if weapon.size != "raw" or position:
        return weapon.damage != NO_DAMAGE
    return weapon.damage != NO_DAMAGE and harm_model_of(ref.fight, target).unit == "points"


def _to_strike_back_with(
    ref: Referee, attacker: Fighter, target: Fighter, shot: Weapon
) -> Weapon | None:
    """Return the weapon with which the target strikes back. If they cannot, say why."""
    weapon = target.sheet.in_hand
    if not target.can_act:
        ref.tell(Remarked("no-strike-back", target.name))
    elif not _harms(ref, weapon, attacker):
        ref.tell(LeftToGm(target.name, weapon.name, "raw"))
    elif attacker.area != target.area and shot.reach == "ranged" != weapon.reach:
        ref.tell(LeftToGm(target.name, weapon.name, "reach"))
    elif attacker.status == "up":
        return weapon
    return None


def _strike_back(ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon) -> None:
    ref.tell(Struck(attacker.name, target.name, weapon.name, back=True))
    blows.strike(ref, Blow(target, attacker, blows.kind_of(weapon), weapon, True), weapon)
