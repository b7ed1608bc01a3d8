"""`/encounter`, and the Fight, Reaction and Odds buttons under a table's result."""

from msgspec.structs import replace

from bot.cogs.advice.odds import show_odds_against
from bot.cogs.framework.feature import Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.cogs.library.base import file_beside_button
from bot.importers.random_tables.shipped import REACTION
from bot.rules.events import Began
from bot.services.caller import Caller
from bot.services.fight import encounters, result_foes
from bot.services.session.sessions import Report
from bot.services.tables import rolling
from bot.services.tables.library import TableLibrary
from bot.storage.database import Database
from bot.ui.fight import encounters as buttons
from bot.ui.kit.message import Message
from bot.ui.kit.text import CONTENT, clip, escape, plain
from bot.ui.tables import results


async def with_foes(
    database: Database, caller: Caller, roll: rolling.Rolled, message: Message
) -> Message:
    """Add the buttons that lead to a fight, if the results name foes."""
    text = "\n".join(result.bare for result in roll.results)
    if offer := await result_foes.offer(database, caller, text):
        message.rows.append(buttons.result_buttons(offer, caller.user_id))
    return message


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
        shown = await _shown(responder)
        report = await result_foes.fight(self.database, self.dice, caller, roller, ticket, shown)
        await responder.retire_controls()
        await self._announce(responder, replace(report, notes=[]))
        if report.notes:
            # These may quote the result, which may be a secret.
            said = clip(escape("\n".join(report.notes)), CONTENT)
            await responder.send(Message(said, private=True))

    @click(buttons.REACTION, private=True)
    async def reaction(self, responder: Responder, roller: str) -> None:
        """Roll on the caller's own Reaction table, or else on the shipped one."""
        caller = responder.caller
        async with self.database.read() as connection:
            await result_foes.require_gm(connection, caller, roller)
            table = await TableLibrary(caller).exactly(connection, REACTION)
            assert table
            roll = await rolling.roll(connection, self.dice, caller, table)
        await responder.send(results.rolled(roll, private=True))

    @click(buttons.ODDS, private=True)
    async def odds(self, responder: Responder, roller: str, ticket: str) -> None:
        caller, shown = responder.caller, await _shown(responder)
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


async def _shown(responder: Responder) -> str:
    """Return the plain text of the result that was clicked. A long one is in a file."""
    message = responder.interaction.message
    assert message
    return (await file_beside_button(responder, results.WHOLE)).decode() or plain(message.content)
