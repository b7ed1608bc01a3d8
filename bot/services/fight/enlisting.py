"""`/fight add` adds NPCs from the bestiary, from a stat line, or from the options alone."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice import Amount, DiceSource
from bot.importers import read_sheet, stock
from bot.odds.roll import distributions
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.roster import MOST_AT_ONCE, require_room
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.names import checked, fighters_name, fold, near_misses
from bot.rules.sheets.options import new_character, revise
from bot.rules.sheets.sheet import Character, Options
from bot.services.caller import Caller
from bot.services.fight.hints import never_read_hints
from bot.services.library.saved_sheets import bestiary, character_of
from bot.services.session import commands
from bot.services.session.base import Report
from bot.services.session.sessions import open_session
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets


async def add(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    count: int | str,
    side: str | None,
    area: str | None,
    master: str | None,
    typed: Mapping[str, object],
    hidden: bool = False,
) -> tuple[Report, list[str]]:
    """Add NPCs. If the name is not in the bestiary, also return the similar names that are."""
    async with open_session(database, caller) as session:
        access = session.foreseen_access()
        access.require_gm("add NPCs")
        entry = await sheets.called(session.connection, bestiary(caller), fold(fighters_name(name)))
        reading = read_sheet(typed, character_of(entry).sheet.arsenal if entry else ())
        least, count_dice = read_count(count)
        require_room(access.fight, least)
        character, meant = await npc(
            session.connection, caller, name, reading.options, access.fight.system
        )
        leader = access.one(master) if master else None
        if leader and leader.id in access.fight.hidden and not hidden:
            raise Refusal(f"{leader.name} is hidden, so add their minions with hidden:true too.")
        action = Enlist(character, least, master=leader.name if leader else None, hidden=hidden)
        action = replace(action, count_dice=count_dice, fixed_hp=typed.get("hp") is not None)
        report = await commands.submit(session, dice, placed(action, side, area))
        hints = never_read_hints(access.fight, access.fight.system_of(character), typed)
        return replace(report, notes=reading.notes + hints), meant


async def npc(
    connection: Connection, caller: Caller, name: str, options: Options, system: str = "hp"
) -> tuple[Character, list[str]]:
    """Return the bestiary entry or stock monster of that name, or a new NPC and similar names."""
    name = fighters_name(name)
    if row := await sheets.called(connection, bestiary(caller), fold(name)):
        character = character_of(row)
        revise(character, options)
        return character, []
    if monster := stock.called(name, system):
        revise(monster, options)
        return monster, []
    saved = {row.folded_name: row for row in await sheets.in_library(connection, bestiary(caller))}
    meant = [character_of(saved[it]).name for it in near_misses(name, list(saved), cutoff=80)]
    return new_character(name, options, pc=False), meant


def read_count(typed: int | str) -> tuple[int, str | None]:
    """Return (number, None) for a plain number, or (1, dice) for dice that are rolled later."""
    if isinstance(typed, int) or typed.strip().lstrip("+-").isdecimal():
        return int(str(typed).strip()[:9]), None
    amount = read_amount(typed)
    if amount.uses_stats or not 1 <= _span(amount)[0] <= _span(amount)[1] <= MOST_AT_ONCE:
        raise Refusal(
            f"A count is a number, or dice that always come to 1 to {MOST_AT_ONCE}, such as 2d4. "
            f"“{typed[:40]}” could come to more or less."
        )
    return 1, amount.text


def _span(amount: Amount) -> tuple[int, int]:
    """Return the lowest and highest totals, or (0, 0) if the dice are too large to work out."""
    pools = amount.command.rolls[0].dice
    if any(it.explode for it in pools) or sum(it.count * it.sides for it in pools) > 500:
        return 0, 0
    totals = distributions(amount.command)[0].weights.of
    return min(totals), max(totals)


def placed(action: Enlist, side: str | None, area: str | None) -> Enlist:
    return replace(
        action,
        side=side and checked(side, "A side's name"),
        area=area and checked(area, "An area's name"),
    )
