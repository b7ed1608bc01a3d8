"""What someone is told, privately, when nothing happened."""

from bot.dice import DiceError
from bot.rules.sheets.names import listed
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


def cannot_post(missing: list[str]) -> Message:
    """Not a refusal: the command has had its effect."""
    needs = "to be let into this channel or thread, which may be private or locked"
    if missing:
        needs = f"the permission {listed(missing)} here"
    return Message(
        f"⚠️ The fight goes on, but its tracker cannot be kept up: the bot needs {needs}. Ask an "
        "admin; until then /fight show displays it."
    )
