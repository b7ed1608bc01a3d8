"""The messages that list a fight's house rules and a fighter's standing answers."""

from bot.rules.fight import Fight, Fighter
from bot.rules.questions import KINDS, standing_answer
from bot.rules.systems import rules_in_force
from bot.services.session.sessions import View
from bot.ui.fight.glossary import HOUSE_RULES, meaning
from bot.ui.fight.questions import WORDS
from bot.ui.kit.message import Control, Message, Panel
from bot.ui.kit.text import escape

OTHER_RULES = Control("otherrules")

# These questions come from one system's way to attack, or from its way to take harm.
_ASKED_BY_ATTACKS = dict.fromkeys(("critical", "raw", "cost", "blow"), "armor")
_ASKED_BY_HARM = {"recover": "stagger", "stay": "armor", "debility": "armor"}
_ASKED_BY_ARTS = ("disarm", "gore", "sunder")


def house_rules(view: View) -> Message:
    """List the house rules that have an effect on this fight. A button shows the others."""
    panel = _listing("House rules", view.fight, rules_in_force(view.fight))
    return Message(panel=panel, rows=[[OTHER_RULES.button("Rules of other systems", view.id)]])


def other_rules(fight: Fight) -> Message:
    idle = [rule for rule in fight.rules.spelled if rule not in rules_in_force(fight)]
    return Message(panel=_listing(f"Without effect in {fight.system}", fight, idle), private=True)


def _listing(title: str, fight: Fight, rules: list[str]) -> Panel:
    lines = []
    for rule in rules:
        value = fight.rules.spelled[rule]
        others = " or ".join(f"`{other}`" for other in HOUSE_RULES[rule] if other != value)
        lines.append(f"**{rule}:{value}** {meaning(rule, value)} (Or {others}.)")
    return Panel(title, "\n".join(lines), "A GM changes one as in /fight rules secrets:on")


def _may_be_asked(kind: str, fight: Fight, fighter: Fighter) -> bool:
    if kind in _ASKED_BY_ARTS:
        return fighter.sheet.arts > 0
    if kind in _ASKED_BY_HARM:
        return _ASKED_BY_HARM[kind] == fight.system_of(fighter)
    return _ASKED_BY_ATTACKS.get(kind, fight.system) == fight.system


def standing_answers(fight: Fight, fighter: Fighter) -> Message:
    lines = [
        f"**{kind}:{standing_answer(fighter, kind)}** {WORDS[kind].about}."
        for kind in KINDS
        if kind != "ability"
        and (kind in fighter.standing_answers or _may_be_asked(kind, fight, fighter))
    ]
    for ability in fighter.sheet.abilities:
        if ability.may:
            answer = standing_answer(fighter, "ability", ability.name)
            lines.append(f"**ability:{answer}** To use {escape(ability.name)}.")
    title = f"Standing answers for {escape(fighter.name)}"
    footer = "Set one as in /policy guard:minions"
    return Message(panel=Panel(title, "\n".join(lines), footer), private=True)
