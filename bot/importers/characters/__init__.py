"""Reads player characters from other people's files. Each format is one module."""

from bot.importers.characters import foundry_ose, foundry_shadowdark, plain_text, shadowdarklings
from bot.importers.characters.draft import Draft, documents
from bot.importers.conversion import Imported
from bot.importers.files.source import Source
from bot.importers.records import MOST_SHEETS, too_many
from bot.refusal import Refusal
from bot.rules.sheets.names import same_as

FORMATS = [
    shadowdarklings.FORMAT,
    foundry_ose.FORMAT,
    foundry_shadowdark.FORMAT,
    plain_text.FORMAT,
]


def read_characters(source: Source) -> Imported | None:
    """Read a file of one of these formats. Return None for any other file."""
    parts = [(known, part) for known in FORMATS for part in known.find(source)]
    if not parts:
        return None
    if len(parts) > MOST_SHEETS:
        raise too_many()
    names = dict.fromkeys(known.name for known, _ in parts)
    imported = Imported(format=" and ".join(names))
    if (others := len(list(documents(source))) - len(parts)) > 0:
        imported.said.append(f"Entries left out because they are not player characters: {others}.")
    for number, (known, part) in enumerate(parts, 1):
        draft = Draft()
        try:
            known.read(part, draft)
            character = draft.finish()
            if same_as(character.name, (other.name for other in imported.characters)):
                raise Refusal("another character in the file has that name. Rename one.")
        except Refusal as refusal:
            imported.unread += 1
            imported.problems.append(f"{draft.name[:60] or f'Character {number}'}: {refusal}")
        else:
            imported.characters.append(character)
            imported.doubts += [(character.name, text) for text in draft.doubts]
            imported.remarks += [(character.name, text) for text in dict.fromkeys(draft.remarks)]
    return imported
