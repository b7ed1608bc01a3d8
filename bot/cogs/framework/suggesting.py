"""Autocomplete. Discord sometimes sends a suggestion's label, which is read back as its value."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from msgspec import Struct

from bot.cogs.framework.dispatcher import Dispatcher
from bot.cogs.framework.responder import caller_of
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.storage.database import Database, StorageFailure
from bot.ui.kit import offers
from bot.ui.kit.offers import TYPED, Filled, Offer

Source = Callable[[Database, Caller, Filled], Awaitable[list[Offer]]]
Choices = list[app_commands.Choice[str]]


class Suggester(Struct):
    """The sources of one option's suggestions."""

    sources: tuple[Source, ...]

    @property
    def looks_at_fight(self) -> bool:
        return any(getattr(source, "looks_at_fight", False) for source in self.sources)

    async def offers(
        self, database: Database, caller: Caller, filled: Filled, typed: str
    ) -> list[Offer]:
        found = []
        for source in self.sources:
            with suppress(Refusal):
                found += await source(database, caller, {**filled, TYPED: typed})
        return found


async def read_labels(
    suggesters: Mapping[str, Suggester],
    database: Database,
    caller: Caller,
    given: Mapping[str, Any],
) -> dict[str, Any]:
    """Return the given options, with any suggestion's label replaced by its value."""
    values = dict(given)
    labelled = [name for name in suggesters if offers.may_be_label(str(given.get(name, "")))]
    # Read the fighters first, because they decide which weapons, pieces and abilities are offered.
    for name in sorted(labelled, key=lambda name: name not in ("by", "fighter", "target")):
        filled, found = {key: str(value) for key, value in values.items() if value}, []
        for typed in offers.readings(given[name]):
            found += await suggesters[name].offers(database, caller, filled, typed)
        values[name] = offers.value_of(given[name], found)
    return values


def completer(
    suggesters: Mapping[str, Suggester], option: str
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, Choices]]:
    """Make the autocomplete callback for one of a command's options."""

    async def complete(interaction: discord.Interaction, typed: str) -> Choices:
        dispatcher: Dispatcher = interaction.client.get_cog("Dispatcher")  # type: ignore[attr-defined]
        given = {name: str(value) for name, value in interaction.namespace if value}
        database, caller = dispatcher.database, caller_of(interaction)
        try:
            filled = await read_labels(suggesters, database, caller, given | {option: typed})
            typed = filled[option] if filled[option] else filled.pop(option)
            found = await suggesters[option].offers(database, caller, filled, typed)
        except StorageFailure:
            return []
        narrowed = offers.narrow(found, typed)
        return [app_commands.Choice(name=label, value=value) for label, value in narrowed]

    return complete
