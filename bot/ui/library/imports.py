"""The reply to an import of sheets: what was saved, what was guessed, and what was not read."""

from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character
from bot.services.library.importing import Outcome, short_hash
from bot.ui.kit.message import Control, Field, File, Form, Message
from bot.ui.kit.refusals import MARK
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, signed

PASTE_FORM = Control("pasted")
CORRECT = Control("repaste")
ACCEPT_OFFER = Control("stock")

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
    return Form("Paste monsters", PASTE_FORM.address(), [box])


def correctable(refusal: Message, pasted: str) -> Message:
    """Add a button that opens the form again with the pasted text.

    The text is too long for the button's address, so it is attached as a file.
    """
    refusal.files.append(File(PASTED, pasted.encode(errors="replace"), "What you pasted"))
    refusal.rows.append([CORRECT.button("Correct it", style="primary")])
    return refusal


def reply(outcome: Outcome) -> Message:
    found = outcome.found
    by_name: dict[str, list[str]] = {}
    for name, remark in found.remarks:
        by_name.setdefault(name, []).append(remark)
    remarks = [f"{name}: {' · '.join(them)}" for name, them in by_name.items()]
    lines = _saved(outcome) if outcome.saved else [_refused(outcome)]
    files = []
    details = [
        *(f"- {escape(problem)}" for problem in found.problems),
        *(f"-# {escape(line)}" for line in (*found.said, *remarks)),
    ]
    if length("\n".join([*lines, *details])) > CONTENT:
        lines += _first_details(found.problems, found.said, len(remarks))
        parts = {"Not read": found.problems, "The file": found.said, "Guesses": remarks}
        report = "\n\n".join(
            "\n".join([f"{title}:", *part]) for title, part in parts.items() if part
        )
        files.append(File(_REPORT, f"{report}\n".encode()))
    else:
        lines += details
    message = Message(clip("\n".join(lines), CONTENT), files=files, private=True)
    if offer := outcome.offer:
        label, name = f"Save the {len(found.characters):,} that can be read", "readable.json"
        if outcome.saved:
            label, name = "Read it the old-school way", "old-school.json"
        arguments = outcome.kind, short_hash(offer.data), offer.fingerprint
        message.rows.append([ACCEPT_OFFER.button(label, *arguments, style="primary")])
        message.files.append(File(name, offer.data, "What the button saves"))
    return message


def _refused(outcome: Outcome) -> str:
    unread, readable = outcome.found.unread, len(outcome.found.characters)
    mend = f"Mend {'it' if unread == 1 else 'them'} and try again"
    advice = f"{mend}, or save the other {readable:,} with the button" if readable else mend
    return f"{MARK} Nothing was saved, since {counted(unread, 'sheet')} cannot be read. {advice}."


def _saved(outcome: Outcome) -> list[str]:
    batch = outcome.found.characters
    first_names = clip(names([character.name for character in batch], 8), 400)
    lines = [f"Saved {counted(len(batch), 'sheet')}: {first_names}."]
    if len(batch) <= _MOST_SHOWN and outcome.kind == "bestiary":
        lines += [clip(_numbers(character), 160) for character in batch]
    if outcome.replaced:
        lines.append(f"Replaced: {clip(names(outcome.replaced, 5), 200)}.")
    if outcome.offer:
        lines.append(_OLD_SCHOOL)
    if outcome.found.unread:
        lines.append(f"Left out, as unreadable: {counted(outcome.found.unread, 'sheet')}.")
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
        *(f"-# {clip(escape(line), 220)}" for line in said),
    ]
