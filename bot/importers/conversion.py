"""Turns the records of a file into sheets, and reports each guess and each unreadable cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count

from msgspec import Struct

from bot.dice import parse_amount
from bot.importers import armor_points, foreign
from bot.importers.foreign import ArmorClassOption, Entry, HitDiceOption
from bot.importers.own_files.sheet_rows import PLAIN_COLUMNS, SIGNATURE, column_called, from_row
from bot.importers.records import MOST_SHEETS, Found, Record, too_many
from bot.importers.stat_lines.labels import field_called, letters
from bot.importers.stat_lines.monsters import NO_ATTACK, Customs, Unreadable, read_monster
from bot.refusal import Refusal
from bot.rules.sheets.names import LONGEST_NAME, fold, listed
from bot.rules.sheets.sheet import Character, Options

_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum|averages?)(?: (?:xp|hp|monsters))?:?", re.I)
_HOW_TO_NAME = "Give each monster its name and then its numbers, as in Wolf: AC 7, HD 2."
_RENAMED = "renamed, since another has the same name"


class NoSheets(Refusal):
    """Refuses a file or a text that has nothing in it that looks like a sheet."""


class Imported(Struct):
    characters: list[Character] = []
    said: list[str] = []
    """Sentences that say how the whole file was read."""
    remarks: list[tuple[str, str]] = []
    """Each guess about a single sheet, after that sheet's name."""
    doubts: list[tuple[str, str]] = []
    """Each guess or default for a name, an armor class or attacks, after that sheet's name."""
    warnings: list[str] = []
    """Sentences about the whole file that need a look, such as a stat line that was not read."""
    format: str = ""
    """The name of the known format that read the file."""
    problems: list[str] = []
    """A message for each cell that cannot be read. Its row is left out of `characters`."""
    unread: int = 0
    """The number of rows that cannot be read."""
    old_school: list[Character] = []
    """A second reading of a table that has our headings but seems to have old-school numbers."""


