"""The reply to `/roll`."""

import hashlib

from bot.dice import Command, Outcome, cautions, render
from bot.rules.attacks.two_d6 import band
from bot.services.rolls.rolling import Roller
from bot.ui.kit.message import Button, Message, address
from bot.ui.kit.text import CONTENT, DICE, bold, clip, escape, length, mentions
from bot.ui.narration.armor import BANDS

_IN_ADDRESS = 80
# Room for who revealed a secret roll.
_SPARE = 100


def roll_key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def warnings(command: Command) -> str:
    return "".join(f"\n⚠️ {escape(caution)}" for caution in cautions(command))


def rolled(
    command: Command,
    outcome: Outcome,
    roller: Roller,
    user_id: int,
    secret: bool,
    again: bool = False,
) -> Message:
    before = f"{bold(roller.name)}: " if roller.name and command.uses_stats else ""
    if again and not secret:
        # Discord names whoever types a command, but not whoever presses a button.
        before = f"{mentions([user_id])} rolls again:\n{before}"
    moves = [
        BANDS[band(result.total)]
        for result in outcome.results
        if [dice.spelling for dice in result.roll.dice] == ["2d6"] and result.roll.uses_stats
    ]
    after = f"\nThat is {'; '.join(moves[:6])}." if moves and roller.system == "armor" else ""
    after += warnings(command)
    room = CONTENT - _SPARE - length(before + after)
    text = render(outcome, DICE, room)
    if length(text) > room:
        text = clip(render(outcome, DICE, room // 2), room)
    repeat = address("again", +secret, command.text)
    if length(command.text) > _IN_ADDRESS:
        repeat = address("recall", +secret, user_id, roll_key(command.text))
    buttons = [Button("Roll again", repeat), *[Button("Reveal", address("reveal"))] * secret]
    return Message(before + text + after, rows=[buttons], private=secret)
