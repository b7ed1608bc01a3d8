"""The reply to `/roll`."""

import hashlib
import re

from bot.dice import Command, Outcome, render
from bot.rules.attacks.two_d6 import band
from bot.services.rolling import Roller
from bot.ui.message import Button, Message, address
from bot.ui.narration.armor import BANDS
from bot.ui.text import CONTENT, DICE, bold, clip, length

_UNROLLED = re.compile(r"\b\d*d\d+\b|[+−-] ?\d|\b(?:adv|dis)$|\bvs \d+$", re.I)
_IN_ADDRESS = 80
# Room for who revealed a secret roll.
_SPARE = 100


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def rolled(
    command: Command, outcome: Outcome, roller: Roller, user_id: int, secret: bool
) -> Message:
    before = f"{bold(roller.name)}: " if roller.name and command.uses_stats else ""
    moves = [
        BANDS[band(result.total)]
        for result in outcome.results
        if [dice.spelling for dice in result.roll.dice] == ["2d6"] and result.roll.uses_stats
    ]
    after = f"\nThat is {'; '.join(moves[:6])}." if moves and roller.system == "armor" else ""
    if "#" not in command.text and any(_UNROLLED.search(it.comment) for it in command.rolls):
        after += (
            "\n⚠️ Words end a roll, so what follows them was not counted. Put them last, or in "
            "brackets, as in `1d8[slashing]+2d6[fire]`."
        )
    room = CONTENT - _SPARE - length(before + after)
    text = render(outcome, DICE, room)
    if length(text) > room:
        text = clip(render(outcome, DICE, room // 2), room)
    again = address("again", +secret, command.text)
    if length(command.text) > _IN_ADDRESS:
        again = address("recall", +secret, user_id, digest(command.text))
    buttons = [Button("Roll again", again), *[Button("Reveal", address("reveal"))] * secret]
    return Message(before + text + after, rows=[buttons], private=secret)
