"""An open question: who must answer, what each answer does, and its controls."""

from bot.rules.fight import Fight, Question
from bot.rules.questions import as_standing
from bot.rules.sheets.names import RESERVED_NAMES
from bot.ui.message import Button, Message, Select, address, rows_of
from bot.ui.narration import Voice
from bot.ui.text import bold, escape, mentions

_ASKS = {
    "guard": "{amount} damage is coming at {other}. {fighter}, who takes it?\n"
    "`master`: you take it all. A minion: they do, and any rest rolls over to you.",
    "parting": "{other} is getting away. {fighter}, take a free attack? It spends nothing.",
    "disarm": "**Sword Snatching Grip:** {fighter}, disarm {other}?",
    "gore": "**Wild Boar's Gore:** {fighter}, turn {other}'s blow on another foe?",
    "sunder": "**Iron Rain:** {fighter}, deal `damage` to {other}, or break something instead?\n"
    "The shards threaten everyone engaged with you, friends too.",
    "recover": "{fighter}, `spend` the turn to recover anyway, or `give-up` and keep it?",
    "critical": "{fighter}, deal {other} one more `wound`, or take an `advantage` of your own?",
    "raw": "That weapon deals no wounds. {fighter}, `stun`, `entangle` or `hurt` {other}?",
    "cost": "What does that cost {fighter}?\n"
    "`hit`: {other} strikes back. `other`: you narrate something else.",
    "stay": "{fighter} has no wounds left. `roll` 2d6 + STR to stay in, or `yield`?\n"
    "10 or more stays up; 7 to 9 stays up with a debility; 6 or less is out.",
    "debility": "Staying up costs {fighter} a debility. Which stat drops by 1?",
    "blow": "{fighter}, pick {amount} against {other}.\n`damage`: your weapon's. `pierce`: that "
    "damage meets half their armor dice. `advantage`: an edge of your own. `safe`: no cost.",
}
_POOL = " `minions`: each in turn, until it is spent."
_MOST_BUTTONS, _SELECT = 10, 25


def answerers(fight: Fight, question: Question) -> list[int]:
    players = [] if question.kind == "cost" else fight.players(fight.named(question.fighter))
    return [player for player in players if player] or fight.gms


def prompt(fight: Fight, fight_id: int, *, for_gm: bool = False) -> Message:
    assert fight.pending
    question, serial = fight.pending.question, fight.pending.serial
    choices = list(enumerate(question.choices))
    veiled = Voice(fight, for_gm=for_gm).veils(question.other)
    amount = "Some" if veiled and question.kind == "guard" else question.amount
    text = _ASKS[question.kind].format(
        fighter=bold(question.fighter), other=escape(question.other), amount=amount
    )
    if question.kind == "guard" and len(choices) == 3:
        # With one minion, `minions` is the same answer as their name.
        choices.pop()
    elif question.kind == "guard":
        text += _POOL
    pressed, listed = choices, []
    if len(choices) > _MOST_BUTTONS:
        pressed = [choice for choice in choices if choice[1] in RESERVED_NAMES]
        listed = [(name, str(n), None) for n, name in choices if name not in RESERVED_NAMES]
    rows = rows_of(
        [Button(label, address("answer", fight_id, serial, n), "primary") for n, label in pressed]
    )
    for start in range(0, min(len(listed), 3 * _SELECT), _SELECT):
        options = listed[start : start + _SELECT]
        rows.append(
            Select(
                "Choose a fighter", address("answer", fight_id, serial, "list", start), [*options]
            )
        )
    if len(listed) > 3 * _SELECT:
        text += "\nFor a fighter who is not listed, use /answer."
    always = Select("Answer, and stop asking…", address("always", fight_id, serial), [])
    for standing in dict.fromkeys(as_standing(question, choice) for choice in question.choices):
        label = "one minion" if standing == "one" else standing
        always.options.append((f"Always {label}", standing, "Change it later with /policy"))
    who = answerers(fight, question)
    return Message(f"❓ {mentions(who)}\n{text}", rows=[*rows, always], pings=who)
