"""`/encounter`, and the Fight, Reaction and Odds buttons under a table's result."""

from msgspec.structs import replace

from bot.cogs.advice.odds import show_odds_against
from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.cogs.tables.rolling import roll_reaction
from bot.rules.events import Began
from bot.services.caller import Caller
from bot.services.fight import encounters, result_foes
from bot.services.session.sessions import Report
from bot.storage.database import Database
from bot.ui.fight import encounters as buttons
from bot.ui.kit.message import Button, Message
from bot.ui.kit.text import CONTENT, clip, escape, plain


async def result_buttons(database: Database, caller: Caller, result: str) -> list[Button]:
    """Return the buttons for the message that shows a result. There are none without foes."""
    offer = await result_foes.offer(database, caller, result)
    return buttons.result_buttons(offer, caller.user_id) if offer else []


class Encounters(Feature):
    @slash(
        "GM: add foes as a module lists them. With no fight, it starts one with the party",
        {
            "foes": "Such as 2d4 Goblins and an Ogre, or 6 Orcs (AC 6, HD 1, D 1-6)",
            "hidden": "Players know nothing of them until they act, are hit or are revealed",
        },
        private=True,
    )
    async def encounter(self, responder: Responder, foes: str, hidden: bool = False) -> None:
        report = await encounters.begin(self.database, self.dice, responder.caller, foes, hidden)
        await self._announce(responder, report)

    @click(buttons.FIGHT, private=True)
    async def fight(self, responder: Responder, roller: str, ticket: str) -> None:
        clicked = responder.interaction.message
        assert clicked
        # With the message as its receipt, a double click adds the foes only once.
        caller = replace(responder.caller, receipt=clicked.id)
        shown = _shown(responder)
        report = await result_foes.fight(self.database, self.dice, caller, roller, ticket, shown)
        await responder.retire_controls()
        await self._announce(responder, replace(report, notes=[]))
        if report.notes:
            # These may quote the result, which may be a secret.
            said = clip(escape("\n".join(report.notes)), CONTENT)
            await responder.send(Message(said, private=True))

    @click(buttons.REACTION, private=True)
    async def reaction(self, responder: Responder, roller: str) -> None:
        await result_foes.require_gm(self.database, responder.caller, roller)
        await roll_reaction(self, responder)

    @click(buttons.ODDS, private=True)
    async def odds(self, responder: Responder, roller: str, ticket: str) -> None:
        caller, shown = responder.caller, _shown(responder)
        fight, groups = await result_foes.match_up(self.database, caller, roller, ticket, shown)
        await show_odds_against(self, responder, fight, groups)

    async def _announce(self, responder: Responder, report: Report) -> None:
        """Announce the foes, and a new fight's start. If the foes are a secret, keep them apart."""
        if not any(isinstance(event, Began) for event in report.entries[0].events):
            await self.announce(responder, report, secret=True)
            return
        start, foes, *later = report.entries
        if foes.backstage or report.view.fight.rules.secrets == "on":
            # The private reply is first, because Discord shows the options beside the first one.
            await self.announce(responder, replace(report, entries=[foes, *later]), secret=True)
            await self.announce(responder, Report(report.view, [start]))
        else:
            both = replace(foes, events=[*start.events, *foes.events])
            await self.announce(responder, replace(report, entries=[both, *later]))


def _shown(responder: Responder) -> str:
    """Return the plain text of the message that was clicked."""
    message = responder.interaction.message
    assert message
    panels = (panel.description or "" for panel in message.embeds)
    return plain("\n".join([message.content, *panels]))
