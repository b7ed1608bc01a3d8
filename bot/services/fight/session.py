"""The session of a fight. A fight works on copies of saved characters until they leave it."""

from collections.abc import Mapping

from bot.refusal import Refusal
from bot.rules.actions import Action, Enlist
from bot.rules.changes import opposite
from bot.rules.events import Began, Event
from bot.rules.fight import Fight
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.names import LONGEST_COMMENT, checked
from bot.services.caller import Caller
from bot.services.fight import lasting_harm
from bot.services.formats.documents import Entry, Record, decode, encode
from bot.services.session.base import Session, patched, require_consistent
from bot.storage.database import Connection
from bot.storage.queries import fights, parties


class FightSession(Session):
    nothing_to_undo = "There is nothing to undo: the fight is as it began. /fight end ends it."

    async def prepare(self, action: Action) -> tuple[Action, list[Event]]:
        if isinstance(action, Enlist) and action.saved_as:
            action = await lasting_harm.with_saved_harm(self.connection, action)
        return action, []

    async def set_state(self, fight: Fight, *, undoing: bool = False) -> list[Event]:
        before, self.record.fight = self.record.fight, fight
        if fight.ended and not before.ended:
            await fights.keep_house_rules(self.connection, self.row, encode(fight.rules))
            party = await parties.of_channel(self.connection, self.caller.home)
            self.record.party_at_end = (party.id, party.version) if party else None
        return await lasting_harm.claim_and_release(
            self.connection, self.row.id, before, fight, undoing=undoing
        )

    async def rewind(self, entry: Entry, *, undoing: bool) -> list[Event]:
        restored = require_consistent(patched(entry, self.record.fight))
        warnings = await self.set_state(restored, undoing=undoing)
        return [*warnings, *await self.change_sheets(opposite(entry.changes))]

    async def lock_for_waiting(self) -> None:
        if any(order.changes for order in self.record.waiting):
            await parties.of_channel(self.connection, self.caller.home, lock=True)
        await lasting_harm.lock_for_waiting(self.connection, self.record)

    def first_entry(self) -> Entry:
        began = Began(self.record.fight.system, self.record.fight.title)
        return Entry("command", self.caller.user_id, "/fight start", 1, [began])


async def new_fight(
    connection: Connection,
    caller: Caller,
    system: str,
    title: str | None,
    house_rules: Mapping[str, str],
) -> FightSession:
    """Create an empty fight, with the channel's last house rules as changed by `house_rules`."""
    title = checked(title, "A title", LONGEST_COMMENT) if title else ""
    last = await fights.latest(connection, caller.channel_id)
    if last and last.ended_at is None:
        raise Refusal(
            "This channel already has a fight. See it with /fight show, end it with "
            "/fight end, or start yours in a thread."
        )
    rules = decode(await fights.house_rules(connection, caller.channel_id) or "{}", HouseRules)
    row = await fights.create(connection, caller.guild_id, caller.channel_id)
    fight = Fight(system, title, [caller.user_id], rules.but(house_rules))
    return FightSession(connection, caller, row, Record(fight))
