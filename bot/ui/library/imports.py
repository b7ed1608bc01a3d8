"""The reply to an import of sheets: what was saved, what was guessed, and what was not read."""

from bot.rules.sheets.names import listed
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character
from bot.rules.systems import unused_fields
from bot.services.library.importing import Outcome, short_hash
from bot.ui.fight.states import armor_dice
from bot.ui.kit.message import Button, Control, Field, File, Form, Message
from bot.ui.kit.refusals import MARK
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, signed
from bot.ui.narration.notes import notes_in_play

PASTE_FORM = Control("pasted")
CORRECT = Control("repaste")
UPLOAD = Control("upload-monsters")
ACCEPT_OFFER = Control("stock")

PASTED = "pasted.txt"

_MOST_SHOWN = 6
_CHECK = "**Check these:**"
_REPORT = "report.txt"
_OLD_SCHOOL = (
    "This table looks old-school, but its hd is read as the size of a die, and a higher ac as "
    "better. The button reads hd as a count of dice, and ac as descending if most are 9 or less."
)


def own_monster_buttons() -> list[Button]:
    return [UPLOAD.button("Upload a file"), CORRECT.button("Paste stat blocks")]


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


def reply(outcome: Outcome, system: str | None) -> Message:
    """Say what needs a look, then what was saved, and last, in small print, how it was read."""
    found = outcome.found
    warnings = [_OLD_SCHOOL] if outcome.saved and outcome.offer else []
    warnings += [*found.problems, *found.warnings]
    unused = unused_fields([system] if system else [])
    remarks = [
        (name, note) for name, said in found.remarks for note in notes_in_play([said], unused)
    ]
    doubts, details = _by_sheet(found.doubts), [*found.said, *_by_sheet(remarks)]
    if found.format:
        details.insert(0, f"Read as {found.format}.")

    def text(to_check: list[str], small_print: list[str]) -> str:
        bullets = [f"- {line}" for line in to_check]
        if outcome.saved:
            lines = [*([_CHECK, *bullets] if bullets else []), *_saved(outcome, system)]
        else:
            lines = [_refused(outcome), *bullets]
        return "\n".join([*lines, *(f"-# {line}" for line in small_print)])

    message = Message(
        text([escape(line) for line in warnings + doubts], [escape(line) for line in details]),
        private=True,
    )
    if length(message.content) > CONTENT:
        about_file = details[: len(found.said) + bool(found.format)]
        small_print = [f"The whole account is in {_REPORT}."]
        small_print += [clip(escape(line), 220) for line in about_file]
        message.content = clip(text(_first_to_check(warnings, found.doubts), small_print), CONTENT)
        parts = {"To check": warnings + doubts, "How it was read": details}
        report = "\n\n".join(
            "\n".join([f"{title}:", *part]) for title, part in parts.items() if part
        )
        message.files.append(File(_REPORT, f"{report}\n".encode()))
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


def _saved(outcome: Outcome, system: str | None) -> list[str]:
    batch = outcome.found.characters
    first_names = clip(names([character.name for character in batch], 8), 400)
    lines = [f"Saved {counted(len(batch), 'sheet')}: {first_names}."]
    if len(batch) <= _MOST_SHOWN and outcome.kind == "bestiary":
        lines += [clip(_numbers(character, system), 200) for character in batch]
    if outcome.replaced:
        lines.append(f"Replaced: {clip(names(outcome.replaced, 5), 200)}.")
    if outcome.found.unread:
        lines.append(f"Left out, as unreadable: {counted(outcome.found.unread, 'sheet')}.")
    return lines


def _numbers(character: Character, system: str | None) -> str:
    sheet = character.sheet
    if system == "armor":
        parts = [counted(sheet.wounds, "wound"), *armor_dice(character), sheet.weapon]
    else:
        body = f"Hit Die d{sheet.hd}" if system == "stagger" else f"{sheet.hp} hp"
        parts = [f"AC {sheet.ac}", body, f"{signed(sheet.attack)} to hit"]
        parts.append(spell_routine(sheet.routine or [sheet.in_hand]))
    parts += dict.fromkeys(weapon.rider for weapon in sheet.weapons if weapon.rider)
    parts += [f"immune: {', '.join(sheet.immune)}"] if sheet.immune else []
    return f"{bold(character.name)} {escape(' · '.join(parts))}"


def _by_sheet(remarks: list[tuple[str, str]]) -> list[str]:
    """Give each sheet one line. A remark that fits several sheets is said once, with all names."""
    whose: dict[str, list[str]] = {}
    for name, remark in remarks:
        whose.setdefault(remark, []).append(name)
    lines: dict[str, list[str]] = {}
    for remark, sheets in whose.items():
        lines.setdefault(listed(sheets, most=len(sheets)), []).append(remark)
    return [f"{sheets}: {' · '.join(said)}" for sheets, said in lines.items()]


def _first_to_check(warnings: list[str], doubts: list[tuple[str, str]]) -> list[str]:
    """Give a few lines in full, and only the names of the other sheets that have a doubt."""
    doubted = list(dict.fromkeys(name for name, _ in doubts))
    lines = [clip(escape(line), 220) for line in warnings[:3]]
    if len(warnings) > 3:
        lines.append(f"There are {len(warnings) - 3:,} more like these.")
    first = _by_sheet([(name, doubt) for name, doubt in doubts if name in doubted[:2]])
    lines += [clip(escape(line), 170) for line in first]
    if doubted[2:]:
        lines.append(f"Also {clip(names(doubted[2:], 12), 280)}.")
    return lines
