"""Reads the monsters in a posted message, from both its text and its files."""

from functools import partial

from bot.importers import sheet_files
from bot.importers.conversion import Imported, NoSheets
from bot.refusal import Refusal
from bot.rules.sheets.names import fold

_NOTHING = (
    "That message has no stat block that I can read, so nothing was saved. A monster needs a name "
    "and its numbers as text, as in Wolf: AC 7, HD 2, Att bite (1d6). Pictures are not read."
)


def read(text: str, files: list[tuple[str, bytes]]) -> Imported:
    """Read each part on its own. `files` holds the name and the bytes of each attached file."""
    parts = [("The text", partial(sheet_files.read_pasted, text))]
    parts += [(name, partial(sheet_files.read, data, pc=False)) for name, data in files]
    whole = Imported()
    for place, (name, read_part) in enumerate(parts):
        try:
            _add(whole, read_part())
        except Refusal as reason:
            # The text beside a file is often only a greeting.
            if place or not isinstance(reason, NoSheets):
                whole.warnings.append(f"{name}: {reason}".removesuffix(" Nothing was saved."))
    if not (whole.characters or whole.problems):
        causes = " ".join(whole.warnings)
        raise Refusal(f"{causes} Nothing was saved." if causes else _NOTHING)
    return whole


def _add(whole: Imported, part: Imported) -> None:
    # The other reading of a table can be offered only if that table is all there is.
    whole.old_school = [] if whole.characters else part.old_school
    taken = {fold(character.name) for character in whole.characters}
    for character in part.characters:
        if fold(character.name) in taken:
            whole.doubts.append((character.name, "it is given twice, and the first is saved"))
        else:
            whole.characters.append(character)
    whole.format = whole.format or part.format
    whole.unread += part.unread
    whole.said += part.said
    whole.remarks += part.remarks
    whole.doubts += part.doubts
    whole.warnings += part.warnings
    whole.problems += part.problems
