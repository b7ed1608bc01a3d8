"""The message that asks an open question, with a control for each answer."""

from bot.rules.fight import Fight, Question
from bot.rules.questions import KINDS, as_standing
from bot.rules.sheets.names import RESERVED_NAMES
from bot.ui.fight.questions import WORDS
from bot.ui.kit.message import Control, Message, Select, rows_of
from bot.ui.kit.text import bold, escape, mentions
from bot.ui.narration import Voice

SHOW_QUESTION = Control("question")
ANSWER = Control("answer")
ALWAYS = Control("always")

_MOST_BUTTONS, _SELECT, _MOST_LISTED = 10, 25, 75


def answerers(fight: Fight, question: Question) -> list[int]:
    """List the members who should answer: the fighter's players, or else the GMs."""
    players = [] if KINDS[question.kind].gm_only else fight.players(fight.named(question.fighter))
    return [player for player in players if player] or fight.gms


def prompt(fight: Fight, fight_id: int, *, for_gm: bool = False) -> Message:
    assert fight.pending
    question, serial = fight.pending.question, fight.pending.serial
    choices = list(enumerate(question.choices))
    veiled = Voice(fight, for_gm=for_gm).veils(question.other)
    amount = "Some" if veiled and question.kind == "guard" else question.amount
    words = WORDS[question.kind]
    text = words.ask.format(
        fighter=bold(question.fighter),
        topic=bold(question.topic),
        other=escape(question.other),
        amount=amount,
    )
    if question.kind == "guard" and len(choices) == 3:
        # With one minion, `minions` is the same answer as their name.
        choices.pop()
    pressed, listed = choices, []
    if len(choices) > _MOST_BUTTONS:
        pressed = [choice for choice in choices if choice[1] in RESERVED_NAMES]
        listed = [(name, str(n), None) for n, name in choices if name not in RESERVED_NAMES]
    buttons = [
        ANSWER.button(words.buttons.get(choice, choice), fight_id, serial, index, style="primary")
        for index, choice in pressed
    ]
    rows = rows_of(buttons)
    for start in range(0, min(len(listed), _MOST_LISTED), _SELECT):
        # Discord needs a different address for each select, so `start` is part of it.
        address = ANSWER.address(fight_id, serial, "list", start)
        rows.append(Select("Choose a fighter", address, [*listed[start : start + _SELECT]]))
    if len(listed) > _MOST_LISTED:
        text += "\nFor a fighter who is not listed, use /answer."
    always = Select("Answer, and stop asking…", ALWAYS.address(fight_id, serial), [])
    for standing in dict.fromkeys(as_standing(question, choice) for choice in question.choices):
        label = "one minion" if standing == "one" else standing
        about = f"{words.buttons[standing]}, until you change it with /policy"
        always.options.append((f"Always {label}", standing, about))
    who = answerers(fight, question)
    return Message(f"❓ {mentions(who)}\n{text}", rows=[*rows, always], pings=who)
