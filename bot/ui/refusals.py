"""What someone is told, privately, when nothing happened."""

from bot.dice import DiceError
from bot.ui.message import Message
from bot.ui.text import CONTENT, clip, escape

MARK = "⛔"

APOLOGY = (
    "Sorry, the bot has a bug. The host's log has the details. Check /fight show before you try "
    "again."
)


def refusal(reason: Exception | str) -> Message:
    text = escape(str(reason))
    if isinstance(reason, DiceError) and reason.pointer:
        text = f"{escape(reason.problem)}\n```\n{reason.pointer.replace('`', 'ˋ')}\n```"
    return Message(clip(f"{MARK} {text}", CONTENT), private=True)
