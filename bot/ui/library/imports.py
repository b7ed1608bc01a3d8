"""The reply to an import of sheets: what was saved, what was guessed, and what was not read."""

from bot.rules.sheets.names import listed
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character
from bot.services.library.importing import Outcome, short_hash
from bot.ui.kit.message import Button, Control, Field, File, Form, Message
from bot.ui.kit.refusals import MARK
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, signed

PASTE_FORM = Control("pasted")
CORRECT = Control("repaste")
UPLOAD = Control("upload-monsters")
ACCEPT_OFFER = Control("stock")

PASTED = "pasted.txt"

_MOST_SHOWN = 6
_CHECK = "**Check these:**"
_REPORT = "report.txt"
_OLD_SCHOOL = (
    "This table is read as ours: hd is the size of a die, and a higher ac is better. It looks "
    "old-school, though. The button saves it again with hd as a count of dice, and with ac "
    "descending if most are 9 or less."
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


def reply(outcome: Outcome) -> Message:
    found = outcome.found
    doubts, remarks = _by_sheet(found.doubts), _by_sheet(found.remarks)
    unread = [*found.problems, *found.passed_over]
    said = [f"Read as {found.format}.", *found.said] if found.format else found.said
    summary = _saved(outcome) if outcome.saved else [_refused(outcome)]
    to_check = [f"- {escape(line)}" for line in (*unread, *doubts)]
    details = [f"-# {escape(line)}" for line in (*said, *remarks)]
    files = []
    if length("\n".join([_CHECK, *to_check, *summary, *details])) > CONTENT:
        to_check = _first_to_check(unread, found.doubts)
        details = [f"The whole account is in {_REPORT}."]
        details += [f"-# {clip(escape(line), 220)}" for line in said]
        parts = {"Not read": unread, "To check": doubts, "The file": said, "Remarks": remarks}
        report = "\n\n".join(
            "\n".join([f"{title}:", *part]) for title, part in parts.items() if part
        )
        files.append(File(_REPORT, f"{report}\n".encode()))
    lines = [*summary, *to_check, *details]
    if outcome.saved and to_check:
        lines = [_CHECK, *to_check, *summary, *details]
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
        lines += [clip(_numbers(character), 200) for character in batch]
    if outcome.replaced:
        lines.append(f"Replaced: {clip(names(outcome.replaced, 5), 200)}.")
    if outcome.offer:
        lines.append(_OLD_SCHOOL)
    if outcome.found.unread:
        lines.append(f"Left out, as unreadable: {counted(outcome.found.unread, 'sheet')}.")
    return lines


def _numbers(character: Character) -> str:
    sheet = character.sheet
    parts = [f"AC {sheet.ac}", f"{sheet.hp} hp", f"{signed(sheet.attack)} to hit"]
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


def _first_to_check(unread: list[str], doubts: list[tuple[str, str]]) -> list[str]:
    """Give a few lines in full, and only the names of the other sheets that have a doubt."""
    doubted = list(dict.fromkeys(name for name, _ in doubts))
    first = _by_sheet([(name, doubt) for name, doubt in doubts if name in doubted[:2]])
    lines = [f"- {clip(escape(line), 170)}" for line in (*unread[:3], *first)]
    if doubted[2:]:
        lines.append(f"- Also {clip(names(doubted[2:], 12), 280)}.")
    if len(unread) > 3:
        lines.append(f"- {len(unread) - 3:,} more cannot be read.")
    return lines
