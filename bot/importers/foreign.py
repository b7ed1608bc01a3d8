"""Works out what another game's headings mean, and which conventions most of its rows follow."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from bot.dice import STATS
from bot.importers import prose
from bot.importers.files.text import one_line
from bot.importers.own_files import extra_columns
from bot.importers.own_files.sheet_rows import SIGNATURE, column_called
from bot.importers.records import Record
from bot.importers.stat_lines import numbers
from bot.importers.stat_lines.fields import Fields, plain_signs, split_line
from bot.importers.stat_lines.labels import ESSENTIAL, LISTS, NO_RULE, field_called, letters
from bot.importers.stat_lines.monsters import Customs, counts_dice, descends
from bot.refusal import Refusal

ArmorClassOption = Literal["ascending", "descending"]
HitDiceOption = Literal["die", "count"]

DIE_SIZES = {"4", "6", "8", "10", "12", "20"}

_EMPTY = re.compile(r"n/?a|[-–—]+|null|nan", re.I)
_MARKUP = re.compile(r"</?[a-z][^<>]{0,99}>|\*\*+|`")
_NUMBERED = re.compile(r"(?:(attack|atk|att)|damage|dmg|dam)(\d)(name|damage|dmg|dam)?")
_FIRST_NUMBERED = ("attack1", "atk1", "att1", "attack1name", "damage1", "dmg1")
_LAST_IN_NOTES = ("description", "desc", "text", "flavor", "flavour", "source")


class Entry(Struct):
    record: Record
    fields: Fields
    name: str = ""
    ours: dict[str, object] = {}
    """The cells of columns that only this bot has, such as `lost hp`."""
    headings: dict[str, str] = {}
    """The file's own heading for each field."""
    unknown: list[str] = []
    """The headings that mean nothing to us. Their cells go to the notes."""
    unread: list[str] = []

    @property
    def has_numbers(self) -> bool:
        return bool(self.fields.known.keys() & {*ESSENTIAL, "attack", "weapon", "wounds", "armor"})


def entry_of(record: Record) -> Entry:
    """Sort a record's cells into stat fields, our own columns and notes."""
    entry = Entry(record, Fields(attacks=record.attacks))
    known, last = entry.fields.known, []
    numbered: dict[str, list[str]] = {}
    has_numbered = any(letters(heading) in _FIRST_NUMBERED for heading, _ in record.cells)
    exported = {column_called(heading) for heading, _ in record.cells} >= SIGNATURE
    has_numbers = any(field_called(heading) in ESSENTIAL for heading, _ in record.cells)
    for heading, cell in record.cells:
        text = ("yes" if cell else "no") if isinstance(cell, bool) else one_line(str(cell))
        field, column = field_called(heading), column_called(heading)
        if field not in ("name", "notes"):
            text = " ".join(_MARKUP.sub(" ", text).split())
        if not text or _EMPTY.fullmatch(text):
            continue
        if heading and field in (None, NO_RULE, "notes") and len(prose.anchors(text)) > 1:
            if not has_numbers:
                field, has_numbers = "stats", True
            elif not (exported or record.where.startswith("Sheet")):
                entry.unread.append(
                    f"{record.where} is not read in full: “{heading}” holds a further stat line."
                )
        if has_numbered and (found := _NUMBERED.fullmatch(letters(heading))):
            is_name = found[1] and found[3] in (None, "name")
            numbered.setdefault(found[2], ["", ""])[0 if is_name else 1] = text
        elif field == "name" and not entry.name:
            entry.name = text
        elif column in extra_columns.COLUMNS and exported:
            entry.ours[str(column)] = cell
        elif field is None and column and column not in extra_columns.COLUMNS:
            entry.ours[column] = cell
        elif field == "stats" and (line := split_line(text)).known:
            known |= line.known | known
            entry.fields.rest += filter(None, [line.before, *line.rest])
        elif field in LISTS or (field and field not in (NO_RULE, "name", "stats", *known)):
            entry.fields.add(str(field), text)
            entry.headings[str(field)] = heading
        elif letters(heading) in _LAST_IN_NOTES:
            last.append(text)
        elif cell is not False:
            entry.unknown += [heading] if heading and not field else []
            entry.fields.rest.append(f"{heading} {text}".strip())
    entry.fields.rest += last
    known |= _join_numbered(numbered)
    if all("|" in known.get(field, "") for field in ("ac", "hit dice")):
        record.doubts.append("it has several kinds side by side, and only the first is saved")
        known |= {field: text.partition("|")[0].strip(" –") for field, text in known.items()}
    return entry


