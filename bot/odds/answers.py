"""How a question is answered when there is nobody to ask and no standing answer."""

from bot.rules import questions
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
    return questions.on_offer(fight, question, preferred) or question.choices[0]


def sensible(fight: Fight, fighter: Fighter, question: Question) -> str:
    """As usual, but Iron Rain falls when its shards would catch several foes and no friend."""
    if question.kind == "sunder":
        sides = [fight.fighters[other].side for other in fighter.engaged]
        if len(sides) > 1 and fighter.side not in sides:
            return question.choices[1]
    return usual(fight, question)
