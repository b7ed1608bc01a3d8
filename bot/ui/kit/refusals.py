"""The messages that say why a command was refused, or why a tracker cannot be posted."""

from bot.dice import DiceError
from bot.rules.sheets.names import listed
from bot.services.privacy.deletion import DAYS_AFTER_LEAVING
from bot.services.session.sessions import NoFight
from bot.ui.fight.setting_up import START_BUTTON
from bot.ui.kit.message import Message
from bot.ui.kit.text import CONTENT, clip, escape, escape_advice

MARK = "⛔"

APOLOGY = (
    "Sorry, the bot has a bug. The host's log has the details. Check /fight show before you try "
    "again."
)

_NO_TRACKER = "⚠️ The fight goes on, but its tracker cannot be kept up:"


def refusal(reason: Exception | str) -> Message:
    text = escape_advice(str(reason))
    if isinstance(reason, DiceError) and reason.pointer:
        text = f"{escape(reason.problem)}\n```\n{reason.pointer.replace('`', 'ˋ')}\n```"
    message = Message(clip(f"{MARK} {text}", CONTENT), private=True)
    if isinstance(reason, NoFight):
        message.rows = [[START_BUTTON]]
    return message


def cannot_post(missing: list[str], invite: str | None) -> Message:
    """Say which permissions the tracker needs. The command itself has taken effect."""
    needs = "to be let into this channel, or to have this thread unlocked"
    if missing:
        needs = f"the permission {listed(missing)} here"
    link = f" [This invite](<{invite}>) asks for all that it needs." if invite else ""
    return Message(
        f"{_NO_TRACKER} the bot needs {needs}. Ask an admin; until then /fight show displays "
        f"it.{link}"
    )


def not_in_thread() -> Message:
    return Message(
        f"{_NO_TRACKER} this thread is private. Mention me here to let me in, and the tracker "
        "will appear. Until then /fight show displays it."
    )


def no_member(invite: str) -> Message:
    """Say that the tracker cannot be posted until the bot is invited to the server."""
    return Message(
        f"{_NO_TRACKER} this server has the bot's commands, but the bot is not a member. An admin "
        f"can [invite it](<{invite}>); until then /fight show displays the tracker, and "
        f"{DAYS_AFTER_LEAVING} days without a command delete this server's fights and characters."
    )
