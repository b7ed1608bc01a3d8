"""`/fight add` adds NPCs from the bestiary, from a stat line, or from the options alone."""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import Amount, DiceSource, parse_amount
from bot.importers import read_sheet, stock
from bot.odds.roll import distributions
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.roster import MOST_AT_ONCE, require_room
from bot.rules.sheets.amounts import read_amount
from bot.rules.sheets.names import checked, fighters_name, fold, near_misses, split_number
from bot.rules.sheets.options import new_character, revise
from bot.rules.sheets.sheet import Character, Options
from bot.services.caller import Caller
from bot.services.fight.foe_names import stock_monster
from bot.services.fight.hints import never_read_hints
from bot.services.library.saved_sheets import bestiary, character_of
from bot.services.session import commands
from bot.services.session.base import Report
from bot.services.session.sessions import open_session
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets

_COUNT_FIRST = re.compile(r"\d*[d-]?\d+ ", re.I)
_EXPLOSION = re.compile(r"(?:!+|(?<=\d)e)(?:[<>]?=?\d+)?")


class Added(Struct):
    report: Report
    meant: list[str] = []
    """If the name is not in the bestiary, the similar names that are."""
    stock_name: str | None = None
    """The stock monster that a bare name may have meant."""
    each_hp: list[int] = []
    """The hit points of several monsters, if only one was added because there was no count."""


async def add(
    database: Database,
    dice: DiceSource,
    caller: Caller,
    name: str,
    count: int | str | None,
    side: str | None,
    area: str | None,
    master: str | None,
    typed: Mapping[str, object],
    hidden: bool = False,
) -> Added:
    async with open_session(database, caller) as session:
        access = session.foreseen_access()
        access.require_gm("add NPCs")
        fight, connection = access.fight, session.connection
        entry = await sheets.called(connection, bestiary(caller), fold(fighters_name(name)))
        base = character_of(entry) if entry else stock.called(name)
        reading = read_sheet(typed, base.sheet.arsenal if base else ())
        least, count_dice = read_count(1 if count is None else count)
        require_room(fight, least)
        character, meant = await npc(connection, caller, name, reading.options, fight.system)
        leader = access.one(master) if master else None
        if leader and leader.id in fight.hidden and not hidden:
            raise Refusal(f"{leader.name} is hidden, so add their minions with hidden:true too.")
        action = Enlist(character, least, master=leader.name if leader else None, hidden=hidden)
        has_hp = typed.get("hp") is not None
        action.count_dice, action.hit_points = count_dice, [] if has_hp else reading.each_hp
        action.fixed_hp = has_hp or bool(action.hit_points)
        report = await commands.submit(session, dice, placed(action, side, area))
        report.notes = reading.notes + never_read_hints(fight, fight.system_of(character), typed)
        if not base and count is None and _COUNT_FIRST.match(character.name):
            report.notes.append("the number is part of this name; /encounter reads it as a count")
        is_bare = not base and not reading.options
        stock_name = stock_monster(split_number(character.name)[0]) if is_bare else None
        return Added(report, meant, stock_name, action.hit_points if count is None else [])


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
    meant = [character_of(saved[near]).name for near in near_misses(name, list(saved), cutoff=80)]
    return new_character(name, options, pc=False), meant


def read_count(typed: int | str, most: int = MOST_AT_ONCE) -> tuple[int, str | None]:
    """Return (number, None) for a plain number, or (1, dice) for dice that are rolled later.

    Exploding dice are judged as if they did not explode. The rules stop their total at the limit.
    """
    if isinstance(typed, int) or re.fullmatch(r"[+-]?\d{1,100}", typed.strip()):
        return min(int(typed), 999_999_999), None
    if typed.strip().startswith(("+", "-")):
        raise Refusal(f"“{typed[:40]}” is not a count. Give a number, or dice such as 2d4.")
    amount = read_amount(typed)
    least, greatest = _span(parse_amount(_EXPLOSION.sub("", amount.text)))
    if not 1 <= least <= greatest <= most:
        raise Refusal(
            f"A count is a number, or dice that always come to 1 to {most}, such as 2d4. "
            f"“{typed[:40]}” could come to more or less."
        )
    return 1, amount.text


def _span(amount: Amount) -> tuple[int, int]:
    """Return the lowest and highest totals, or (0, 0) if the dice are too large to work out."""
    pools = amount.command.rolls[0].dice
    if amount.uses_stats or sum(pool.count * pool.sides for pool in pools) > 500:
        return 0, 0
    totals = distributions(amount.command)[0].weights.of
    return min(totals), max(totals)


def placed(action: Enlist, side: str | None, area: str | None) -> Enlist:
    return replace(
        action,
        side=side and checked(side, "A side's name"),
        area=area and checked(area, "An area's name"),
    )
