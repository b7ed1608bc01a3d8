"""The Sword-Breaker King Arts. Each is a built-in ability with one entry in `ARTS`.

A fighter with `arts:N` knows the first N, and any that were given singly. An entry has a function
for each moment in which the technique takes part. The listeners after the list call those.
"""

from collections.abc import Callable

from msgspec import Struct

from bot.dice import parse_amount
from bot.refusal import Refusal
from bot.rules.actions import Attack
from bot.rules.attacks import blows
from bot.rules.attacks.damage import dice_of
from bot.rules.chances.averages import average
from bot.rules.effects import saves
from bot.rules.events import Blocked, Disarmed, Gored, Remarked, Sundered
from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter, Question
from bot.rules.harm import harm_model_of
from bot.rules.moments import Blow, Stroke
from bot.rules.questions import QuestionKind, register
from bot.rules.referee import Referee
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.weapons import Weapon


class Technique(Struct, frozen=True):
    name: str
    stops: Callable[[Fight, Blow], int] | None = None
    """Returns how much the technique takes off a blow that is aimed at its owner."""
    stopped: Callable[[Referee, Blow], None] | None = None
    """Is called when techniques have reduced a blow at its owner to nothing."""
    passes: Callable[[Fighter], bool] | None = None
    """Returns whether its owner can move past this foe without a free attack."""
    missed: Callable[[Referee, Fighter, Fighter, Weapon, int], Fighter | None] | None = None
    """Is called when a d20 attack misses its owner. Returns who is hit instead, if anyone."""
    hit: Callable[[Referee, Blow, Weapon, Stroke], bool] | None = None
    """Is called when its owner's d20 attack hits. Returns whether it replaced the damage."""


def _shield_arm(fight: Fight, blow: Blow) -> int:
    if blow.kind in ("weapon", "arms") and harm_model_of(fight, blow.target).unit == "points":
        return ARTS.index(known(blow.target)[-1]) + 1
    return 0


def _better_off_without(foe: Fighter, defender: Fighter) -> bool:
    """Return whether the foe would deal less damage after losing the weapon in hand.

    Shield Arm does not stop fists, so a disarmed foe can be more dangerous.
    """
    arts = known(defender)
    stopped = ARTS.index(arts[-1]) + 1 if ARTS[0] in arts else 0
    now, then = (
        average(dice_of(weapon, foe).text, 0 if weapon.reach == "unarmed" else stopped)
        for weapon in (foe.sheet.in_hand, foe.sheet.arsenal[gear.next_weapon(foe)])
    )
    return then < now


def _worth_disarming(fight: Fight, defender: Fighter, question: Question) -> str:
    return "yes" if _better_off_without(fight.named(question.other), defender) else "no"


DISARM = register(QuestionKind("disarm", ("yes", "no"), weigh=_worth_disarming))


def _sword_snatching_grip(ref: Referee, blow: Blow) -> None:
    attacker, defender = blow.source, blow.target
    if attacker is None or blow.kind != "weapon" or not defender.can_act:
        return
    weapon = blow.damage if isinstance(blow.damage, Weapon) else attacker.sheet.in_hand
    if not gear.can_be_lost(weapon) or weapon.reach == "ranged":
        return
    if ref.ask(DISARM, defender, ["yes", "no"], attacker.name) == "yes":
        now = gear.lose(attacker, weapon, broken=False)
        ref.tell(Disarmed(defender.name, attacker.name, weapon.name, now))


def _worst_armored(fight: Fight, question: Question, foes: list[str]) -> str:
    return min(fight.all_named(foes), key=lambda foe: foe.ac).name


GORE = register(QuestionKind("gore", ("yes", "no"), ("yes", _worst_armored)))


def _wild_boars_gore(
    ref: Referee, attacker: Fighter, defender: Fighter, weapon: Weapon, total: int
) -> Fighter | None:
    if weapon.reach == "unarmed" or not defender.can_act:
        return None
    foes = {
        foe.name: foe
        for foe in ref.fight.engaged_with(defender)
        if foe.side != defender.side and foe is not attacker
    }
    if ref.self_play and all(total < foe.ac for foe in foes.values()):
        return None
    target = foes.get(ref.ask(GORE, defender, [*foes, "no"], attacker.name))
    if target is None:
        return None
    hit = total >= target.ac
    ref.tell(Gored(defender.name, target.name, attacker.name, total, target.ac, hit))
    return target if hit else None


