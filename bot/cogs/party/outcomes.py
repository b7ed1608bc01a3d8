"""Posts the reply to a change of saved sheets, whether or not a log recorded it."""

from collections.abc import Sequence

from bot.cogs.framework.feature import Feature
from bot.cogs.framework.responder import Responder
from bot.services.party.ledger import Outcome
from bot.services.session.base import Report
from bot.ui.fight import replies
from bot.ui.kit.message import Button, Message, rows_of
from bot.ui.narration import Voice, narrate
from bot.ui.party.rewards import reward_buttons


async def post_outcome(
    cog: Feature, responder: Responder, outcome: Outcome, buttons: Sequence[Button] = ()
) -> None:
    if isinstance(outcome, Report):
        await cog.announce(responder, outcome, buttons=buttons)
    else:
        ending = Message(rows=rows_of([*reward_buttons(outcome), *buttons]))
        await responder.send(replies.fitted(narrate(outcome, Voice()), ending))
