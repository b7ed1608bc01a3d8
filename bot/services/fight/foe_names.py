"""Looks up a foe's name, in singular or plural: first in a GM's bestiary, then in the stock one."""

import re
from collections.abc import Iterable
from functools import cache

from bot.importers import stock
from bot.importers.plurals import singular, stem
from bot.refusal import Refusal
from bot.rules.sheets.names import LONGEST_NAME, fold, listed, near_misses
from bot.rules.sheets.sheet import Character
from bot.services.caller import Caller
from bot.services.library.saved_sheets import bestiary, character_of
from bot.storage.database import Connection
from bot.storage.queries import sheets

_ONLY_WORDS = re.compile(r"[\w'’ -]+(?:, [\w'’ -]+)?")


class FoeNames:
    """The names that one member can use for foes, inside one transaction."""

    def __init__(self, connection: Connection, caller: Caller, own: list[str]) -> None:
        self._connection, self._library, self._own = connection, bestiary(caller), own
        self._names = _stock_index() | _index((name, name) for name in own)

    @classmethod
    async def load(cls, connection: Connection, caller: Caller) -> "FoeNames":
        return cls(connection, caller, await sheets.names(connection, bestiary(caller)))

    def all(self) -> list[str]:
        return [*self._own, *map(plain_name, stock.labels())]

    def entry(self, typed: str) -> str | None:
        """Return the folded name of the member's entry, or else a stock monster's label."""
        by_stem = self._names.get(_stem_key(typed)) if _ONLY_WORDS.fullmatch(typed) else None
        exact = self._names.get(fold(typed))
        return exact if exact in self._own else by_stem or exact

    def is_known(self, typed: str) -> bool:
        return self.entry(typed) is not None

    async def character(self, typed: str, system: str) -> Character | None:
        if (entry := self.entry(typed)) is None:
            return None
        row = entry in self._own and await sheets.called(self._connection, self._library, entry)
        return character_of(row) if row else stock.called(entry, system)

    def unknown(self, typed: str) -> Refusal:
        own = [name.title() for name in self._own]
        near = near_misses(singular(typed), list(dict.fromkeys([*own, *stock.entries()])))
        advice = f"Did you mean {listed(near, 'or')}? " if near else ""
        return Refusal(
            f"Neither your bestiary nor the stock one has “{typed[:LONGEST_NAME]}”, so nothing "
            f"changed. {advice}A new foe needs its stat line, as in 6 Brutes (AC 6, HD 1, D 1-6)."
        )


def plain_name(entry: str) -> str:
    """Return an entry's name in the form that is the same in every member's bestiary."""
    return fold(stock.unlabelled(entry) or entry)


def stock_monster(typed: str) -> str | None:
    """Return the name of the stock monster that `typed` is the singular or plural of."""
    return stock.unlabelled(_stock_index().get(_stem_key(typed), ""))


def _stem_key(name: str) -> str:
    """Return the key that `Giant Rats` shares with `Rat, Giant`. A `*` sets it apart from names."""
    return f"{stem(' '.join(reversed(name.split(', '))))}*"


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {key: entry for name, entry in pairs for key in (fold(name), _stem_key(name))}


@cache
def _stock_index() -> dict[str, str]:
    return _index(
        (spelling, stock.label(name))
        for name, entry in stock.entries().items()
        for spelling in (*entry.also, stock.label(name), name)
    )
