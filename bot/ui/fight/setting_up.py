"""The pickers with which a GM starts a fight and adds foes without typing."""

from bot.importers import stock
from bot.rules.systems import SYSTEMS
from bot.services.fight.enlisting import Added
from bot.ui.kit import choices
from bot.ui.kit.choices import Choice, key_of
from bot.ui.kit.message import Button, Control, Message, Select, rows_of
from bot.ui.kit.text import bold, clip

START = Control("start")
CHOOSE_SYSTEM = Control("begin")
ADD_FOES = Control("foes")
TAKE_STARTERS = Control("starters")
CHOOSE_FOE = Control("foe")
CHOOSE_COUNT = Control("enlist")
SWAP_IN_STOCK = Control("swap")
ONE_FOR_EACH = Control("eachhp")

LONGEST_ADDRESS = 100

START_BUTTON = START.button("Start a fight", style="success")

_PACES = {
    "live": "At one table, with the GM playing the NPCs",
    "post": "Over days: turns pass themselves, with reminders and timeouts",
    "solo": "The NPCs play themselves, so one person can play alone",
}
_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 20)


def system_picker(pace: str, *, party: bool) -> Message:
    """Ask how damage works. If no `pace` is chosen, the channel keeps its house rules."""
    lines = [f"**{name}**: {system.summary}." for name, system in SYSTEMS.items()]
    lines += [f"Pace **{pace}**. {_PACES[pace]}."] if pace else []
    buttons = [CHOOSE_SYSTEM.button(name, name, pace, style="primary") for name in SYSTEMS]
    if party:
        buttons.append(CHOOSE_SYSTEM.button("With the party", "party", pace, style="success"))
    options = [(name, name, about) for name, about in _PACES.items()]
    paces = Select("Set the pace…", START.address(), [*options])
    text = "\n".join(["You will be its GM. How does damage work?", *lines])
    return Message(text, rows=[buttons, paces], private=True)


def foe_picker(fight_id: int, entries: list[str], page: int) -> Message:
    """Offer the member's own entries, and then the stock monsters."""
    offered = [Choice(name, key_of(name)) for name in entries]
    for name, entry in stock.entries().items():
        if (label := stock.label(name)) not in entries:
            offered.append(Choice(label, key_of(label), clip(entry.about, 100)))
    text, extra = "Whom, from your bestiary or the stock one? /fight add takes any name.", []
    if not entries:
        text = "Your bestiary is empty. Choose a stock monster, or begin yours with six foes."
        extra = [TAKE_STARTERS.button("Take the starter set", fight_id)]
    pager = (ADD_FOES, fight_id)
    rows = choices.rows(offered, CHOOSE_FOE.address(fight_id), page, pager, "Another", extra)
    return Message(text, rows=rows, private=True)


def count_picker(fight_id: int, entry: str) -> Message:
    buttons = [CHOOSE_COUNT.button(str(n), fight_id, key_of(entry), n) for n in _COUNTS]
    return Message(f"{bold(entry)}: how many?", rows=rows_of(buttons), private=True)


def second_thoughts(added: Added, hidden: bool) -> tuple[list[Button], list[str]]:
    """Return the buttons and notes that offer what `/fight add` may have been meant to do."""
    view, each_hp = added.report.view, added.each_hp
    if name := added.stock_name:
        return [SWAP_IN_STOCK.button(f"Use the stock {name}", view.id, int(hidden), name)], []
    if not each_hp:
        return [], []
    note = f"the first of {len(each_hp)} hit points is taken; count:{len(each_hp)} adds them all"
    if added.report.entries[0].kind == "wait":
        return [], [note]
    newcomer = max(view.fight.hidden if hidden else view.fight.fighters)
    label = "Add both" if len(each_hp) == 2 else f"Add all {len(each_hp)}"
    button = ONE_FOR_EACH.button(label, view.id, int(hidden), newcomer, ",".join(map(str, each_hp)))
    return [button] if len(button.address) <= LONGEST_ADDRESS else [], [note]