def _join_numbered(numbered: dict[str, list[str]]) -> dict[str, str]:
    """Make one field of the columns `Attack 1`, `Damage 1`, `Attack 2` and so on."""
    attacks = [numbered[number] for number in sorted(numbered)]
    if any(name for name, _ in attacks):
        return {
            "routine": ", ".join(f"{name} ({dice})" if dice else name for name, dice in attacks)
        }
    return {"damage": "/".join(dice for _, dice in attacks)} if attacks else {}


def settle_attack_column(entries: Sequence[Entry]) -> list[str]:
    """Decide if plain numbers under `Attack` are bonuses or counts, and return any guess made."""
    for field in ("attack", "attacks"):
        filled = [entry for entry in entries if field in entry.fields.known]
        heading = filled[0].headings.get(field, "") if filled else ""
        if letters(heading) not in ("attack", "atk", "att") or "#" in heading:
            continue
        values = [plain_signs(entry.fields.known[field]) for entry in filled]
        given = {name for entry in entries for name in entry.fields.known}
        if not all(re.fullmatch(r"[-+]?\d\d?", value) for value in values) or "to hit" in given:
            continue
        signed = any(not value.isdigit() for value in values)
        by_dice = any(counts_dice(entry.fields.known) for entry in entries)
        like_counts = 2 * values.count("1") >= len(values) or field == "attacks"
        counts = not signed and ("thac0" in given or (by_dice and like_counts))
        is_free = field == "attacks" or "attacks" not in given
        meaning = "attacks" if counts and is_free else "to hit"
        for entry in filled:
            entry.fields.known[meaning] = entry.fields.known.pop(field)
            entry.headings[meaning] = heading
        if not signed:
            what = "number of attacks" if meaning == "attacks" else "bonus to hit"
            return [f"“{heading}” is read as the {what}."]
    return []


def customs_of(
    entries: Sequence[Entry], ac: ArmorClassOption | None, hd_counts: bool
) -> tuple[Customs, list[str]]:
    """Return the conventions that most rows follow, and a sentence for each guess."""
    written = (entry.fields.known for entry in entries)
    rows = [{field: plain_signs(text[:100]) for field, text in row.items()} for row in written]
    said = []
    votes = armor_votes(rows, hd_counts)
    descending = ac == "descending" if ac else 2 * sum(votes) > len(votes)
    if descending and not ac:
        said.append("AC is read as descending, so 5 is 14. To keep it, import with ac:ascending.")
    dice = {row["hd"].lower() for row in rows if "hd" in row}
    if dice and hd_counts and dice <= DIE_SIZES:
        said.append("HD is read as a count of d8. If it is the size of a die, import with hd:die.")
    stats = [row[stat] for row in rows for stat in STATS if stat in row]
    numeric = [text for text in stats if numbers.leading(text) and "(" not in text]
    # Mindless and godlike monsters have scores outside the usual range, so they are not counted.
    usual = [text for text in numeric if not re.fullmatch(r"[012]|3\d", text)]
    scores = numbers.are_scores(usual) and 2 * len(usual) > len(numeric)
    if scores:
        said.append("Stats are read as scores, and turned into modifiers: 13 is +1.")
    leading = (numbers.leading(row.get("morale", "")) for row in rows)
    morales = [number.value for number in leading if number]
    other_morale = 4 * sum(not 2 <= morale <= 12 for morale in morales) > max(len(morales), 4)
    if other_morale:
        said.append("Morale is not on the scale of 2 to 12, so it is kept in the notes.")
    return Customs(descending, hd_counts, scores, other_morale, in_file=True, told=bool(ac)), said


def armor_votes(rows: Sequence[dict[str, str]], hd_counts: bool) -> list[bool]:
    """Return, for each armor class that could be read both ways, whether it seems to descend."""
    beside = {field: "1" for field in ("aac", "thac0") if any(field in row for row in rows)}
    votes = []
    for row in rows:
        if numbers.leading(row.get("armor", "")) and "dac" not in row:
            row = {"ac": row["armor"]} | row
        with suppress(Refusal):
            found = numbers.armor_class(row["ac"]) if "ac" in row else None
            if found and not found.settled and "aac" not in row:
                votes.append(descends(beside | row, found.number.value, hd_counts))
    return votes
