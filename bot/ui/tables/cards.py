"""Shows a table's rows, the list of tables, and what was saved."""

from fractions import Fraction

from bot.importers.random_tables.reading import Found
from bot.rules.tables.table import LONGEST_TITLE, RandomTable, Row
from bot.services.tables.library import Owned, Page
from bot.services.tables.saving import Saved
from bot.ui.kit.message import Control, Field, File, Form, Message, Panel
from bot.ui.kit.refusals import MARK
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, paginate, plain

FORM = Control("table-form")
CORRECT = Control("table-correct")
LIST_PAGE = Control("tables")
ROWS_PAGE = Control("table-rows")
SAVE_READABLE = Control("table-readable")
UPLOAD = Control("upload-tables")

TYPED = "typed.txt"
READABLE = "readable.json"

_LONGEST_BOX = 4000


def form(name: str, rows: str, shared: str, die: str) -> Form:
    example = "1-3 2d4 goblins\n4-5 Dripping water\n6 [Trouble]"
    boxes = [
        Field("name", "Name", "Crypt", name[:LONGEST_TITLE] or None, True, LONGEST_TITLE),
        Field("rows", "Rows, one on each line", example, rows or None, True, _LONGEST_BOX, True),
        Field("die", "Die", "By default it follows from the rows", die[:60] or None),
    ]
    return Form("Save a table", FORM.address(shared), boxes)


def as_typed(table: RandomTable) -> str:
    """Return the rows as the form takes them, or "" if they do not fit in it."""
    text = "\n".join(f"{row.numbers}: {row.cells[0]}" for row in table.rows)
    fits = length(text) <= _LONGEST_BOX and all(row.cells[0] for row in table.rows)
    return text if fits and not table.columns else ""


def correctable(refusal: Message, name: str, rows: str, shared: str, die: str) -> Message:
    """Add a button that opens the form with what was typed, which travels as a file."""
    typed = "\n".join([" ".join(name.split()), " ".join(die.split()), rows])
    if length(rows) <= _LONGEST_BOX:
        refusal.files.append(File(TYPED, typed.encode(errors="replace"), "What you typed"))
        refusal.rows.append([CORRECT.button("Correct it", shared, style="primary")])
    return refusal


def shown(owned: Owned, page: int = 1) -> Message:
    table = owned.table
    panel, page, pages = _rows_panel(table, page)
    buttons = ROWS_PAGE.page_buttons(page, pages, owned.id)
    return Message(panel=panel, rows=[buttons] if buttons else [], private=True)


def listing(page: Page, user_id: int) -> Message:
    lines = [
        clip(bold(owned.table.name), 110) + f" {about(owned, user_id)}" for owned in page.tables
    ]
    lines += [f"{clip(bold(name), 110)} is damaged." for name in page.damaged]
    footer = (
        f"/table roll rolls one, and /table save makes one · page {page.number} of {page.pages}"
    )
    buttons = [*LIST_PAGE.page_buttons(page.number, page.pages), UPLOAD.button("Upload a file")]
    panel = Panel("Random tables", "\n".join(lines), footer)
    return Message(panel=panel, rows=[buttons], private=True)


def about(owned: Owned, user_id: int) -> str:
    if owned.owner == user_id:
        return _facts(owned.table)
    return "shared with you" if owned.owner else f"{owned.table.die}, built in"


def saved_one(saved: Saved) -> Message:
    (table,) = saved.found.tables
    verb = "Replaced" if saved.replaced else "Saved"
    lines = [f"{verb} {bold(table.name)}. /table roll rolls it."]
    lines += [f"-# {escape(note)}" for note in saved.found.notes]
    panel, _, pages = _rows_panel(table, 1)
    if pages > 1:
        panel.footer = f"{_facts(table)} · /table show has the other rows"
    return Message(clip("\n".join(lines), CONTENT), panel, private=True)


def imported(saved: Saved) -> Message:
    found = saved.found
    left_out = f", and left out {len(found.problems):,}" if found.problems else ""
    lines = [f"Saved {counted(len(found.tables), 'table')}{left_out}.", *_problems(found)]
    lines += [f"-# {escape(note)}" for note in found.notes]
    if saved.replaced:
        lines.append(f"Replaced: {names(saved.replaced, 5)}.")
    return _report(lines + [f"{bold(table.name)} {_facts(table)}" for table in found.tables])


def not_imported(found: Found, readable: bytes) -> Message:
    """Refuse a file. `readable` is an export of the tables in it that can be read."""
    unread, count = counted(len(found.problems), "table"), len(found.tables)
    advice = f", or save the other {count:,} with the button" if count else ""
    first = f"{MARK} Nothing was saved, since {unread} cannot be read. Mend the file{advice}."
    message = _report([first, *_problems(found)])
    if count:
        label = f"Save the {count:,} that can be read"
        message.rows.append([SAVE_READABLE.button(label, style="primary")])
        message.files.append(File(READABLE, readable, "What the button saves"))
    return message


def _problems(found: Found) -> list[str]:
    return [f"- Not saved: {escape(problem)}" for problem in found.problems]


def _report(lines: list[str]) -> Message:
    first, *more = paginate(lines, CONTENT - 60)
    if not more:
        return Message("\n".join(first), private=True)
    file = File("report.txt", plain("\n".join(lines)).encode())
    return Message(
        "\n".join([*first, "-# … All of it is in the file."]), files=[file], private=True
    )


def _facts(table: RandomTable) -> str:
    die = f"{table.die} for each column" if table.each_column else table.die
    return f"{die}, {counted(len(table.rows), 'row')}{', shared' if table.shared else ''}"


def _rows_panel(table: RandomTable, page: int) -> tuple[Panel, int, int]:
    lines = map(_row, table.rows, table.chances())
    pages = paginate(lines, 3000, 25)
    page = min(page, len(pages))
    header = [clip(" · ".join(map(bold, table.columns)), 900)] if table.columns else []
    footer = _facts(table) + (f" · page {page} of {len(pages)}" if len(pages) > 1 else "")
    body = "\n".join([*header, *pages[page - 1]])
    return Panel(escape(table.name), body, footer), page, len(pages)


def _row(row: Row, chance: Fraction) -> str:
    percent = f"{float(chance) * 100:.3g}%"
    exact = percent if Fraction(percent[:-1]) == chance * 100 else f"{percent}, {chance}"
    return f"**{row.numbers}** ({exact}) {' · '.join(escape(cell) or '–' for cell in row.cells)}"
