"""The reply to `/roll`."""

import hashlib

from bot.dice import Command, Outcome, cautions, render
from bot.rules.attacks.two_d6 import band
from bot.services.caller import Caller
from bot.services.rolls.rolling import Request
from bot.ui.kit.message import Control, Message
from bot.ui.kit.text import CONTENT, DICE, bold, clip, escape, length
from bot.ui.narration.armor import BANDS

AGAIN = Control("again")
AGAIN_BY_KEY = Control("recall")
REVEAL = Control("reveal")

_LONGEST_IN_ADDRESS = 80
# These characters stay free for the line that says who revealed a secret roll.
SPARE = 100


def roll_key(text: str) -> str:
    """Make a short key for a roll that is too long to fit in a button's address."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def warnings(command: Command) -> str:
    return "".join(f"\n⚠️ {escape(caution)}" for caution in cautions(command))


def rolled(
    request: Request, outcome: Outcome, caller: Caller, secret: bool, again: bool = False
) -> Message:
    command, roller, before = request.command, request.roller, ""
    if roller.name and request.skill:
        before = f"{bold(roller.name)}, {escape(request.skill)}: "
    elif roller.name and command.uses_stats:
        before = f"{bold(roller.name)}: "
    if again and not secret:
        # Discord names whoever types a command, but not whoever presses a button.
        before = f"{bold(caller.name)} rolls again:\n{before}"
    moves = [BANDS[band(each.total)] for each in outcome.results if roller.names_band(each.roll)]
    after = f"\nThat is {'; '.join(moves[:6])}." if moves else ""
    after += warnings(command)
    room = CONTENT - SPARE - length(before + after)
    text = render(outcome, DICE, room)
    if length(text) > room:
        text = clip(render(outcome, DICE, room // 2), room)
    if length(request.text) > _LONGEST_IN_ADDRESS:
        key = roll_key(request.text)
        buttons = [AGAIN_BY_KEY.button("Roll again", int(secret), caller.user_id, key)]
    else:
        buttons = [AGAIN.button("Roll again", int(secret), request.text)]
    if secret:
        buttons.append(REVEAL.button("Reveal"))
    return Message(before + text + after, rows=[buttons], private=secret)
