"""Guide a new user through a first fight, by suggesting the next line to type."""

from collections.abc import Callable
from typing import Any

from bot.practice.server import NOBODY
from bot.practice.table import Table


async def next_step(table: Table) -> tuple[str, str]:
    """Return a line that suits the table's fight as it is now, and the reason to type it."""
    if fight := await table.fight():
        return _in_fight(fight, table.server.name_of)
    return "gm: /fight start system:stagger", "Whoever starts a fight is its GM."


def _in_fight(fight: dict[str, Any], name_of: Callable[[int], str]) -> tuple[str, str]:
    state = fight["state"]
    # A member with Manage Server can act as the GM of any fight.
    gm = next((name for name in map(name_of, state.get("gms", ())) if name != NOBODY), "admin")
    owners = {each["name"]: each.get("owner") for each in state.get("fighters", {}).values()}
    # Players read the guide too, so it must not name a hidden fighter.
    fighters = [fighter for fighter in fight["fighters"] if not fighter["hidden"]]
    up = [fighter for fighter in fighters if fighter["status"] == "up"]
    sides = {fighter["side"] for fighter in fighters}
    if question := fight["question"]:
        return f"{gm}: /answer choice:{question['choices'][0]}", "A GM can answer any question."
    if "party" not in sides:
        return "ann: /join name:Blackthorn ac:14", "Ann joins as a player. Only a name is needed."
    if len(sides) < 2:
        return f"{gm}: /fight add name:Bandit count:2 hd:d4", "The GM adds foes."
    if len({fighter["side"] for fighter in up}) < 2:
        return f"{gm}: /fight end", "One side is left. Next, try system:hp or system:armor."
    if fight["system"] == "armor":
        ready = [fighter for fighter in up if fighter["side"] == "party"] or up
    elif not fight["round"]:
        return f"{gm}: click Next", "Buttons work here too. Next rolls initiative."
    else:
        ready = [f for f in up if fight["turn"] in (f["side"], f["name"]) and not f["acted"]]
    if not ready:
        return f"{gm}: click Next", "Everyone has acted, so pass the turn. /undo takes back a slip."
    attacker = ready[0]
    name, target = attacker["name"], next(f for f in up if f["side"] != attacker["side"])
    if attacker["area"] != target["area"]:
        return f"{gm}: /move area:{target['area']} fighter:{name}", "Close the distance."
    player = name_of(owners[name] or 0)
    if player != NOBODY and list(owners.values()).count(owners[name]) == 1:
        return f"{player}: /attack target:{target['name']}", "One command is the whole attack."
    return f"{gm}: /attack by:{name} target:{target['name']}", "The GM can act for anyone."