class Converter(Struct):
    pc: bool
    ac: ArmorClassOption | None = None
    hd: HitDiceOption | None = None
    alone: bool = False
    """True if each monster's armor class and stats are judged without looking at the others."""

    def to_sheets(self, found: Found) -> Imported:
        if found.unread and not found.records:
            raise Refusal(f"{' '.join(found.unread[:5])} {_HOW_TO_NAME} Nothing was saved.")
        if not found.headings and not found.records and not found.export:
            raise NoSheets(
                "No monsters or characters were found in that. A table needs a column headed "
                "“name” or “monster”; a stat block needs labels such as AC and HD. Nothing was "
                "saved."
            )
        imported = self._convert(found)
        imported.said[:0] = dict.fromkeys(found.said)
        imported.warnings[:0] = found.unread
        imported.format = found.format
        if len(imported.characters) + imported.unread > MOST_SHEETS:
            raise too_many()
        if not imported.characters and not imported.problems:
            raise NoSheets("That file has no sheets in it. Put one in each row under the headings.")
        return imported

    def _convert(self, found: Found) -> Imported:
        """Decide whether the headings are ours or another game's, and read the records so."""
        ac, hd, records = self.ac, self.hd, found.records
        columns = set(map(column_called, found.headings))
        exported = found.export or columns >= SIGNATURE
        characters = self.pc and "name" in columns and "" not in found.headings
        if not (exported or characters or (columns and columns <= PLAIN_COLUMNS)):
            return self._from_other_game(records, hd != "die")
        if ac == "descending" or hd == "count":
            return self._from_other_game(records, hd == "count")
        ours = self._from_our_columns(records, exported)
        if exported or self.pc:
            return ours
        old_school = not (ac and hd) and _looks_old_school(records)
        if not (ours.problems or old_school):
            return ours
        theirs = self._from_other_game(records, hd != "die", _descends_mostly(records))
        renamed = any(doubt == _RENAMED for _, doubt in theirs.doubts)
        reads_more = theirs.unread < ours.unread and (old_school or not renamed)
        # Our own heading is `ac`, so the long one above low numbers is from an old game.
        spelled_out = "armorclass" in map(letters, found.headings) and _descends_mostly(records)
        if reads_more or (old_school and (spelled_out or _has_words_for_damage(records))):
            return theirs
        if old_school and not theirs.problems and not ours.problems:
            ours.old_school = theirs.characters
        return ours

    def _from_our_columns(self, records: Sequence[Record], exported: bool) -> Imported:
        imported, skipped = Imported(), []
        unknown: dict[str, None] = {}
        places: dict[str, str] = {}
        for record in records:
            cells = {column: cell for name, cell in record.cells if (column := column_called(name))}
            unknown |= {name: None for name, _ in record.cells if not column_called(name)}
            name = str(cells.get("name", ""))
            if not exported and (record.like_a_heading or _is_total(record)):
                skipped.append(name or "Total")
                continue
            try:
                _require_no_problem(record)
                character, said = from_row(cells, pc=self.pc)
                if (first := places.setdefault(fold(name), record.where)) != record.where:
                    raise Unreadable([("name", f"it is also in {first.lower()}. Rename one.")])
            except Unreadable as error:
                _report_problems(imported, record, name, error, {})
                continue
            imported.characters.append(character)
            imported.remarks += [(character.name, remark) for remark in said]
        if unknown:
            imported.warnings.append(f"Columns not known, and left out: {listed(list(unknown))}.")
        return _with_skipped(imported, skipped)

    def _from_other_game(
        self, records: list[Record], hd_counts: bool, low: bool = False
    ) -> Imported:
        """Read each record as a stat line. `low` means that most armor classes are under 10."""
        entries = [foreign.entry_of(record) for record in records]
        numbered = any(entry.has_numbers for entry in entries)
        skipped = [entry for entry in entries if _is_no_monster(entry, numbered)]
        entries = [entry for entry in entries if not _is_no_monster(entry, numbered)]
        on_columns = foreign.settle_attack_column(entries)
        on_columns += armor_points.convert_table([entry.fields.known for entry in entries])
        customs, said = foreign.customs_of(entries, self.ac, hd_counts)
        if low and not self.ac and not customs.descending and hd_counts:
            customs, said = foreign.customs_of(entries, "descending", hd_counts)
        if self.alone:
            customs, said = Customs(in_file=True), []
        imported, taken = Imported(said=said + on_columns), {fold(entry.name) for entry in entries}
        seen = Counter[str]()
        options: set[str] = set()
        for entry in entries:
            try:
                _require_no_problem(entry.record)
                reading = read_monster(entry.fields, customs)
                name = _shortened(entry.name, "")
                cells = entry.ours | ({"name": name} if name else {})
                character, remarks = from_row(cells, pc=self.pc, over=reading.options)
            except Unreadable as error:
                _report_problems(imported, entry.record, entry.name, error, entry.headings)
                continue
            doubts = [*entry.record.doubts, *reading.doubts]
            if fold(name) in seen:
                character.name = _unique_name(name, character, taken, seen[fold(name)] + 1)
                doubts.append(_RENAMED)
            elif name != entry.name:
                doubts.append(f"its name is cut at {LONGEST_NAME} characters")
            doubts += _defaults(reading.options | cells, character, doubts)
            remarks[:0] = [note for note in reading.notes if note not in doubts]
            seen[fold(name)] += 1
            taken |= {fold(name), fold(character.name)}
            options |= reading.options.keys() | cells.keys()
            imported.characters.append(character)
            imported.warnings += entry.unread
            imported.doubts += [(character.name, doubt) for doubt in doubts]
            imported.remarks += [(character.name, remark) for remark in remarks]
        unknown = list(dict.fromkeys(name for entry in entries for name in entry.unknown))
        if imported.characters and unknown:
            imported.warnings += _never_given(options, unknown)
            imported.said.append(f"Kept as notes: {listed(unknown)}.")
        return _with_skipped(imported, [entry.name or entry.record.where for entry in skipped])


