"""Telling the table what a command did."""

from bot.cogs.trackers import Trackers
from bot.cogs.visit import Visit
from bot.services.seat import Seat
from bot.services.sitting import Report
from bot.ui import replies


async def announce(trackers: Trackers, visit: Visit, report: Report, *, secret: bool) -> None:
    """A `secret` command may have an NPC's numbers in it, and Discord shows anyone who can see a
    reply what was typed for it."""
    fight = report.view.fight
    if not fight.between:
        trackers.outdate(visit, report.view, afresh=replies.new_turn(report))
    is_gm = Seat(fight, visit.caller).is_gm
    for_gm = is_gm and (report.backstage or (secret and fight.rules.secrets == "on"))
    message = replies.reply(report, for_gm=for_gm)
    message.private = for_gm or report.entries[0].kind == "wait"
    await visit.send(message)
    # The fight's own history counts this reply.
    visit.posted = False
