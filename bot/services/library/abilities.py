"""A member's saved abilities."""

from collections.abc import Sequence

from bot.importers.own_files import ability_files
from bot.importers.starter_abilities import starter_abilities
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import ARTS
from bot.rules.sheets.names import UnknownName, same_as
from bot.services.formats.documents import SavedAbility, decode, encode
from bot.services.library.library import Contents, FileFormat, Library
from bot.storage.database import Database


class AbilityLibrary(Library[Ability]):
    kind = noun = "ability"
    plural = file_name = "abilities"
    most = ability_files.MOST_SAVED
    one_of_yours = "ability of yours"
    if_none_missing = "You already have abilities of all those names."
    if_none_to_export = "/ability save makes an ability."

    def encode(self, item: Ability) -> str:
        return encode(SavedAbility(item))

    def decode(self, body: str) -> Ability:
        return decode(body, SavedAbility).ability

    def write_file(self, items: Sequence[Ability], format: FileFormat) -> bytes:
        return ability_files.write(items, format)

    def choose(
        self, contents: Contents[Ability], typed: str, others: Sequence[Ability] = ()
    ) -> Ability:
        try:
            return super().choose(contents, typed, others)
        except UnknownName as unknown:
            starters = (ability.name for group in starter_abilities().values() for ability in group)
            if not same_as(typed, starters):
                raise
            raise UnknownName(f"{unknown} /ability import offers one of that name.") from None

    async def own_or_art(self, database: Database, typed: str) -> Ability:
        """Return the member's ability, or the Art, that `typed` names."""
        return self.choose(await self.browse(database), typed, ARTS)

    async def overwrite(self, database: Database, batch: Sequence[Ability]) -> list[Ability]:
        """Save the batch, and return each old ability that a different one has replaced."""
        return [old for old in self.readable(await self.save(database, batch)) if old not in batch]
