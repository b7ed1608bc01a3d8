"""The messages that list a fight's house rules and a fighter's standing answers."""

from bot.rules.fight import Fight, Fighter
from bot.rules.questions import KINDS, standing_answer
from bot.rules.systems import rules_in_force
from bot.ui.fight.glossary import HOUSE_RULES, meaning
from bot.ui.fight.questions import WORDS
from bot.ui.kit.message import Message, Panel
from bot.ui.kit.text import escape


def house_rules(fight: Fight) -> Message:
    lines, applying, values = [], rules_in_force(fight), fight.rules.spelled
    for rule in applying:
        value = values[rule]
        others = " or ".join(f"`{other}`" for other in HOUSE_RULES[rule] if other != value)
        lines.append(f"**{rule}:{value}** {meaning(rule, value)} (Or {others}.)")
    idle = [f"{rule}:{value}" for rule, value in values.items() if rule not in applying]
    lines.append(f"-# Without effect in {fight.system}: {', '.join(idle)}")
    footer = "A GM changes one as in /fight rules secrets:on"
    return Message(panel=Panel("House rules", "\n".join(lines), footer))


def standing_answers(fighter: Fighter) -> Message:
    lines = [
        f"**{kind}:{standing_answer(fighter, kind)}** {WORDS[kind].about}."
        for kind in KINDS
        if kind != "ability"
    ]
    for ability in fighter.sheet.abilities:
        if ability.may:
            answer = standing_answer(fighter, "ability", ability.name)
            lines.append(f"**ability:{answer}** To use {escape(ability.name)}.")
    title = f"Standing answers for {escape(fighter.name)}"
    footer = "Set one as in /policy guard:minions"
    return Message(panel=Panel(title, "\n".join(lines), footer), private=True)
