"""One step of exploring: light something, pass turns, or change the wandering checks."""

from typing import Literal

from msgspec import Struct

from bot.dice import DiceSource
from bot.refusal import Refusal
from bot.rules.changes import Account, Change
from bot.rules.exploring.state import LightKind
from bot.rules.exploring.turns import MOST_LIGHTS, Explore
from bot.rules.sheets.goods import Goods, Holder, items_of, kind_of
from bot.services.caller import Caller
from bot.services.exploring import checks
from bot.services.exploring.checks import Checks
from bot.services.party.members import is_present
from bot.services.party.session import PartySession, find_party
from bot.services.session import commands
from bot.services.session.base import Report
from bot.storage.database import Connection, Database
from bot.storage.queries import fights

_OIL = ("flask of oil", "oil flask", "oil", "lamp oil", "lantern oil", "flask of lamp oil")
_FUELS = {"torch": {kind_of("torch")}, "lantern": {*map(kind_of, (*_OIL, "oil (flask)"))}}


class Wish(Struct, frozen=True):
    """The options of `/explore`."""

    turns: int = 0
    light: LightKind | Literal["none"] | None = None
    table: str | None = None
    chance: int | None = None
    every: int | None = None

    @property
    def sets_checks(self) -> bool:
        return bool(self.table or self.chance or self.every)


class Step(Struct):
    report: Report
    """This has no entries if nothing was asked for."""
    checks: Checks | None = None


async def take(database: Database, dice: DiceSource, caller: Caller, wish: Wish) -> Step:
    async with database.write(caller.channel_id) as connection:
        session = await _between_fights(connection, caller)
        if not session.access.is_gm and wish not in (Wish(light="torch"), Wish(light="lantern")):
            raise Refusal("Only the party's GM passes its turns. You can light a torch or lantern.")
        if wish == Wish():
            return Step(Report(session.view, []))
        action, secret = Explore(wish.turns, wish.light), None
        changes = _take_fuel(session, action) if wish.light in _FUELS else []
        if wish.turns or wish.sets_checks:
            action.wandering = await checks.settings(session, wish.table, wish.chance, wish.every)
            now = session.record.fight.delve.turns
            turns = range(now + 1, now + 1 + wish.turns)
            secret = await checks.roll(session, dice, action.wandering, turns)
            if secret.encounter:
                action.turns = max(secret.faces) - now
        report = await commands.submit(session, dice, action, changes=changes)
        return Step(report, secret)


async def _between_fights(connection: Connection, caller: Caller) -> PartySession:
    session = (await find_party(connection, caller, lock=True)).require_insider()
    if caller.fight_id not in (None, session.row.id):
        raise Refusal("That button belongs to a party that is no longer this channel's.")
    fight = await fights.latest(connection, caller.channel_id)
    if fight and fight.ended_at is None:
        raise Refusal("The party explores between fights. A GM ends this one with /fight end.")
    # A step must not wait in line, because its checks are told at once.
    if question := session.record.fight.question:
        raise Refusal(f"The question about {question.fighter} is still open. /answer it first.")
    return session


def _take_fuel(session: PartySession, action: Explore) -> list[Change]:
    """Find a torch or oil, and note in the action whose it is. The pack is searched first."""
    party = session.record.fight
    if len(party.delve.lights) >= MOST_LIGHTS:
        raise Refusal(f"{MOST_LIGHTS} lights are burning, which is the limit.")
    holders: list[tuple[Account, str, Holder]] = [(Account("pack", session.row.id), "", party.pack)]
    for member in party.fighters.values():
        if member.origin and is_present(member):
            holders.append((Account("sheet", member.origin.id), member.name, member.sheet))
    for account, name, holder in holders:
        for item in items_of(holder):
            if kind_of(item) in _FUELS[action.light or ""]:
                action.giver = name
                return [Change(account, name or "The pack", Goods(items={item: -1}))]
    return []
