"""The pickers with which a GM starts a fight and adds foes without typing."""

from bot.rules.systems import SYSTEMS
from bot.ui.kit import choices
from bot.ui.kit.choices import Choice, key_of
from bot.ui.kit.message import Control, Message, Select, rows_of
from bot.ui.kit.text import bold

START = Control("start")
CHOOSE_SYSTEM = Control("begin")
ADD_FOES = Control("foes")
TAKE_STARTERS = Control("starters")
CHOOSE_FOE = Control("foe")
CHOOSE_COUNT = Control("enlist")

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
    if not entries:
        offer = TAKE_STARTERS.button("Take the starter set", fight_id, style="primary")
        text = "Your bestiary is empty. Begin with six foes, or use /bestiary import or /fight add."
        return Message(text, rows=[[offer]], private=True)
    offered = [Choice(name, key_of(name)) for name in entries]
    rows = choices.rows(
        offered, CHOOSE_FOE.address(fight_id), page, (ADD_FOES, fight_id), "Another"
    )
    return Message("Whom from your bestiary? /fight add takes any name.", rows=rows, private=True)


def count_picker(fight_id: int, entry: str) -> Message:
    buttons = [CHOOSE_COUNT.button(str(n), fight_id, key_of(entry), n) for n in _COUNTS]
    return Message(f"{bold(entry)}: how many?", rows=rows_of(buttons), private=True)
