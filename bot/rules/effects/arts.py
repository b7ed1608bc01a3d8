"""The Sword-Breaker King Arts. A fighter with `arts:N` knows techniques 1 to N."""

from bot.rules.actions import Kind
from bot.rules.events import Blocked, Disarmed, Gored, Remarked, Saved, Sundered
from bot.rules.field.gear import take_next_weapon
from bot.rules.fight import Fighter
from bot.rules.referee import Referee

SHIELD_ARM, STEP, GRIP, GORE, IRON_RAIN = range(1, 6)
TECHNIQUES = (
    "Shield Arm",
    "Step on Shields and Spears",
    "Sword Snatching Grip",
    "Wild Boar's Gore",
    "Iron Rain",
)


def knows(fighter: Fighter, technique: int) -> bool:
    return fighter.sheet.arts >= technique and fighter.status == "up"


def shield_arm_applies(defender: Fighter, kind: Kind) -> bool:
    return defender.sheet.arts >= SHIELD_ARM and kind in ("weapon", "arms")


def shield_arm(ref: Referee, by: Fighter | None, defender: Fighter, damage: int, kind: Kind) -> int:
    """Returns the damage that is left."""
    left = max(0, damage - defender.sheet.arts)
    ref.tell(Blocked(defender.name, defender.sheet.arts, left))
    if not left and by and kind == "weapon":
        _sword_snatching_grip(ref, by, defender)
    return left


def steps_past(mover: Fighter, foe: Fighter) -> bool:
    return knows(mover, STEP) and foe.sheet.in_hand.reach != "unarmed"


def _sword_snatching_grip(ref: Referee, attacker: Fighter, defender: Fighter) -> None:
    weapon = attacker.sheet.in_hand
    if not knows(defender, GRIP) or not can_be_lost(attacker) or weapon.reach == "ranged":
        return
    if ref.ask("disarm", defender, ["yes", "no"], attacker.name) == "yes":
        attacker.dropped.append(weapon.name)
        ref.tell(Disarmed(defender.name, attacker.name, weapon.name, take_next_weapon(attacker)))


def wild_boars_gore(
    ref: Referee, attacker: Fighter, defender: Fighter, total: int
) -> Fighter | None:
    """Returns the foe whom a missed weapon attack hits instead."""
    if not knows(defender, GORE):
        return None
    foes = {
        foe.name: foe
        for foe in ref.fight.engaged_with(defender)
        if foe.side != defender.side and foe is not attacker
    }
    target = foes.get(ref.ask("gore", defender, [*foes, "no"], attacker.name))
    if target is None:
        return None
    hit = total >= target.ac
    ref.tell(Gored(defender.name, target.name, attacker.name, total, target.ac, hit))
    return target if hit else None


def iron_rain(ref: Referee, attacker: Fighter, target: Fighter, chosen: str | None) -> bool:
    """Returns whether something was broken instead of damage being dealt."""
    if not knows(attacker, IRON_RAIN):
        return False
    choices = ["damage"]
    if attacker.sheet.in_hand.reach != "ranged":
        choices += ["weapon"] * can_be_lost(target) + ["shield"] * target.shield_dice
    if chosen not in choices:
        if chosen:
            ref.tell(Remarked("sunder-not-on-offer", attacker.name))
        chosen = ref.ask("sunder", attacker, choices, target.name)
    if chosen == "damage":
        return False
    broken = None
    if chosen == "shield":
        target.harm.shield = True
    else:
        broken = target.sheet.weapon
        target.harm.weapons.append(broken)
        take_next_weapon(target)
    ref.tell(Sundered(attacker.name, target.name, broken, target.sheet.weapon))
    return True


def saves_against_shards(ref: Referee, fighter: Fighter) -> bool:
    roll = ref.roll(20)
    passed = roll.total >= fighter.sheet.save
    ref.tell(Saved(fighter.name, roll, fighter.sheet.save, passed))
    return passed


def can_be_lost(fighter: Fighter) -> bool:
    """Fists stay attached even if a sheet gives them a weapon's reach."""
    weapon = fighter.sheet.in_hand
    return weapon.reach != "unarmed" and weapon.name != "fists"
