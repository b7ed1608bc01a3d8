"""The d20 attack that `stagger` and `hp` fights share."""

from bot.rules.attacks import blows
from bot.rules.effects import abilities, arts
from bot.rules.events import Attacked, Remarked
from bot.rules.fight import Fighter
from bot.rules.harm import Blow
from bot.rules.referee import Referee, Stroke
from bot.rules.sheets.weapons import Weapon


def hits(face: int, modifier: int, ac: int) -> bool:
    return face == 20 or (face != 1 and face + modifier >= ac)


def attack(
    ref: Referee, attacker: Fighter, target: Fighter, weapon: Weapon, stroke: Stroke
) -> None:
    sheet, roll = attacker.sheet, ref.roll(20, 1, attacker)
    modifier, ac = sheet.attack + weapon.bonus + stroke.bonus, target.ac
    if attacker.conditions:
        modifier += attacker.attack_modifier
    hit = hits(roll.total, modifier, ac)
    if ref.heard:
        ref.tell(Attacked(attacker.name, target.name, weapon.name, roll, modifier, ac, hit))
        if stroke.position and ref.fight.system_of(target) != "armor":
            ref.tell(Remarked("position-unused", attacker.name))
    if hit:
        attacker.tally.hits += 1
        blow = Blow(
            attacker, target, blows.kind_of(weapon), weapon, True, "points", stroke.position
        )
        if ref.arts and (sheet.arts or sheet.abilities) and arts.instead(ref, blow, weapon, stroke):
            abilities.trigger(ref, "hit", attacker, target, weapon)
            abilities.trigger(ref, "struck", target, attacker, weapon)
        else:
            blows.strike(ref, blow, weapon)
    elif target.sheet.arts or target.sheet.abilities:
        total, may_turn = roll.total + modifier, ref.arts and roll.total != 1
        if may_turn and (other := arts.deflect(ref, attacker, target, weapon, total)):
            blows.strike(ref, Blow(attacker, other, blows.kind_of(weapon), weapon, True), weapon)
        abilities.trigger(ref, "missed", target, attacker, weapon)
