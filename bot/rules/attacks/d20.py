"""The d20 attack that `stagger` and `hp` share."""

from abc import abstractmethod

from bot.dice import Amount, parse_amount
from bot.rules.actions import Kind
from bot.rules.effects import arts
from bot.rules.events import Attacked, DamageRolled, Remarked
from bot.rules.fight import Fighter
from bot.rules.referee import Referee, Stroke, System

_SHARDS = parse_amount("1d6")


class OldSchool(System):
    has_rounds = True

    @abstractmethod
    def land(
        self, ref: Referee, by: Fighter | None, target: Fighter, damage: Amount, kind: Kind
    ) -> None:
        """What a hit does."""

    def attack(self, ref: Referee, attacker: Fighter, target: Fighter, stroke: Stroke) -> None:
        weapon = attacker.sheet.in_hand
        kind: Kind = "unarmed" if weapon.reach == "unarmed" else "weapon"
        roll = ref.roll(20)
        face, modifier, ac = roll.total, attacker.sheet.attack + stroke.bonus, target.ac
        hit = face == 20 or (face != 1 and face + modifier >= ac)
        ref.tell(Attacked(attacker.name, target.name, weapon.name, roll, modifier, ac, hit))
        if stroke.position:
            ref.tell(Remarked("position-unused", attacker.name))
        if hit:
            attacker.tally.hits += 1
            if attacker.sheet.arts and arts.iron_rain(ref, attacker, target, stroke.sunder):
                self._rain_shards(ref, attacker)
            else:
                self.hit(ref, attacker, target, None, kind)
        elif target.sheet.arts and face != 1 and kind == "weapon":
            other = arts.wild_boars_gore(ref, attacker, target, face + modifier)
            if other:
                self.hit(ref, attacker, other, None, kind)

    def hit(
        self, ref: Referee, by: Fighter | None, target: Fighter, damage: Amount | None, kind: Kind
    ) -> None:
        if damage is None:
            assert by
            damage = parse_amount(by.sheet.in_hand.damage)
            if damage.uses_stats:
                damage = damage.with_stats(by.stats)
        self.land(ref, by, target, damage, kind)

    def _rain_shards(self, ref: Referee, attacker: Fighter) -> None:
        for fighter in ref.fight.engaged_with(attacker):
            if fighter.status == "up" and not arts.saves_against_shards(ref, fighter):
                self.land(ref, attacker, fighter, _SHARDS, "other")


def roll_damage(
    ref: Referee, by: Fighter | None, target: Fighter, amount: Amount, kind: Kind
) -> int:
    """At least 1, and then less whatever Shield Arm stops."""
    roll = ref.roll_amount(amount)
    damage = roll.total if roll.total > 0 else 1
    ref.tell(DamageRolled(by.name if by else None, roll, damage))
    if target.sheet.arts and arts.shield_arm_applies(target, kind):
        return arts.shield_arm(ref, by, target, damage, kind)
    return damage
