"""What an import saved, what it guessed, and what it could not read."""

from bot.importers import spell_routine
from bot.rules.sheets.sheet import Character
from bot.services.library.importing import Taken
from bot.ui.kit.message import Button, Field, File, Form, Message, address
from bot.ui.kit.refusals import MARK
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, signed

PASTED = "pasted.txt"

_MOST_SHOWN = 6
_REPORT = "report.txt"
_OLD_SCHOOL = (
    "This table is read as ours: hd is the size of a die, and a higher ac is better. It looks "
    "old-school, though. The button saves it again with hd as a count of dice, and with ac "
    "descending if most are 9 or less."
)


def paste_form(text: str | None = None) -> Form:
    example = "Gnoll\nAC 5; HD 2; #AT 1; D 2-8; ML 8\n\nWolf: AC 7, HD 2+2, Att bite (1d6)"
    label = "Stat blocks, each with its name"
    box = Field("blocks", label, example, text, required=True, longest=4000, paragraph=True)
    return Form("Paste monsters", address("pasted"), [box])


def correctable(refusal: Message, pasted: str) -> Message:
    """The text is too long for a button's address, so the button reads it from this file."""
    refusal.files.append(File(PASTED, pasted.encode(errors="replace"), "What you pasted"))
    refusal.rows.append([Button("Correct it", address("repaste"), "primary")])
    return refusal


def reply(taken: Taken) -> Message:
    found = taken.found
    by_name: dict[str, list[str]] = {}
    for name, remark in found.remarks:
        by_name.setdefault(name, []).append(remark)
    remarks = [f"{name}: {' · '.join(them)}" for name, them in by_name.items()]
    lines = _saved(taken) if taken.saved else [_refused(taken)]
    files = []
    details = [
        *(f"- {escape(problem)}" for problem in found.problems),
        *(f"-# {escape(line)}" for line in (*found.said, *remarks)),
    ]
    if length("\n".join([*lines, *details])) > CONTENT:
        lines += _first_details(found.problems, found.said, len(remarks))
        parts = {"Not read": found.problems, "The file": found.said, "Guesses": remarks}
        report = "\n\n".join("\n".join([f"{title}:", *it]) for title, it in parts.items() if it)
        files.append(File(_REPORT, f"{report}\n".encode()))
    else:
        lines += details
    message = Message(clip("\n".join(lines), CONTENT), files=files, private=True)
    if offer := taken.offer:
        label, name = f"Save the {len(found.characters):,} that can be read", "readable.json"
        if taken.saved:
            label, name = "Read it the old-school way", "old-school.json"
        where = address("stock", taken.kind, offer.digest, offer.fingerprint)
        message.rows.append([Button(label, where, "primary")])
        message.files.append(File(name, offer.data, "What the button saves"))
    return message


def _refused(taken: Taken) -> str:
    unread, readable = taken.found.unread, len(taken.found.characters)
    mend = f"Mend {'it' if unread == 1 else 'them'} and try again"
    way = f"{mend}, or save the other {readable:,} with the button" if readable else mend
    return f"{MARK} Nothing was saved, since {counted(unread, 'sheet')} cannot be read. {way}."


def _saved(taken: Taken) -> list[str]:
    batch = taken.found.characters
    lines = [
        f"Saved {counted(len(batch), 'sheet')}: {clip(names([it.name for it in batch], 8), 400)}."
    ]
    if len(batch) <= _MOST_SHOWN and taken.kind == "bestiary":
        lines += [clip(_numbers(character), 160) for character in batch]
    if taken.replaced:
        lines.append(f"Replaced: {clip(names(taken.replaced, 5), 200)}.")
    if taken.offer:
        lines.append(_OLD_SCHOOL)
    if taken.found.unread:
        lines.append(f"Left out, as unreadable: {counted(taken.found.unread, 'sheet')}.")
    return lines


def _numbers(character: Character) -> str:
    sheet = character.sheet
    return (
        f"{bold(character.name)} AC {sheet.ac} · {sheet.hp} hp · {signed(sheet.attack)} to hit · "
        + escape(spell_routine(sheet.routine or [sheet.in_hand]))
    )


def _first_details(problems: list[str], said: list[str], guessed: int) -> list[str]:
    about = f", with guesses about {counted(guessed, 'sheet')}" if guessed else ""
    return [
        f"The whole account is in {_REPORT}{about}.",
        *(f"- {clip(escape(problem), 200)}" for problem in problems[:3]),
        *(f"-# {clip(escape(line), 160)}" for line in said),
    ]
