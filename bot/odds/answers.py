"""How a question is answered when there is nobody to ask and no standing answer."""

from functools import lru_cache

from bot.dice import SeededDice, parse_amount
from bot.rules import questions
from bot.rules.field.gear import next_weapon
from bot.rules.fight import Fight, Fighter, Question

_USUAL = {
    "guard": "minions",
    "parting": "yes",
    "disarm": "yes",
    "gore": "yes",
    "sunder": "damage",
    "recover": "spend",
    "critical": "wound",
    "raw": "stun",
    "cost": "hit",
    "stay": "roll",
    "debility": "cha",
}


def usual(fight: Fight, question: Question) -> str:
    preferred = _USUAL.get(question.kind, "ask")
    if preferred in question.choices and question.kind != "gore":
        return preferred
    return questions.on_offer(fight, question, preferred) or question.choices[0]


def sensible(fight: Fight, fighter: Fighter, question: Question) -> str:
    """As usual, but with some thought for when the Arts pay."""
    if question.kind == "disarm":
        return "yes" if _better_off_without(fight.named(question.other), fighter) else "no"
    if question.kind == "sunder":
        sides = [other.side for other in fight.engaged_with(fighter)]
        if len(sides) > 1 and fighter.side not in sides:
            foe = fight.named(question.other)
            if "weapon" in question.choices and _better_off_without(foe, fighter):
                return "weapon"
            if "shield" in question.choices:
                return "shield"
    return usual(fight, question)


def _better_off_without(foe: Fighter, defender: Fighter) -> bool:
    """Shield Arm does not stop fists, which can make a foe's sword the lesser evil."""
    now, then = (
        _threat(
            parse_amount(weapon.damage).with_stats(foe.stats).text,
            0 if weapon.reach == "unarmed" else defender.sheet.arts,
        )
        for weapon in (foe.sheet.in_hand, foe.sheet.arsenal[next_weapon(foe)])
    )
    return then < now


@lru_cache(maxsize=256)
def _threat(damage: str, reduction: int) -> float:
    """Roughly, from a fixed sample, which any dice allow."""
    amount, dice = parse_amount(damage), SeededDice(0)
    return sum(max(0, amount.total(dice) - reduction) for _ in range(500)) / 500
