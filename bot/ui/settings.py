"""A fight's house rules and a fighter's standing answers, shown to whoever asked."""

from bot.rules.fight import Fight, Fighter
from bot.rules.questions import STANDING_ANSWERS, standing_answer
from bot.rules.systems import SYSTEMS
from bot.ui.glossary import HOUSE_RULES, QUESTIONS
from bot.ui.message import Message, Panel
from bot.ui.text import escape


def house_rules(fight: Fight) -> Message:
    lines, applying = [], SYSTEMS[fight.system].house_rules
    for rule in applying:
        value, meanings = getattr(fight.rules, rule), HOUSE_RULES[rule]
        others = " or ".join(f"`{other}`" for other in meanings if other != value)
        lines.append(f"**{rule}:{value}** {meanings[value]} (Or {others}.)")
    idle = [f"{rule}:{getattr(fight.rules, rule)}" for rule in HOUSE_RULES if rule not in applying]
    lines.append(f"-# Without effect in {fight.system}: {', '.join(idle)}")
    footer = "A GM changes one as in /fight rules secrets:on"
    return Message(panel=Panel("House rules", "\n".join(lines), footer))


def standing_answers(fighter: Fighter) -> Message:
    lines = [
        f"**{kind}:{standing_answer(fighter, kind)}** {QUESTIONS[kind]}."
        for kind in STANDING_ANSWERS
    ]
    title = f"Standing answers for {escape(fighter.name)}"
    footer = "Set one as in /policy guard:minions"
    return Message(panel=Panel(title, "\n".join(lines), footer), private=True)
