"""Starting a fight and bringing in its foes, with no typing."""

from bot.rules.systems import SYSTEMS
from bot.ui.kit import choices
from bot.ui.kit.choices import Choice, key_of
from bot.ui.kit.message import Button, Message, Select, address, rows_of
from bot.ui.kit.text import bold

START = Button("Start a fight", address("start"), "success")

_PACES = {
    "live": "At one table, with the GM playing the NPCs",
    "post": "Over days: turns pass themselves, with reminders and timeouts",
    "solo": "The NPCs play themselves, so one person can play alone",
}
_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 20)


def system_picker(pace: str, *, party: bool) -> Message:
    """With no `pace`, the channel keeps the house rules that it had."""
    lines = [f"**{name}**: {system.summary}." for name, system in SYSTEMS.items()]
    lines += [f"Pace **{pace}**. {_PACES[pace]}."] if pace else []
    buttons = [Button(name, address("begin", name, pace), "primary") for name in SYSTEMS]
    buttons += [Button("With the party", address("begin", "party", pace), "success")] * party
    paces = Select("Set the pace…", address("start"), [(it, it, _PACES[it]) for it in _PACES])
    text = "\n".join(["You will be its GM. How does damage work?", *lines])
    return Message(text, rows=[buttons, paces], private=True)


def foe_picker(fight_id: int, entries: list[str], page: int) -> Message:
    if not entries:
        offer = Button("Take the starter set", address("starters", fight_id), "primary")
        text = "Your bestiary is empty. Begin with six foes, or use /bestiary import or /fight add."
        return Message(text, rows=[[offer]], private=True)
    offered = [Choice(name, key_of(name)) for name in entries]
    rows = choices.controls(offered, address("foe", fight_id), page, ("foes", fight_id), "Another")
    return Message("Whom from your bestiary? /fight add takes any name.", rows=rows, private=True)


def count_picker(fight_id: int, entry: str) -> Message:
    buttons = [Button(str(n), address("enlist", fight_id, key_of(entry), n)) for n in _COUNTS]
    return Message(f"{bold(entry)}: how many?", rows=rows_of(buttons), private=True)
