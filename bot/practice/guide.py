"""Guide a new user through a first fight, by suggesting the next line to type."""

from collections.abc import Iterator
from typing import Any

import msgspec

from bot.practice.server import NOBODY, Server
from bot.practice.table import Table
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.names import same_as

Step = tuple[str, str]
"""A line, and the reason to type it."""

_HEROES = ("Blackthorn", "Mira", "Osric")
_STUCK = "help", "The guide has no next step here. Type a line of your own."


async def next_step(table: Table) -> Step:
    """Return the best step for the table as it is now, passing over any that was just refused."""
    if exported := await table.fight():
        steps = _in_fight(msgspec.convert(exported["state"], Fight, str_keys=True), table.server)
    else:
        steps = _before_fight(await table.party())
    return next(
        (step for step in steps if (table.channel.id, step[0]) not in table.refused), _STUCK
    )


def _before_fight(party: dict[str, Any] | None) -> Iterator[Step]:
    if party and party["question"]:
        yield from _answers("admin", party["question"]["choices"])
    yield "gm: /fight start system:stagger", "Whoever starts a fight is its GM."
    yield "channel practice", "No fight can start here, so go to another channel."


def _answers(gm: str, choices: list[str]) -> Iterator[Step]:
    for choice in choices:
        yield f"{gm}: /answer choice:{choice}", "A GM can answer any question."


def _in_fight(fight: Fight, server: Server) -> Iterator[Step]:
    """Yield the possible steps, with the best first. None of them names a hidden fighter."""
    # A member with Manage Server can act as the GM of any fight.
    gm = next((name for name in map(server.name_of, fight.gms) if name != NOBODY), "admin")
    if fight.question:
        yield from _answers(gm, fight.question.choices)
    elif "party" not in fight.sides:
        for name in _HEROES:
            if not same_as(name, fight.names):
                yield (
                    f"ann: /join name:{name} ac:14",
                    "Ann joins as a player. Only a name is needed.",
                )
    elif len(fight.sides) < 2:
        yield f"{gm}: /fight add name:Bandit count:2 hd:d4", "The GM adds foes."
    elif len(fight.sides_up) < 2:
        yield f"{gm}: /fight end", "One side is left. Next, try system:hp or system:armor."
    elif fight.system == "armor":
        heroes_first = sorted(fight.fighters.values(), key=lambda fighter: fighter.side != "party")
        yield from _attacks(fight, heroes_first, gm, server)
    elif not fight.round:
        yield f"{gm}: click Next", "Buttons work here too. Next rolls initiative."
        yield f"{gm}: /next", "This rolls initiative."
    else:
        yield from _attacks(fight, fight.waited_for, gm, server)
        for line in ("click Next", "/next"):
            yield (
                f"{gm}: {line}",
                "Nobody is left to act, so pass the turn. /undo takes back a slip.",
            )


def _attacks(fight: Fight, attackers: list[Fighter], gm: str, server: Server) -> Iterator[Step]:
    up = [fighter for fighter in fight.fighters.values() if fighter.status == "up"]
    for attacker in attackers:
        foes = [fighter for fighter in up if fighter.side != attacker.side]
        if not foes or attacker.status != "up" or not attacker.can_act:
            continue
        target = min(foes, key=lambda foe: foe.area != attacker.area)
        player = server.name_of(attacker.owner or 0)
        if attacker.area != target.area:
            if attacker.can_move:
                yield (
                    f"{gm}: /move area:{target.area} fighter:{attacker.name}",
                    "Close the distance.",
                )
        elif player != NOBODY and _is_only_fighter_of_owner(fight, attacker):
            yield f"{player}: /attack target:{target.name}", "One command is the whole attack."
        else:
            yield (
                f"{gm}: /attack by:{attacker.name} target:{target.name}",
                "The GM can act for anyone.",
            )


def _is_only_fighter_of_owner(fight: Fight, fighter: Fighter) -> bool:
    return [other.owner for other in fight.fighters.values()].count(fighter.owner) == 1
