"""Guide a new user through a first fight, by suggesting the next line to type."""

from typing import Any


def next_step(fight: dict[str, Any] | None) -> tuple[str, str]:
    """Return a line that suits the fight as it is now, and the reason to type it."""
    if fight is None:
        return "gm: /fight start system:stagger", "Whoever starts a fight is its GM."
    fighters = fight["fighters"]
    up = [fighter for fighter in fighters if fighter["status"] == "up"]
    sides = {fighter["side"] for fighter in fighters}
    if question := fight["question"]:
        return f"gm: /answer choice:{question['choices'][0]}", "A GM can answer any question."
    if "party" not in sides:
        return "ann: /join name:Blackthorn ac:14", "Ann joins as a player. Only a name is needed."
    if len(sides) < 2:
        return "gm: /fight add name:Bandit count:2 hd:d4", "The GM adds foes."
    if len({fighter["side"] for fighter in up}) < 2:
        return "gm: /fight end", "One side is left. Next, try system:hp or system:armor."
    if fight["system"] == "armor":
        ready = [fighter for fighter in up if fighter["side"] == "party"] or up
    elif not fight["round"]:
        return "gm: click Next", "Buttons work here too. Next rolls initiative."
    else:
        ready = [f for f in up if fight["turn"] in (f["side"], f["name"]) and not f["acted"]]
    if not ready:
        return "gm: click Next", "Everyone has acted, so pass the turn. /undo takes back any slip."
    attacker = ready[0]
    target = next(fighter for fighter in up if fighter["side"] != attacker["side"])
    if attacker["area"] != target["area"]:
        return f"gm: /move area:{target['area']} fighter:{attacker['name']}", "Close the distance."
    if attacker["name"] == "Blackthorn":
        return f"ann: /attack target:{target['name']}", "One command is the whole attack."
    return (
        f"gm: /attack by:{attacker['name']} target:{target['name']}",
        "The GM can act for anyone.",
    )