def _worth_sundering(fight: Fight, attacker: Fighter, question: Question) -> str | None:
    """Choose something to break if the shards would reach two or more foes and no friend."""
    sides = [other.side for other in fight.engaged_with(attacker)]
    if len(sides) < 2 or attacker.side in sides:
        return None
    if "weapon" in question.choices and _better_off_without(fight.named(question.other), attacker):
        return "weapon"
    return "shield" if "shield" in question.choices else None


SUNDER = register(QuestionKind("sunder", ("damage", "weapon", "shield"), weigh=_worth_sundering))
_SHARDS = parse_amount("1d6")


def _iron_rain(ref: Referee, blow: Blow, weapon: Weapon, stroke: Stroke) -> bool:
    attacker, target, chosen = blow.source, blow.target, stroke.sunder
    assert attacker
    held, choices = target.sheet.in_hand, ["damage"]
    if weapon.reach != "ranged":
        if gear.can_be_lost(held):
            choices.append("weapon")
        if target.shield_dice:
            choices.append("shield")
    if chosen not in choices:
        if chosen:
            ref.tell(Remarked("sunder-not-on-offer", attacker.name))
        chosen = ref.ask(
            SUNDER, attacker, choices if attacker.can_act else choices[:1], target.name
        )
    if chosen == "damage":
        return False
    if chosen == "shield":
        target.harm.shield = True
    else:
        gear.lose(target, held, broken=True)
    broken = held.name if chosen == "weapon" else None
    ref.tell(Sundered(attacker.name, target.name, broken, target.sheet.weapon))
    for fighter in ref.fight.engaged_with(attacker):
        if fighter.status == "up" and not saves.roll(ref, fighter, None):
            blows.deal(ref, Blow(attacker, fighter, "other", _SHARDS))
    return True


def require_sundering(ref: Referee, action: Attack, attackers: list[Fighter]) -> None:
    """Refuse an attack with the `sunder` option if none of the attackers can use Iron Rain."""
    if action.sunder in (None, "damage"):
        return
    if not ref.system.has_rounds:
        raise Refusal(f"Iron Rain does not apply in {ref.fight.system}. Leave sunder out.")
    if not any(art.hit is _iron_rain for attacker in attackers for art in known(attacker)):
        raise Refusal(
            f"Sundering takes Iron Rain (arts:5), which {attackers[0].name} does not know. "
            "Leave sunder out."
        )


ARTS = (
    Technique("Shield Arm", stops=_shield_arm),
    Technique(
        "Step on Shields and Spears", passes=lambda foe: foe.sheet.in_hand.reach != "unarmed"
    ),
    Technique("Sword Snatching Grip", stopped=_sword_snatching_grip),
    Technique("Wild Boar's Gore", missed=_wild_boars_gore),
    Technique("Iron Rain", hit=_iron_rain),
)


def known(character: Character) -> tuple[Technique, ...]:
    """Return the techniques that a character knows, in the order of `ARTS`."""
    arts: tuple[Technique, ...] = ARTS[: character.sheet.arts]
    for ability in character.sheet.abilities:
        if ability.when == "art":
            arts = tuple(art for art in ARTS if art in arts or art.name == ability.name)
    return arts


def could_reduce(ref: Referee, blow: Blow) -> bool:
    return any(art.stops and art.stops(ref.fight, blow) for art in known(blow.target))


def reduce(ref: Referee, blow: Blow, amount: int) -> int:
    arts = known(blow.target)
    for art in arts:
        if amount and art.stops and (stopped := art.stops(ref.fight, blow)):
            amount = max(0, amount - stopped)
            ref.tell(Blocked(blow.target.name, stopped, amount, art.name))
    for art in arts:
        if art.stopped and not amount:
            art.stopped(ref, blow)
    return amount


def steps_past(mover: Fighter, foe: Fighter) -> bool:
    return any(art.passes and art.passes(foe) for art in known(mover))


def redirect_miss(
    ref: Referee, attacker: Fighter, defender: Fighter, weapon: Weapon, total: int
) -> Fighter | None:
    for art in known(defender):
        if art.missed and (other := art.missed(ref, attacker, defender, weapon, total)):
            return other
    return None


def replace_damage(ref: Referee, blow: Blow, weapon: Weapon, stroke: Stroke) -> bool:
    assert blow.source
    return any(art.hit and art.hit(ref, blow, weapon, stroke) for art in known(blow.source))
