"""Rolls on a table, and then rolls the dice and the other tables that its row names."""

import re
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from bot.dice import DiceSource, GivenDice, parse_faces
from bot.dice.tree import MOST_DICE
from bot.refusal import Refusal
from bot.rules.sheets.names import fold
from bot.rules.tables import marks
from bot.rules.tables.dice import table_die
from bot.rules.tables.table import RandomTable
from bot.services.caller import Caller
from bot.services.tables.library import Owned, TableLibrary
from bot.storage.database import Connection

MOST_ROLLS = 100

_COUNT = re.compile(r"(?:#|(?:no|na|num|number|count|qty|quantity|amount|how many)\b)", re.I)


class Cell(Struct):
    heading: str
    shown: str
    """The text with each roll explained, as in `5 (2d4) goblins`."""
    bare: str
    """The text with only the totals, as in `5 goblins`."""


class Result(Struct):
    totals: list[int]
    """One total, or one for each column if each has its own roll. The bonus is included."""
    cells: list[Cell]

    @property
    def bare(self) -> str:
        """The text in which foes are looked for. A column of counts goes before the others."""
        counts = [
            cell for cell in self.cells if cell.bare.isdecimal() and _COUNT.match(cell.heading)
        ]
        others = "; ".join(cell.bare for cell in self.cells if cell not in counts)
        return f"{counts[0].bare} {others}".strip() if counts else others


class Rolled(Struct):
    table: RandomTable
    results: list[Result]
    bonus: int = 0
    given: int = 0
    """How many faces came from real dice."""
    spare: tuple[int, ...] = ()


async def roll(
    connection: Connection,
    dice: DiceSource,
    caller: Caller,
    owned: Owned,
    times: int = 1,
    bonus: int = 0,
    rolls: str | None = None,
) -> Rolled:
    """Roll on a table. `bonus` counts only for this table, and not for those that it calls."""
    faces = parse_faces(rolls or "")
    source = GivenDice(faces, dice)
    roller = _Roller(connection, source, TableLibrary(replace(caller, user_id=owned.owner)))
    results = [await roller.result(owned.table, bonus) for _ in range(times)]
    return Rolled(owned.table, results, bonus, len(faces) - len(source.spare), tuple(source.spare))


class _Roller(DiceSource):
    """The rolls of one command. It counts them, and the dice, against their limits."""

    def __init__(self, connection: Connection, dice: DiceSource, library: TableLibrary) -> None:
        self._connection, self._dice, self._library = connection, dice, library
        self._rolls = self._thrown = 0
        self._callers: list[str] = []
        self._names: dict[str, str] = {}
        self._loaded: dict[str, Owned | None] = {}

    def roll(self, sides: int) -> int:
        self._thrown += 1
        if self._thrown > MOST_DICE:
            raise Refusal(f"That comes to over {MOST_DICE:,} dice, the most for one command.")
        return self._dice.roll(sides)

    async def result(self, table: RandomTable, bonus: int = 0) -> Result:
        self._callers.append(table.name)
        result = Result([], [])
        for column, heading in enumerate(table.columns or [""]):
            if table.each_column or not column:
                result.totals.append(self._total(table) + bonus)
            if text := table.rows[table.place_of(result.totals[-1])].cells[column]:
                result.cells.append(await self._filled(heading, text))
        self._callers.pop()
        return result

    def _total(self, table: RandomTable) -> int:
        self._rolls += 1
        if self._rolls > MOST_ROLLS:
            name, depth = Counter(self._callers).most_common(1)[0]
            cause = f"{name} calls itself again and again. " if depth > 2 else ""
            advice = "Give it more rows that call no table." if cause else "Roll fewer times."
            raise Refusal(
                f"{cause}That comes to over {MOST_ROLLS} rolls on tables, the most for one "
                f"command. {advice}"
            )
        die = table_die(table.die)
        return die.total(die.throw(self))

    async def _filled(self, heading: str, text: str) -> Cell:
        cell = Cell(heading, "", "")
        for piece in marks.pieces(text):
            if isinstance(piece, marks.Throw):
                bare = str(piece.amount.total(self))
                shown = f"{bare} ({piece.written})" if piece.written else bare
            elif isinstance(piece, str):
                shown = bare = piece
            elif called := await self._called(piece.name):
                inner = await self.result(called.table)
                shown, bare = ", ".join(map(_headed, inner.cells)), inner.bare
            else:
                shown = bare = f"[{piece.name}]"
            cell.shown += shown
            cell.bare += bare
        return cell

    async def _called(self, typed: str) -> Owned | None:
        self._names = self._names or await self._library.callable_names(self._connection)
        name = self._names.get(fold(typed), "")
        if name and name not in self._loaded:
            self._loaded[name] = await self._library.exactly(self._connection, name)
        return self._loaded.get(name)


def _headed(cell: Cell) -> str:
    return f"{cell.heading}: {cell.shown}" if cell.heading else cell.shown