def _is_total(record: Record) -> bool:
    return any(
        isinstance(cell, str) and _TOTAL.fullmatch(cell[:30])
        for name, cell in record.cells[:2]
        if field_called(name) in ("name", None)
    )


def _is_no_monster(entry: Entry, others_have_numbers: bool) -> bool:
    is_heading = others_have_numbers and not entry.has_numbers and not entry.record.problem
    return is_heading or _is_total(entry.record)


def _require_no_problem(record: Record) -> None:
    if record.problem:
        raise Unreadable([("", record.problem)])


def _report_problems(
    imported: Imported, record: Record, name: str, error: Unreadable, headings: dict[str, str]
) -> None:
    imported.unread += 1
    who = f" ({name[:60]})" if name else ""
    for field, problem in error.problems:
        place = f"{record.where}, column {headings.get(field, field)}{who}: "
        if record.where.startswith("Line"):
            place = f"{record.where}{who}: "
        message = place + problem if field else f"{problem.removesuffix('.')}{who}."
        imported.problems.append(message)


def _with_skipped(imported: Imported, names: list[str]) -> Imported:
    if names:
        short = listed([name[:LONGEST_NAME] for name in names], most=len(names))
        imported.said.append(f"Passed over as headings or totals: {short}.")
    return imported


def _defaults(options: Options, character: Character, doubts: list[str]) -> list[str]:
    sheet, defaults = character.sheet, []
    if "ac" not in options:
        defaults.append(f"no armor class is given, so it is {sheet.ac}")
    if not options.keys() & {"hp", "max", "hd"}:
        defaults.append(f"no hit points are given, so it has {sheet.hp}")
    if not options.keys() & {"weapon", "damage"} and NO_ATTACK not in doubts:
        defaults.append(NO_ATTACK)
    return defaults


def _never_given(options: set[str], unknown: list[str]) -> Iterator[str]:
    """Warn of numbers that no row gives, since they may be under one of the `unknown` headings."""
    sources = {"AC": {"ac"}, "HP": {"hp", "max"}, "Damage": {"damage", "weapon"}}
    if missing := [f"“{heading}”" for heading, any_of in sources.items() if not any_of & options]:
        yield (
            f"Nothing is read as {listed(missing)}. If it is among the headings that went to the "
            f"notes ({listed(unknown)}), rename that one and try again."
        )


def _shortened(name: str, suffix: str) -> str:
    room = LONGEST_NAME - len(suffix)
    return (name[:room].rstrip(" ,(") if len(name) > room else name) + suffix


def _unique_name(name: str, character: Character, taken: set[str], place: int) -> str:
    """Add the hit dice to a name that is taken, or a number from `place` up if that fails."""
    dice = re.sub(r"d8\b", "", character.sheet.hit_dice or "")
    suffixes = chain([f"{dice[:12]} HD"] if dice else [], map(str, count(place)))
    names = (_shortened(name, f" ({suffix})") for suffix in suffixes)
    return next(name for name in names if fold(name) not in taken)


def _column(records: Sequence[Record], column: str) -> list[str]:
    cells = chain.from_iterable(record.cells for record in records)
    return [str(cell) for heading, cell in cells if column_called(heading) == column]


def _descends_mostly(records: Sequence[Record]) -> bool:
    low = [re.match(r"-|\d(?!\d)", ac) is not None for ac in _column(records, "ac")]
    return 2 * sum(low) > len(low)


def _looks_old_school(records: Sequence[Record]) -> bool:
    counts = [hd for hd in _column(records, "hd") if not hd.lower().startswith(("d", "1d"))]
    unusual = any(hd not in foreign.DIE_SIZES for hd in counts)
    return _descends_mostly(records) or unusual or bool(counts and not _column(records, "class"))


def _has_words_for_damage(records: Sequence[Record]) -> bool:
    with suppress(Refusal):
        for damage in _column(records, "damage"):
            parse_amount(damage)
        return False
    return True
