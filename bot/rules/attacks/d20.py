"""The d20 attack that `stagger` and `hp` fights share."""

from bot.dice import parse_amount
from bot.rules.attacks import blows, totals
from bot.rules.events import Attacked, Remarked
from bot.rules.fight import Fighter
from bot.rules.moments import Blow, Stroke
from bot.rules.referee import Referee
from bot.rules.sheets.weapons import Weapon

_EDGES = {"advantage": parse_amount("2d20kh1"), "disadvantage": parse_amount("2d20kl1")}


def hits(face: int, modifier: int, ac: int) -> bool:
    return face == 20 or (face != 1 and face + modifier >= ac)


def attack(
    ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon, stroke: Stroke
) -> None:
    edge, ac = _EDGES.get(stroke.roll or ""), target.ac
    roll = ref.roll_amount(edge, attacker) if edge else ref.roll(20, 1, attacker)
    modifier = totals.attack_bonus(attacker, weapon) + stroke.bonus + attacker.attack_modifier
    hit, parts = hits(roll.total, modifier, ac), _parts(attacker, weapon, stroke)
    ref.tell(Attacked(attacker.name, target.name, weapon.name, roll, modifier, ac, hit, parts))
    if stroke.position and ref.fight.system_of(target) != "armor":
        ref.tell(Remarked("position-unused", attacker.name))
    if hit:
        attacker.tally.hits += 1
        kind = blows.kind_of(weapon)
        blow = Blow(
            attacker, target, kind, weapon, True, "points", stroke.position, change=stroke.damage
        )
        _hit(ref, blow, weapon, stroke)
        return
    if roll.total != 1:
        for redirect in ref.listeners.redirect_miss:
            if other := redirect(ref, attacker, target, weapon, roll.total + modifier):
                blow = Blow(
                    attacker, other, blows.kind_of(weapon), weapon, True, change=stroke.damage
                )
                blows.strike(ref, blow, weapon)
                break
    for listener in ref.listeners.attack_missed:
        listener(ref, attacker, target, weapon)


def _parts(attacker: Fighter, weapon: Weapon, stroke: Stroke) -> list[tuple[str, int]]:
    """Name each part of the modifier, if STR or DEX is one of them."""
    if not (stat := totals.stat_bonus(attacker, weapon)):
        return []
    return [
        ("attack", attacker.sheet.attack),
        (totals.stat_of(weapon), stat),
        ("weapon", weapon.bonus),
        ("bonus", stroke.bonus),
        ("conditions", attacker.attack_modifier),
    ]


def _hit(ref: Referee, blow: Blow, weapon: Weapon, stroke: Stroke) -> None:
    """Deal the damage of a hit, unless a listener does something else in its place."""
    for replace_damage in ref.listeners.replace_damage:
        if replace_damage(ref, blow, weapon, stroke):
            for listener in ref.listeners.attack_hit:
                listener(ref, blow, weapon, True)
            return
    blows.strike(ref, blow, weapon)
