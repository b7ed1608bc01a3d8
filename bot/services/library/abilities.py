"""A member's own abilities on each server."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from bot.importers.own_files.ability_files import MOST_SAVED
from bot.importers.starter_abilities import starter_abilities
from bot.refusal import Refusal
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import ARTS, read_own_ability
from bot.rules.sheets.names import UnknownName, find, fold, same_as
from bot.services.caller import Caller
from bot.storage.database import Connection, Database
from bot.storage.queries import sheets
from bot.storage.queries.sheets import Library, SheetRow


class SavedAbility(Struct, forbid_unknown_fields=True):
    format: Literal[2]
    ability: Ability


def _library(caller: Caller) -> Library:
    return Library(caller.guild_id, caller.user_id, "ability")


def _body_of(ability: Ability) -> str:
    return msgspec.json.encode(SavedAbility(2, ability)).decode()


def _ability_of(row: SheetRow) -> Ability | None:
    """None for a damaged row."""
    try:
        return msgspec.json.decode(row.body, type=SavedAbility).ability
    except msgspec.MsgspecError:
        return None


class Repertoire(Struct):
    abilities: list[Ability]
    damaged: list[str]
    """The names of those that cannot be read."""

    def called(self, typed: str, *, or_art: bool) -> Ability:
        if name := same_as(typed, self.damaged):
            raise Refusal(f"Your ability “{name}” is damaged. Save it again, or delete it.")
        by_name = {it.name: it for it in (*self.abilities, *ARTS * or_art)}
        try:
            return by_name[find(typed, list(by_name), "ability of yours")]
        except UnknownName as unknown:
            starters = (it.name for group in starter_abilities().values() for it in group)
            if not same_as(typed, starters):
                raise
            raise UnknownName(f"{unknown} /ability import offers one of that name.") from None


async def _repertoire(connection: Connection, caller: Caller) -> Repertoire:
    found = Repertoire([], [])
    for row in await sheets.in_library(connection, _library(caller)):
        if ability := _ability_of(row):
            found.abilities.append(ability)
        else:
            found.damaged.append(row.folded_name)
    return found


async def browse(database: Database, caller: Caller) -> Repertoire:
    async with database.read() as connection:
        return await _repertoire(connection, caller)


async def save(
    database: Database, caller: Caller, typed: Mapping[str, object]
) -> tuple[Ability, Ability | None]:
    """Also returns the one that it replaced."""
    ability = read_own_ability(typed)
    replaced = await stock(database, caller, [ability])
    return ability, next(iter(replaced), None)


async def stock(database: Database, caller: Caller, batch: Sequence[Ability]) -> list[Ability]:
    """Save all or none. Returns those that were replaced by something else."""
    async with database.write(caller.user_id) as connection:
        return await _stock(connection, _library(caller), batch)


async def stock_missing(
    database: Database, caller: Caller, batch: Sequence[Ability]
) -> list[Ability]:
    """Save those that the member lacks, so that their own Sleep outlives the starter set's."""
    async with database.write(caller.user_id) as connection:
        taken = {row.folded_name for row in await sheets.in_library(connection, _library(caller))}
        if missing := [it for it in batch if fold(it.name) not in taken]:
            await _stock(connection, _library(caller), missing)
            return missing
    raise Refusal("You already have abilities of all those names. /ability list shows them.")


async def delete(database: Database, caller: Caller, typed: str) -> Ability | None:
    """Returns None for one that was damaged."""
    async with database.write(caller.user_id) as connection:
        rows = {
            row.folded_name: row for row in await sheets.in_library(connection, _library(caller))
        }
        if name := same_as(typed, rows):
            await sheets.remove(connection, rows[name].id)
            return _ability_of(rows[name])
        meant = (await _repertoire(connection, caller)).called(typed, or_art=False)
    raise Refusal(f"Deleting takes the whole name. Did you mean {meant.name}?")


async def _stock(
    connection: Connection, library: Library, batch: Sequence[Ability]
) -> list[Ability]:
    rows = {row.folded_name: row for row in await sheets.in_library(connection, library)}
    new = {fold(it.name): _body_of(it) for it in batch if fold(it.name) not in rows}
    if len(rows) + len(new) > MOST_SAVED:
        raise Refusal(
            f"That would make {len(rows) + len(new)} abilities, and the limit is {MOST_SAVED}. "
            "Make room with /ability delete."
        )
    replaced = []
    for ability in batch:
        if (row := rows.get(fold(ability.name))) and (old := _ability_of(row)) != ability:
            replaced += [old] if old else []
            row.body = _body_of(ability)
            await sheets.save(connection, row)
    await sheets.add(connection, library, new)
    return replaced
