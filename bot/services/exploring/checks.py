"""Wandering checks. They are rolled outside the rules and never stored, so no log can show one."""

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.importers.random_tables.shipped import shipped_tables
from bot.refusal import Refusal
from bot.rules.exploring.state import Wandering
from bot.rules.sheets.names import fold, tidy
from bot.services.session.base import Session
from bot.services.tables import rolling
from bot.services.tables.library import Owned, TableLibrary

NO_TABLE = "none"


class Checks(Struct):
    """What only the GM is told of one step."""

    wandering: Wandering
    table_name: str = ""
    faces: dict[int, int] = {}
    """The d6 of each check, by its turn."""
    encounter: rolling.Rolled | None = None


async def settings(
    session: Session, table: str | None, chance: int | None, every: int | None
) -> Wandering:
    """Return the party's settings, with those that were given in place of the old ones."""
    old = session.record.fight.delve.wandering
    new = replace(old, chance=chance or old.chance, every=every or old.every)
    if table is None:
        return new
    if fold(tidy(table)) == NO_TABLE:
        return replace(new, table=None)
    owned = await TableLibrary(session.caller).to_roll(session.connection, table)
    return replace(new, table=owned.id or fold(owned.table.name))


async def roll(session: Session, dice: DiceSource, wandering: Wandering, turns: range) -> Checks:
    """Check on each of these turns that is due, and stop at the first encounter."""
    checks = Checks(wandering)
    if wandering.table is None:
        return checks
    owned = await _table(session, wandering.table)
    checks.table_name = owned.table.name
    for turn in turns:
        if turn % wandering.every == 0:
            checks.faces[turn] = dice.roll(6)
            if checks.faces[turn] <= wandering.chance:
                checks.encounter = await rolling.roll(
                    session.connection, dice, session.caller, owned
                )
                break
    return checks


async def _table(session: Session, key: int | str) -> Owned:
    if isinstance(key, str):
        return Owned(shipped_tables()[key])
    owned = await TableLibrary(session.caller).by_id(session.connection, key)
    trusted = (session.caller.user_id, *session.record.fight.gms)
    if owned is None or not (owned.table.shared or owned.owner in trusted):
        raise Refusal(
            "The party's table for wandering checks has been deleted or is no longer shared, so "
            "nothing changed. Choose another with /explore table:, or stop with table:none."
        )
    return owned
