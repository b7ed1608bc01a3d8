"""The list of what a character or the party's pack holds, and the form that changes it."""

from bot.rules.sheets import goods
from bot.services.party.gear import Carrier
from bot.ui.kit.message import Control, Field, Form, Message, Panel, rows_of
from bot.ui.kit.text import counted, escape, paginate
from bot.ui.narration.bookkeeping import item_text

SHOW_GEAR = Control("gear")
"""Its argument is the id of a sheet, or 0 for the pack. A page's number may follow."""
OPEN_FORM = Control("gear-form")
CHANGE_GEAR = Control("gear-change")

_PAGE_LENGTH, _ITEMS_A_PAGE = 3500, 30


def gear_list(carrier: Carrier, page: int = 1) -> Message:
    items, key = goods.items_of(carrier.holder), carrier.account.id if carrier.person else 0
    lines = [item_text(name, count) for name, count in items.items()] or ["No gear."]
    pages = paginate(lines, _PAGE_LENGTH, _ITEMS_A_PAGE)
    page = min(page, len(pages))
    coins = goods.coins_text(goods.coins_of(carrier.holder)).capitalize()
    body = "\n".join([f"💰 {coins}", "", *pages[page - 1]])
    footer = f"{counted(len(items), 'kind')}, page {page} of {len(pages)}" if pages[1:] else ""
    buttons = [OPEN_FORM.button("Change", key), *SHOW_GEAR.page_buttons(page, len(pages), key)]
    if carrier.person and carrier.person.in_party:
        buttons.append(SHOW_GEAR.button("The party's pack", 0))
    panel = Panel(escape(carrier.name), body, footer)
    return Message(panel=panel, rows=rows_of(buttons), private=True)


def gear_form(key: int) -> Form:
    example = "35 gp, 3 torches, -1 rope"
    fields = [
        Field("items", "What to add; a minus takes away", example, required=True, longest=1000),
        Field("from", "Or take it from", "party, or a character of yours"),
        Field("to", "Or give it to", "party, or anyone in it"),
    ]
    return Form("Coins and gear", CHANGE_GEAR.address(key), fields)
