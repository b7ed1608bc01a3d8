"""The reminders and timeout notices that the bot posts by itself in a slow game."""

from bot.services.session.deadline_times import MOST_TIMEOUTS
from bot.services.session.deadlines import Fired
from bot.services.session.sessions import View
from bot.ui.fight import replies
from bot.ui.fight.prompts import prompt
from bot.ui.kit.message import Message
from bot.ui.kit.text import clip, counted, escape, mentions, names


def time_is_up(hours: int) -> Message:
    return Message(
        f"⏰ {counted(hours, 'hour')} passed, so the fight moves on. A GM can /undo that."
    )


def cannot_move_on(reason: Exception) -> Message:
    why = clip(escape(str(reason)), 1000)
    return Message(f"⏰ Time is up, but the fight cannot move on by itself. {why}")


def notices(fired: Fired) -> list[Message]:
    view = fired.report.view
    if fired.what == "reminder":
        return [_reminder(view)]
    pause = Message(
        f"⏸️ That is {MOST_TIMEOUTS} timeouts with no command from anyone, so the fight is paused. "
        "The next command resumes it."
    )
    messages = replies.messages(fired.report)
    return [*messages, pause] if fired.what == "pause" else messages


def _reminder(view: View) -> Message:
    fight = view.fight
    left = fight.rules.timeout - fight.rules.remind
    then = f" In {counted(left, 'hour')} the fight moves on by itself." if left > 0 else ""
    if fight.question:
        message = prompt(fight, view.id)
        message.content = f"🔔 A reminder.{then}\n{message.content}"
        return message
    awaited = fight.waited_for
    who = [member for each in awaited for member in fight.players(each) or fight.gms] or fight.gms
    what = f"**{names([each.name for each in awaited])}** to act" if awaited else "**Next**"
    return Message(f"🔔 {mentions(who)}, the fight is waiting for {what}.{then}", pings=who)
